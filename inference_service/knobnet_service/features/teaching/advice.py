"""What the coach knows about one run, and what it therefore tells each board."""

import math
from collections.abc import Iterator

import numpy as np

from knobnet_service.features.teaching import wording
from knobnet_service.features.teaching.curves import Curves
from knobnet_service.features.teaching.diagnoses import Finding
from knobnet_service.features.teaching.planner import Plan
from knobnet_service.features.teaching.study import Request, Study
from knobnet_service.features.teaching.wording import Hint
from knobnet_service.network import Array, Param
from knobnet_service.rooms import Board, Room
from knobnet_shared.views import Hints

_MOST_STRAYS = 3  # knobs turned against the plan; after more, the search starts anew
PATIENCE_MOVES = 12  # a room is stuck after this many moves
PROGRESS = 0.25  # that have not lowered the loss by this share; by less, if it has more knobs than that


class Advice:
    """A plan is kept for as long as only its own knobs are turned, so that the hints hold still."""

    def __init__(self, room: Room, curves: Curves) -> None:
        self.room, self._curves = room, curves
        self.premises = premises(room)
        self.studied_version: int | None = None
        self.studied_at = -math.inf
        self.findings: list[Finding] = []
        self.stuck = False  # until it has made progress again
        self.leading = False  # somebody has asked for the way out
        self._progress_at = room.run.score.loss, room.run.count
        self._cursors: tuple[int, set[Param]] = -1, set()
        self._plan: Plan | None = None
        self._left: dict[Param, float] = {}  # of the plan's moves
        self._remaining_at: object = None
        self._goal: Array = np.empty(0)  # all the weights, once the plan is carried out

    @property
    def level(self) -> Hints:
        return "full" if self.leading else self.room.hints

    @property
    def offers_way_out(self) -> bool:
        """Not where a contest has set the level for all teams."""
        return self.stuck and self.level in ("warmer", "direction") and not self.room.locked("hints")

    @property
    def gives_a_plan(self) -> bool:
        """The plan is then the cure for whatever is found, and may even pass through a dead ReLU."""
        return self.level == "full" and bool(self._remaining())

    def lead(self) -> None:
        self.leading, self.studied_version = True, None

    def request(self, plan_seconds: float) -> Request:
        """What to find out next. Drops a plan that has been left, unless the new one will replace it."""
        network, level, plan = self.room.run.network, self.level, self._plan
        earlier = None
        if plan is not None:
            off = np.flatnonzero(network.vector() != self._goal)
            strays = len(off) - len(self._remaining())
            if len(off) and not strays:
                return Request()
            if plan.solves and 0 < strays <= _MOST_STRAYS:
                earlier = Plan({network.param_at(int(place)): float(self._goal[place]) for place in off}, True)
            if level != "full":
                self._plan = None
        return Request(level == "full", level == "direction", plan_seconds, earlier)

    def learn(self, study: Study, weights: Array) -> None:
        """`weights` are those that were studied."""
        self.findings = study.findings
        self._judge_progress()
        if study.plan is not None:
            self._plan, self._goal = study.plan, weights
            for param, value in study.plan.moves.items():
                self._goal[self.room.run.places.place(param)] = value

    def hint(self, board: Board) -> Hint:
        room = self.room
        if self.level == "warmer":
            if self.stuck and not room.run.holds:
                return wording.STUCK
            return wording.BY_TREND[room.run.trend] if board.turned else wording.TRY_IT
        return self._which_knob(board) if self.level == "full" else self._which_way(board)

    def _which_way(self, board: Board) -> Hint:
        """It needs no plan, so the top level gives it too until there is one."""
        room, param = self.room, board.param
        value = room.run.network.get(param)
        if escape := self._remaining():
            return wording.which_way(self._knob(param), value, escape.get(param, value), escaping=True)
        if room.freeze.covers(param):
            return wording.OTHERS
        sweep = self._curves.of(room, param)
        if sweep is None:
            return wording.THINKING
        return wording.which_way(self._knob(param), value, sweep.best_from(value), escaping=False)

    def _knob(self, param: Param) -> wording.Knob:
        return wording.Knob(param, self.room.run.task.lcd_labels(param)[0])

    def _judge_progress(self) -> None:
        run = self.room.run
        expected = PROGRESS * min(1, PATIENCE_MOVES / run.places.size)
        floor = run.task.solving_loss
        if run.score.loss - floor < (self._progress_at[0] - floor) * (1 - expected):
            self._progress_at, self.stuck = (run.score.loss, run.count), False
        stalled = run.count - self._progress_at[1] >= PATIENCE_MOVES
        self.stuck |= stalled or any(finding.trouble == "minimum" for finding in self.findings)

    def _which_knob(self, board: Board) -> Hint:
        remaining = self._remaining()
        if self._plan is None or not remaining:
            return wording.NO_BETTER if self._plan and not self._plan.moves else self._which_way(board)
        param = next(self._open_to(board, remaining), None)
        if param is None:
            return wording.OTHERS
        run, detail = self.room.run, wording.plan_detail(len(remaining), self._plan.solves)
        knob = self._knob(param)
        if param == board.param:
            return wording.turn_to(knob, run.network.get(param), remaining[param], run.grid(param).step, detail)
        return wording.go_to(knob, remaining[param], run.grid(param).step, detail)

    def _open_to(self, board: Board, remaining: dict[Param, float]) -> Iterator[Param]:
        """In the plan's order, but a knob that the board is turning comes first, and those of teammates last."""
        if board.turned in remaining and not self.room.barred(board.id, board.turned):
            yield board.turned
        if self._cursors[0] != (batch := self.room.context.clock.batch):  # once for a whole crowd
            self._cursors = batch, {other.param for other in self.room.members.values() if other.online}
        taken = self._cursors[1] - {board.param}
        order = sorted(remaining, key=taken.__contains__) if taken else remaining
        yield from (param for param in order if not self.room.barred(board.id, param))

    def _remaining(self) -> dict[Param, float]:
        """A plan that only lowers the loss is void once another knob has moved. A solution stays a solution."""
        run, plan = self.room.run, self._plan
        if self._remaining_at != (run.edits, plan):
            moves = plan.moves.items() if plan else ()
            self._left = {param: value for param, value in moves if abs(run.network.get(param) - value) > 1e-9}
            if plan and not plan.solves and np.count_nonzero(run.network.vector() != self._goal) > len(self._left):
                self._plan, self._left = None, {}
            self._remaining_at = run.edits, self._plan
        return self._left


def premises(room: Room) -> tuple[object, ...]:
    """When one of these changes, all advice is void."""
    return room.run, room.hints, room.record.frozen_params, room.record.frozen_layers, room.run.mutes.neurons
