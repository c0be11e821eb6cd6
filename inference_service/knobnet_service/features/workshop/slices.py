"""One slice of training, as a worker process does it."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Network
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_service.training import Recipe, State

SLICES_AT_ONCE = 3  # one for each worker and one to follow, so that an import or a download waits for few
_SLICE_SECONDS = 0.1, 2.0  # of training: when many rooms wait, and when none does
_ROUND_SECONDS = 4.0  # of training, for all the rooms together
_SLICES_PER_RECIPE = 150


@dataclass(frozen=True)
class Slice:
    task: Task
    network: Network
    recipe: Recipe
    frozen: NDArray[np.bool_]  # by place
    state: State | None
    seconds: float | None  # None for one step


@dataclass(frozen=True)
class Trained:
    weights: Array
    state: State
    done: bool
    score: Score | None  # if scoring is slow: the service would do it at the priority of the knobs
    picture: object | None


def slice_seconds(rooms: int) -> float:
    """The more rooms are training, the shorter is each one's turn."""
    shortest, longest = _SLICE_SECONDS
    return min(max(_ROUND_SECONDS / rooms, shortest), longest)


def train_slice(job: Slice) -> Trained:
    task, network = job.task, job.network
    frozen = [network.param_at(place) for place in np.flatnonzero(job.frozen).tolist()]
    trainer = task.trainer(network, job.recipe, frozen, job.state)
    total = job.recipe.epochs * trainer.steps_per_epoch
    most = -(-total // _SLICES_PER_RECIPE) if network.size < 10_000 else total
    last = trainer.steps + (1 if job.seconds is None else most)
    deadline = time.monotonic() + (job.seconds or 0)
    while True:
        trainer.step(max(1, min(8, last - trainer.steps, total - trainer.steps)))
        if trainer.done or trainer.steps >= last or time.monotonic() > deadline:
            break
    scoring = task.scoring(network)
    score = scoring.first_score() if scoring.is_slow else None
    return Trained(network.vector(), trainer.state, trainer.done, score, trainer.picture())
