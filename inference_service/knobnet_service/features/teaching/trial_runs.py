"""The coach in a world. There is no gradient to follow, so it tries many settings of the knobs, and sees what happens.

It runs in a worker process.
"""

from dataclasses import dataclass
from time import thread_time
from typing import NamedTuple, Self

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
from knobnet_service.training.evolution import blend, mutate

ATTEMPTS, GENERATIONS, CHILDREN = 6, 16, 48
MUTATION = 0.04  # of a knob's range
OVERTIME = 2.0  # processor seconds
CURVE_STOPS, SURVEY_STOPS = 25, 9
SURVEYED = 20  # with more free parameters, they are not tried one by one
WORTHWHILE = 0.002  # of the goal; a move that gains less is not worth suggesting
_PRUNINGS, _SIMPLIFYINGS = 3, 10
MOST_VARIED = 60  # parameters, since nobody follows a longer plan by hand


class Found(NamedTuple):
    weights: Array
    loss: float
    solves: bool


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

    @property
    def mutation(self) -> float:
        return float(np.median(self.ranges[1] - self.ranges[0])) * MUTATION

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
    if not (request.plan_always or request.plan_if_stuck):
        return Study([], None)
    deadline, here = thread_time() + request.plan_seconds, trials.network.vector()
    surveyed = trials.free.tolist() if len(trials.free) <= SURVEYED else []
    settings = np.vstack([here, *(trials.turns(position, SURVEY_STOPS) for position in surveyed)])
    verdicts = trials.judge(settings)
    loss, best = float(verdicts.losses[0]), _best_of(settings, verdicts)
    stuck = bool(surveyed) and not best.solves and best.loss > loss - WORTHWHILE
    findings = [Finding("minimum")] * stuck
    if not (request.plan_always or stuck):
        return Study(findings, None)
    if not best.solves and request.earlier:
        return Study(findings, request.earlier)
    if not best.solves and len(trials.free):
        best = _search(trials, best, loss, deadline)
    return Study(findings, _plan(trials, best, loss, deadline))


def _best_of(settings: Array, verdicts: Verdicts) -> Found:
    best = int((verdicts.losses - verdicts.solved).argmin())
    return Found(settings[best], float(verdicts.losses[best]), bool(verdicts.solved[best]))


def _search(trials: TrialRuns, best: Found, loss: float, deadline: float) -> Found:
    """Evolution on the knobs' grid, until it finds a solution. It overruns its time only while it has found nothing.

    It begins from the present weights, and then from none at all: a tangle of wires can be hard to mend.
    """
    here = trials.network.vector()
    rng = np.random.default_rng(here.view(np.uint64))  # seeded by the weights
    free = np.sort(rng.permutation(trials.free)[:MOST_VARIED])
    for attempt in range(ATTEMPTS):
        parent = here.copy()
        parent[free] *= attempt == 0
        for _ in range(GENERATIONS):
            children = np.tile(here, (CHILDREN, 1))
            children[:, free] = trials.snap(mutate(parent, free, CHILDREN, trials.mutation, rng)[:, free], free)
            verdicts = trials.judge(children)
            best = min(best, _best_of(children, verdicts), key=lambda found: found.loss - found.solves)
            if best.solves or (thread_time() > deadline + (0 if best.loss < loss - WORTHWHILE else OVERTIME)):
                return best
            parent = blend(children, verdicts.losses)
    return best


def _plan(trials: TrialRuns, found: Found, loss: float, deadline: float) -> Plan:
    """Without needless moves, and those first that gain most."""
    if not found.solves and found.loss > loss - WORTHWHILE:
        return Plan({}, False)
    here = trials.network.vector()
    enough = None if found.solves else found.loss + (loss - found.loss) / 5
    goal = _without_needless_moves(trials, here, found.weights, enough)
    goal = _simpler(trials, here, goal, deadline) if found.solves else goal
    moved = np.flatnonzero(goal != here)
    alone = trials.judge(np.where(np.arange(len(here)) == moved[:, None], goal, here)).losses
    in_order = moved[np.argsort(alone, kind="stable")].tolist()
    return Plan({trials.network.param_at(position): float(goal[position]) for position in in_order}, found.solves)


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


def _simpler(trials: TrialRuns, here: Array, goal: Array, deadline: float) -> Array:
    """A solution with fewer moves: leave some out, and see whether the others can make up for them."""
    rng = np.random.default_rng(goal.view(np.uint64))
    for _ in range(_SIMPLIFYINGS):
        moved = np.flatnonzero(goal != here)
        if len(moved) < 3 or thread_time() > deadline:
            break
        children = mutate(goal, moved, CHILDREN, trials.mutation / 2, rng)
        left_out = rng.random((CHILDREN, len(moved))) < 1.5 / len(moved)
        children[:, moved] = np.where(left_out, here[moved], trials.snap(children[:, moved], moved))
        losses, solved = trials.judge(children)
        if solved.any():
            goal = children[np.where(solved, (children != here).sum(axis=1) + losses, np.inf).argmin()]
    return goal
