"""Slices of training, as a worker process does them."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Network
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_service.training import BaseTrainer, EpochLosses, Recipe, State
from knobnet_shared.errors import KnobnetError

SMALL_NETWORK = 10_000  # parameters. A smaller one is held back, so that it can be watched as it learns
_SLICES_PER_RECIPE = 150  # at least, for such a network


@dataclass(frozen=True)
class Slice:
    task: Task
    network: Network
    recipe: Recipe
    frozen: NDArray[np.bool_]  # by place
    state: State | None
    seconds: float | None  # None for one step
    work_limit: int | None  # for the state's work
    stopwatch: Callable[[], float]  # for `seconds`
    processor_time: Callable[[], float]


@dataclass(frozen=True)
class Trained:
    weights: Array
    state: State
    history: list[EpochLosses]
    finished: bool  # the recipe has come to its end
    spent: bool  # the work is used up
    score: Score | None  # if scoring is slow: the service would do it at the priority of the knobs
    picture: object | None
    step_seconds: float  # of the processor, on average


def train_slices(jobs: list[Slice]) -> list[Trained | KnobnetError]:
    """One room's failure leaves the others alone."""
    outcomes: list[Trained | KnobnetError] = []
    for job in jobs:
        try:
            outcomes.append(train_slice(job))
        except KnobnetError as error:
            outcomes.append(error)
    return outcomes


def train_slice(job: Slice) -> Trained:
    network, began = job.network, job.processor_time()
    frozen = [network.param_at(place) for place in np.flatnonzero(job.frozen).tolist()]
    trainer = job.task.trainer(network, job.recipe, frozen, copy.deepcopy(job.state))
    trainer.keeps_history, trainer.work_limit, first = True, job.work_limit, trainer.steps
    if job.seconds is None:
        trainer.step()
    else:
        _step_for(trainer, job.seconds, job.stopwatch)
    step_seconds = (job.processor_time() - began) / max(1, trainer.steps - first)
    scoring = job.task.scoring(network)
    return Trained(
        weights=network.vector(),
        state=trainer.state,
        history=trainer.history,
        finished=trainer.finished,
        spent=trainer.spent,
        score=scoring.first_score() if scoring.is_slow else None,
        picture=trainer.picture(),
        step_seconds=step_seconds,
    )


def _step_for(trainer: BaseTrainer, seconds: float, stopwatch: Callable[[], float]) -> None:
    """At least one step. Each further lot is what fits in the time that is left, at the pace so far."""
    total = trainer.recipe.epochs * trainer.steps_per_epoch
    most = -(-total // _SLICES_PER_RECIPE) if trainer.network.size < SMALL_NETWORK else total
    began, taken, count = stopwatch(), 0, 1
    while count > 0:
        trainer.step(count)
        taken += count
        fitting = int(taken * (seconds / max(stopwatch() - began, 1e-6) - 1))
        count = 0 if trainer.done else min(fitting, 4 * taken, most - taken, total - trainer.position)
