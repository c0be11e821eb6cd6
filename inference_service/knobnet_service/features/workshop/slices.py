"""One slice of training, as a worker process does it."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.rooms.judge import Judge, Verdict, is_heavy
from knobnet_service.runtime.jobs import library_at
from knobnet_service.training import Recipe, State, Trainer
from knobnet_shared.messages import Param

_SLICE_SECONDS = 2.0  # of training, at most
_SLICES_PER_RECIPE = 150


@dataclass(frozen=True)
class Slice:
    folder: Path
    challenge: str
    network: Network
    recipe: Recipe
    frozen: frozenset[Param]
    frozen_layers: frozenset[int]
    state: State | None
    one_step: bool


@dataclass(frozen=True)
class Trained:
    weights: Array
    state: State
    done: bool
    verdict: Verdict | None  # of a heavy network: the service would score it at the priority of the knobs


def train_slice(job: Slice) -> Trained:
    challenge, network = library_at(job.folder).load(job.challenge), job.network
    in_layers = (
        Param(layer, kind, index)
        for layer, kind, tensor in network.tensors()
        if layer in job.frozen_layers
        for index in np.ndindex(tensor.shape)
    )
    trainer = Trainer(network, challenge.train, challenge.loss, job.recipe, [*job.frozen, *in_layers], job.state)
    total = job.recipe.epochs * trainer.steps_per_epoch
    last = trainer.steps + (1 if job.one_step else -(-total // _SLICES_PER_RECIPE) if network.size < 10_000 else total)
    deadline = time.monotonic() + _SLICE_SECONDS
    while True:
        trainer.step(max(1, min(8, last - trainer.steps, total - trainer.steps)))
        if trainer.done or trainer.steps >= last or time.monotonic() > deadline:
            break
    verdict = Judge(challenge, network).first if is_heavy(network, len(challenge.train)) else None
    return Trained(network.vector(), trainer.state, trainer.done, verdict)
