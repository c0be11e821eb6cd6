"""A room: its present run, its boards, and the one gate through which every change of weights passes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from knobnet_service.network import Array
from knobnet_service.rooms.judge import Verdict
from knobnet_service.rooms.moves import How, Move
from knobnet_service.rooms.opening import begin_run
from knobnet_service.rooms.refusal import Refusal, held_by, owned_by
from knobnet_service.rooms.run import REST_SECONDS, Run, Setup
from knobnet_service.rooms.sharing import Shares
from knobnet_shared.messages import Param
from knobnet_shared.views import HOST_BOARD, Hints, Sharing

if TYPE_CHECKING:
    from knobnet_service.features.contests.contest import Contest
    from knobnet_service.rooms.boards.board import Board
    from knobnet_service.service.hub import Hub

_LONGEST_PAUSE = 3.0  # outside a contest, the run's clock counts no more than this between two changes
_SHARE_KEPT_SECONDS = 60.0  # a locked phone does not reshuffle everyone's neurons at once


@dataclass
class RoomRecord:
    KIND: ClassVar[str] = "room"

    id: str
    key: str  # unlike the id, never used again
    name: str
    run: int
    hints: Hints
    personal: bool = False  # made for one board
    archived: bool = False
    sharing: Sharing = "free"
    rotate_seconds: int = 0
    rotation: int = 0
    frozen: frozenset[Param] = frozenset()
    frozen_layers: frozenset[int] = frozenset()


class Room:
    run: Run
    shares: Shares

    def __init__(self, hub: "Hub", record: RoomRecord, run: Run) -> None:
        self.hub = hub
        self.record = record
        self.id = record.id
        self.boards: dict[str, Board] = {}
        self.contest: Contest | None = None
        self.revision = 0  # rises with every change that a page could show
        self.changed_at: float | None = None
        self._rotated_at = hub.clock.now()
        self._adopt(run)

    @property
    def hints(self) -> Hints:
        return self.contest.record.hints if self.contest else self.record.hints

    def is_frozen(self, param: Param) -> bool:
        return param.layer in self.record.frozen_layers or param in self.record.frozen

    def closed(self, how: How) -> Refusal | None:
        """Why no weight at all may be changed in this way now."""
        if self.hub.problem:
            return Refusal(self.hub.problem, "Cannot save!")
        return self.contest.refusal(how) if self.contest else None

    def barred(self, board: str, param: Param) -> Refusal | None:
        """Why this board may not change this parameter. An owner who has dropped out blocks nobody."""
        if self.is_frozen(param):
            return Refusal("The host has frozen this parameter.", "frozen")
        hold = self.run.holds.get(param)
        if hold and hold.move.board not in (board, None) and hold.until > self.hub.clock.now():
            holder = self.hub.boards[hold.move.board or ""]
            return held_by(holder.name, holder.lcd_name)
        owners = self.shares.owners(param)
        if board not in owners and board != HOST_BOARD:
            for owner in (self.boards[owner] for owner in owners):
                if owner.online:
                    return owned_by(owner.name, owner.lcd_name)
        return None

    def change(
        self, board: str, how: How, param: Param, value: float, undoes: int | None = None, receipt: str | None = None
    ) -> None:
        """Set one parameter, or raise the Refusal. A knob that has not reached the next step only keeps its hold."""
        present = self.run.network.get(param)
        if refusal := self.closed(how) or self.barred(board, param):
            raise refusal
        now = self.hub.clock.now()
        self.run.release(lambda hold: hold.until <= now)
        if how == "knob" and value == present:
            if hold := self.run.holds.get(param):
                hold.until = now + REST_SECONDS
            return
        self._advance_clock()
        self.run.change(board, how, param, value, undoes, receipt)
        self.hub.unsettled.add(self)
        self.changed()

    def replace_weights(self, how: How, weights: Array, verdict: Verdict | None = None) -> Move:
        """Give the `verdict` on these weights if it is known."""
        if refusal := self.closed(how):
            raise refusal
        if how != "train":
            self.run.release(lambda hold: True)
        self._advance_clock()
        move = self.run.replace_weights(how, weights, verdict)
        self.hub.unsettled.add(self)
        self.changed()
        return move

    def check_free_to_switch(self) -> None:
        if self.contest and not self.contest.is_final:
            raise Refusal(f"{self.record.name} is a team in the contest {self.contest.record.name}. Stop that first.")

    def switch(self, setup: Setup) -> None:
        """Begin another run. This also ends the room's part in a finished contest."""
        self.check_free_to_switch()
        if self.contest:
            self.contest.release(self)
        self.begin(setup)

    def begin(self, setup: Setup) -> None:
        """Begin another run with no questions asked, as a contest does for each round."""
        self.run.settle(wait=True)
        self.record.frozen, self.record.frozen_layers = frozenset(), frozenset()
        self.changed_at = None
        self._adopt(begin_run(self.hub, self.record.key, setup))
        for board in self.boards.values():
            board.go_to_start()
        self.save()

    def rotate(self) -> None:
        self._rotated_at = self.hub.clock.now()
        self.record.rotation += 1
        self.save()

    def save(self) -> None:
        self.hub.store.save(self.record.key, self.record)
        self.hub.changed()
        self.deal_shares()
        self.changed()

    def changed(self) -> None:
        self.revision += 1
        self.hub.stale_lcds.update(self.boards.values())

    def deal_shares(self) -> None:
        """Follow the roster and the settings; a board whose cursor is no longer on its own part is taken there."""
        since = self.hub.clock.now() - _SHARE_KEPT_SECONDS
        present = [b for b in self.boards.values() if b.id != HOST_BOARD and (b.online or b.left_at > since)]
        roster = tuple(board.id for board in sorted(present, key=lambda board: board.record.number))
        shares = Shares(self.run.places, self.record.sharing, roster, self.record.rotation)
        if shares != self.shares:
            self.shares = shares
            self.changed()
            for board in present:
                board.go_to_own_part()

    def tick(self) -> None:
        now = self.hub.clock.now()
        if self.run.release(lambda hold: hold.until <= now):
            self.changed()
        self.run.tidy()
        if self.record.sharing == "free" or not self.record.rotate_seconds or self.closed("knob"):
            self._rotated_at = now
        elif now - self._rotated_at >= self.record.rotate_seconds:
            self.rotate()
        if self.record.sharing != "free":
            self.deal_shares()

    def _adopt(self, run: Run) -> None:
        self.run = run
        self.record.run = run.info.id
        self.shares = Shares(run.places, "free", (), 0)
        run.on_verdict = self.changed

    def _advance_clock(self) -> None:
        now = self.hub.clock.now()
        if self.contest:
            self.run.seconds = self.contest.stamp_move()
        else:
            self.run.seconds += min(_LONGEST_PAUSE, 0.5 if self.changed_at is None else now - self.changed_at)
        self.changed_at = now
