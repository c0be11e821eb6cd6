"""What the service knows about one board."""

import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.rooms.boards.cursor import Cursor, KnobMap
from knobnet_service.rooms.boards.flood import FloodGuard
from knobnet_service.rooms.boards.handled import HandledEvents
from knobnet_service.rooms.boards.live import LiveInputs
from knobnet_service.rooms.boards.scaling import Grip, span
from knobnet_service.rooms.records import BoardRecord
from knobnet_service.rooms.room import Room
from knobnet_service.tasks.grid import Grid
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, Status
from knobnet_shared.views import HOST_BOARD

MOST_JOBS = 16
_COMPLAINT_SECONDS = 600.0


class NoticeKind(enum.Enum):
    MINOR = enum.auto()  # "solved" is shown in its place
    IMPORTANT = enum.auto()


@dataclass(frozen=True)
class LcdNotice:
    kind: NoticeKind
    wordings: Sequence[str]  # longest first
    until: float


@dataclass
class Session:
    """Where the board is. It is stored with each event, so a restart of the service goes unnoticed."""

    KIND: ClassVar[str] = "session"

    sequence: HandledEvents = field(default_factory=HandledEvents)
    cursor: Cursor = field(default_factory=Cursor)
    fine: bool = False


class Board:
    def __init__(self, record: BoardRecord, session: Session, room: Room) -> None:
        self.id, self.record, self.session, self.room = record.id, record, session, room
        self.online = False
        self.left_at = -math.inf
        self.guard = FloodGuard()
        self.describe(Status(online=False))
        self.live: LiveInputs | None = None
        self.turned: Param | None = None  # by a knob that is not at the cursor; the LCD then shows this one
        self.menu: int | None = None
        self.page: int | None = None  # of the predictions
        self.notice: LcdNotice | None = None
        self.complaint: str | None = None  # for the host
        self.lcd_sent_at = -math.inf
        self.lcd_sent = b""
        self._context = room.context
        self._jobs = 0
        self._complaint_until = 0.0

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def is_guest(self) -> bool:
        """A seat in a browser, other than the host's."""
        return self.record.on_screen and self.id != HOST_BOARD

    @property
    def param(self) -> Param:
        """The parameter on the LCD."""
        return self.turned or self.session.cursor.param(self.room.run.places)

    def describe(self, status: Status) -> None:
        """Take an announcement. Where its pots stand is unknown again."""
        self.knob_map = KnobMap(status)
        self.display = status.display
        self.input_names, self.output_names = status.inputs, status.outputs
        self.positions: dict[int, float] = {}
        self.grips: dict[int, Grip] = {}

    def carry_over(self, earlier: "Board") -> None:
        """After a failed commit. The refused events were handled, and must not count if they are repeated."""
        self.online, self.knob_map, self.display = earlier.online, earlier.knob_map, earlier.display
        self.session = earlier.session
        self.save_session()
        if self.online:
            self.answer_at_once()

    def grip(self, knob: int, param: Param) -> Grip:
        run, grip = self.room.run, self.grips.get(knob)
        value = run.network.get(param)
        if grip is None or grip.param != param or grip.value != value:
            grip = self.grips[knob] = Grip(param, value, run.grid(param), self.session.fine)
        return grip

    def grid(self, param: Param, value: float) -> Grid:
        """The range and step with which this board turns a parameter now."""
        for grip in self.grips.values():
            if grip.value == value and grip.param == param:
                return grip.grid
        return span(self.room.run.grid(param), value, self.session.fine)

    def jump(self, param: Param) -> None:
        self.session.cursor.jump(self.room.run.places, param)
        self.turned = None
        self.save_session()

    def go_to_start(self) -> None:
        """Layer 0, parameter 0, in the mode that the knob shows. A phone goes where nobody else is."""
        cursor, room = self.session.cursor, self.room
        self.session.cursor = Cursor(mode=cursor.mode_knob or "weight", mode_knob=cursor.mode_knob)
        self.turned = self.menu = self.page = None
        self.grips.clear()
        if self.record.on_screen and self.id != HOST_BOARD:
            places = room.run.places
            taken = {other.param for other in room.members.values() if other is not self and other.online}
            candidates = map(places.param, range(min(places.size, len(taken) + len(room.record.frozen_params) + 1)))
            self.jump(next((p for p in candidates if p not in taken and not room.freeze.covers(p)), places.param(0)))
        self.go_to_own_part()
        self.save_session()

    def go_to_own_part(self) -> None:
        shares = self.room.shares
        if (parts := shares.parts(self.id)) and self.id not in shares.owners(self.param):
            layer, neuron = parts[0]
            cursor, block = self.session.cursor, shares.places.blocks[layer, "weight"]
            cursor.layer, cursor.weight, cursor.bias = layer, neuron * block.size // block.shape[0], neuron
            self.turned = None
            self.save_session()

    def let_go(self) -> None:
        self.room.run.release(lambda hold: hold.board == self.id)

    def let_go_of(self, knob: int) -> None:
        if self.room.run.release(lambda hold: hold.board == self.id and hold.held_knob == knob):
            self.room.changed()

    def set_online(self, online: bool) -> None:
        if online != self.online:
            self.online = online
            if not online:
                self.left_at = self._context.clock.now
                self.live = None
                self.let_go()
            self.room.members_changed()

    def feed(self, seq: int, values: list[float]) -> None:
        """Take its newest live inputs."""
        if self.live is None or values != self.live.values:
            self.room.revision += 1
        self.live = self.live or LiveInputs(seq, values)
        self.live.seq, self.live.values = seq, values
        self._context.feeding.add(self.id)

    def begin_job(self) -> None:
        """Each job holds a copy of the network, so a board may have only a few."""
        if self._jobs >= MOST_JOBS:
            raise KnobnetError(f"This board has {MOST_JOBS} requests waiting. Wait for their replies.", "busy")
        self._jobs += 1

    def end_job(self) -> None:
        self._jobs -= 1

    def answer_at_once(self) -> None:
        self._context.urgent_lcds.add(self.id)

    def tell(self, *wordings: str, kind: NoticeKind = NoticeKind.IMPORTANT, seconds: float = 2.0) -> None:
        """Show something on the LCD for a moment: the first wording that fits."""
        self.notice = LcdNotice(kind, wordings, self._context.clock.now + seconds)
        self._context.stale_lcds.add(self.id)

    def complain(self, text: str) -> None:
        """Name a fault of this board to the host. The first one stays up, so that a stream of them costs nothing."""
        if self.complaint is None:
            self.complaint, self._complaint_until = text, self._context.clock.now + _COMPLAINT_SECONDS
            self._context.listing.bump()

    def tick(self, now: float) -> None:
        if self.notice and now >= self.notice.until:
            self.notice = None
            self._context.stale_lcds.add(self.id)
        if self.complaint and now >= self._complaint_until:
            self.complaint = None
            self._context.listing.bump()
        if self.guard.cut_off_until is not None and now >= self.guard.cut_off_until:
            self.guard.cut_off_until = None
            self._context.listing.bump()

    def save_session(self) -> None:
        self._context.store.save(self.id, self.session)
