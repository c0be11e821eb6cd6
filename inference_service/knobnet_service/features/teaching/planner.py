"""Finding a way to a solution, one knob at a time, with no stored answer.

Always taking the best single move often ends in a local minimum. So when that does not solve the task, the planner
descends with all knobs at once, from the present weights and then from ever more random ones, rounds what it finds
to the knobs' grid, and drops the moves that are not needed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from time import thread_time

import numpy as np

from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.network import Array, Param
from knobnet_service.training import Recipe, Trainer

KNOBS_TRIED = 32  # for each single move; the most influential, where there are more
SINGLE_MOVES = 8
MOST_PARAMETERS = 200  # nobody follows a plan for more by hand, so these get single moves only
MOST_MOVES = 40  # a longer plan is given only when no single move helps
ATTEMPTS = 40
WORTHWHILE = 0.01  # of the loss; a move that gains less is not worth suggesting


@dataclass(frozen=True)
class Plan:
    moves: dict[Param, float]  # where to turn which knob, in the best order
    solves: bool  # else it only lowers the loss; with no moves, nothing better was found


def make_plan(surface: LossSurface, cpu_seconds: float, earlier: Plan | None = None) -> Plan:
    """The best plan found within `cpu_seconds` of processor time.

    `earlier` is known to solve the task from here, and is kept unless there is a shorter way.
    """
    here = surface.network.vector()
    plan = Planner(surface, here, cpu_seconds).plan(earlier)
    surface.network.load_vector(here)
    return plan


class Planner:
    def __init__(self, surface: LossSurface, here: Array, cpu_seconds: float) -> None:
        self.surface, self.network, self.here = surface, surface.network, here
        self.deadline = thread_time() + cpu_seconds

    def plan(self, earlier: Plan | None) -> Plan:
        start_loss = self.surface.loss()
        self._take_single_moves(SINGLE_MOVES)
        greedy, greedy_loss = self._moves_made(), self.surface.loss()
        if greedy.solves and (earlier is None or len(greedy.moves) < len(earlier.moves)):
            return greedy
        if earlier is not None:
            self.network.load_vector(self.here)
            for param, value in earlier.moves.items():
                self.network.set(param, value)
            kept = self._moves_made()
            for _ in islice(self._descents(), 1):  # the player may have come nearer to another solution
                if self.surface.solved() and len((nearer := self._moves_made()).moves) <= len(kept.moves):
                    return nearer
            return kept
        best, best_loss = self.here, start_loss
        for found in self._descents():
            if self.surface.solved():
                best, best_loss = found, 0
                break
            if (loss := self.surface.loss()) < best_loss:
                best, best_loss = found, loss
        if best_loss >= greedy_loss * 0.8:
            return greedy
        self.network.load_vector(best)
        planned = self._moves_made()
        return greedy if greedy.moves and len(planned.moves) > MOST_MOVES else planned

    def _take_single_moves(self, count: int) -> None:
        for _ in range(count):
            if self.surface.solved():
                return
            options = []
            for param in self.surface.influential(KNOBS_TRIED):
                options.append((*self.surface.best_stop(param), param))
                if self._out_of_time():
                    break
            if not options:
                return
            value, loss, param = min(options, key=lambda option: option[1])
            if loss > self.surface.loss() * (1 - WORTHWHILE):
                return
            self.network.set(param, value)
            if self._out_of_time():
                return

    def _descents(self) -> Iterator[Array]:
        """Leaves the network at one low point of the grid after another."""
        free = self.surface.free
        if not 0 < free.sum() <= MOST_PARAMETERS:
            return
        low, high, step = self.surface.ranges()
        frozen = [self.network.param_at(int(position)) for position in np.flatnonzero(~free)]
        rng = np.random.default_rng(self.here.view(np.uint64))  # seeded by the weights
        for attempt in range(ATTEMPTS):
            if self._out_of_time():
                return
            randomness = min(attempt / 4, 1)  # 0 starts from `here`, and 1 from random values
            afresh = rng.uniform(low, high) / 2.5
            self._load(np.clip((1 - randomness) * self.here + randomness * afresh, low, high))
            self._descend(frozen, low, high)
            self._load(np.round(np.round(self.network.vector() / step) * step, 12))
            self._take_single_moves(3)  # makes up for the rounding
            yield self.network.vector()

    def _descend(self, frozen: list[Param], low: Array, high: Array) -> None:
        """Adam, kept within the knobs' ranges, until it gains no more."""
        surface = self.surface
        recipe = Recipe(method="adam", rate=float(np.median(high - low)) / 75, batch=len(surface.dataset))
        trainer = Trainer(self.network, surface.dataset, surface.loss_name, recipe, frozen)
        before = np.inf
        for _ in range(20):
            trainer.step(30)
            self._load(self.network.vector().clip(low, high))
            loss = surface.loss()
            if loss > before * 0.97 or loss < 1e-4 or self._out_of_time():
                return
            before = loss

    def _moves_made(self) -> Plan:
        """From `here` to where the network is now, without needless moves, and those first that gain most."""
        target, solves = self.network.vector(), self.surface.solved()
        changed = np.flatnonzero(target != self.here)
        moves = {}
        for position in sorted(changed, key=lambda position: abs(target[position] - self.here[position])):
            param = self.network.param_at(int(position))
            self.network.set(param, self.here[position])
            if not (solves and self.surface.solved()):
                self.network.set(param, target[position])
                moves[param] = float(target[position])
        self.network.load_vector(self.here)
        ordered = {}
        while moves and len(moves) <= MOST_MOVES:
            param = min(moves, key=lambda param: self._loss_with(param, moves[param]))
            ordered[param] = moves.pop(param)
            self.network.set(param, ordered[param])
        return Plan(ordered | moves, solves)

    def _loss_with(self, param: Param, value: float) -> float:
        before = self.network.get(param)
        self.network.set(param, value)
        loss = self.surface.loss()
        self.network.set(param, before)
        return loss

    def _load(self, values: Array) -> None:
        self.network.load_vector(np.where(self.surface.free, values, self.here))

    def _out_of_time(self) -> bool:
        return thread_time() > self.deadline
