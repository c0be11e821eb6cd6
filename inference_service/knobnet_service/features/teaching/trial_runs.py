"""The coach in a world. There is no gradient to follow, so it tries many settings of the knobs, and sees what happens.

It runs in a worker process.
"""

from dataclasses import dataclass
from time import thread_time
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knobnet_service.features.teaching.diagnoses import Finding
from knobnet_service.features.teaching.planner import Plan
from knobnet_service.features.teaching.study import Request, Study
from knobnet_service.features.teaching.sweeps import Sweep
from knobnet_service.network import Array, Network, Param
from knobnet_service.rooms import Room
from knobnet_service.tasks.worlds import WorldTask
from knobnet_service.tasks.worlds.episodes import Verdicts, judge

TRIED = 64  # settings in one round of the search
KEPT = 6  # of the best, for the next round to vary
CURVE_STOPS, SURVEY_STOPS = 25, 9
SURVEYED = 20  # with more free parameters, no local minimum is looked for
WORTHWHILE = 0.002  # of the goal; a move that gains less is not worth suggesting
_PRUNINGS = 3


@dataclass(frozen=True, eq=False)
class TrialRuns:
    """A copy of what a room is working on. A parameter is known by its position in `network.vector()`."""

    task: WorldTask
    network: Network
    ranges: Array  # three rows with a number for each position: low, high and step
    free: NDArray[np.intp]  # the positions that are not frozen

    @classmethod
    def of(cls, room: Room, task: WorldTask) -> Self:
        run = room.run
        blocks = run.places.blocks.values()
        ranges = np.repeat([run.grid(block.param(0)) for block in blocks], [block.size for block in blocks], axis=0).T
        return cls(task, run.network.copy(), ranges, np.flatnonzero(~room.freeze.mask()))

    def judge(self, settings: Array) -> Verdicts:
        return judge(self.task.world, self.network, settings)

    def snap(self, values: Array, at: NDArray[np.intp]) -> Array:
        low, high, step = self.ranges[:, at]
        snapped: Array = np.round(np.round(values / step) * step, 12).clip(low, high) + 0.0
        return snapped

    def turns(self, position: int, stops: int) -> Array:
        """The present weights, with one knob at each of its stops. They lie closer around its present value."""
        here, (low, high, _) = self.network.vector(), self.ranges[:, position]
        ways = np.linspace(-1, 1, stops)
        reach = np.where(ways < 0, here[position] - low, high - here[position])
        values = self.snap(here[position] + np.sign(ways) * ways**2 * reach, np.array([position]))
        values = np.union1d(values, here[[position]])
        settings = np.tile(here, (len(values), 1))
        settings[:, position] = values
        return settings


@dataclass(frozen=True)
class TrialSweepRequest:
    trials: TrialRuns
    param: Param
    work = 30_000_000  # counts as this many multiplications

    def sweep(self) -> Sweep:
        position = self.trials.network.position(self.param)
        settings = self.trials.turns(position, CURVE_STOPS)
        return Sweep(settings[:, position].tolist(), self.trials.judge(settings).losses.tolist(), None)


def study_by_trials(trials: TrialRuns, request: Request) -> Study:
    """For a network that is not solved. Trials are dear, so it makes none that no hint needs."""
    stuck = request.plan_if_stuck and _is_in_a_minimum(trials)
    if not (request.plan_always or stuck):
        return Study([], None)
    return Study([Finding("minimum")] * stuck, request.earlier or _make_plan(trials, request.plan_seconds))


def _is_in_a_minimum(trials: TrialRuns) -> bool:
    if not 0 < len(trials.free) <= SURVEYED:
        return False
    turns = [trials.turns(position, SURVEY_STOPS) for position in trials.free.tolist()]
    losses = trials.judge(np.vstack([trials.network.vector(), *turns])).losses
    return bool(losses.min() > losses[0] - WORTHWHILE)


def _make_plan(trials: TrialRuns, cpu_seconds: float) -> Plan:
    here = trials.network.vector()
    if not len(trials.free):
        return Plan({}, False)
    loss = trials.judge(here[None]).losses[0]
    goal, found, solves = _search(trials, here, thread_time() + cpu_seconds)
    if not solves and found > loss - WORTHWHILE:
        return Plan({}, False)
    goal = _without_needless_moves(trials, here, goal, None if solves else found + (loss - found) / 5)
    moved = np.flatnonzero(goal != here)
    alone = trials.judge(np.where(np.arange(len(here)) == moved[:, None], goal, here)).losses
    in_order = moved[np.argsort(alone, kind="stable")].tolist()
    return Plan({trials.network.param_at(position): float(goal[position]) for position in in_order}, solves)


def _search(trials: TrialRuns, here: Array, deadline: float) -> tuple[Array, float, bool]:
    """A solution, or else the best setting that was tried; its loss; and which of the two it is.

    Each round turns a few knobs of the best settings so far. The first begins from the present weights, and also from
    none at all, since a tangle of wires can be harder to mend than to pull out.
    """
    rng = np.random.default_rng(here.view(np.uint64))  # seeded by the weights
    unwired = here.copy()
    unwired[trials.free] = trials.snap(np.zeros(len(trials.free)), trials.free)
    best, lowest = np.array([here, unwired]), np.full(2, np.inf)
    while True:
        settings = np.array([_varied(trials, parent, rng) for parent in rng.choice(best, TRIED)])
        losses, solved = trials.judge(settings)
        if solved.any():
            nearest = np.where(solved, (settings != here).sum(axis=1) + losses, np.inf).argmin()
            return settings[nearest], float(losses[nearest]), True
        settings, losses = np.vstack([settings, best]), np.append(losses, lowest)
        kept = np.argsort(losses, kind="stable")[:KEPT]
        best, lowest = settings[kept], losses[kept]
        if thread_time() > deadline:
            return best[0], float(lowest[0]), False


def _varied(trials: TrialRuns, parent: Array, rng: np.random.Generator) -> Array:
    """One to three knobs turned, by a little or by a lot."""
    at = rng.choice(trials.free, rng.integers(1, 4))
    low, high, _ = trials.ranges[:, at]
    child = parent.copy()
    child[at] = trials.snap(parent[at] + rng.normal(0, (high - low) / 4 * 0.1 ** rng.random(len(at))), at)
    return child


def _without_needless_moves(trials: TrialRuns, here: Array, goal: Array, enough: float | None) -> Array:
    """What is left still solves it, or still has a loss of `enough`."""

    def will_do(settings: Array) -> NDArray[np.bool_]:
        losses, solved = trials.judge(settings)
        return solved if enough is None else losses <= enough

    for _ in range(_PRUNINGS):
        each = np.arange(len(here)) == np.flatnonzero(goal != here)[:, None]
        needless = each[will_do(np.where(each, here, goal))]
        if not len(needless):
            break
        together = np.where(np.logical_or.accumulate(needless), here, goal)
        goal = together[np.flatnonzero(will_do(together))[-1]]
    return goal
