"""What the service knows about one board."""

import math
from collections.abc import Iterator
from collections.abc import Sequence as Texts
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from knobnet_service.rooms.boards.cursor import Cursor, Links
from knobnet_service.rooms.boards.flood import FloodGuard
from knobnet_service.rooms.boards.scaling import Grip, span
from knobnet_service.rooms.boards.sequence import Sequence
from knobnet_service.tasks.challenges import Grid
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, Status
from knobnet_shared.names import lcd_text
from knobnet_shared.views import HOST_BOARD

if TYPE_CHECKING:
    from knobnet_service.rooms.room import Room
    from knobnet_service.service.hub import Hub

MOST_JOBS = 16
_NOTICE_SECONDS = 2.0
_COMPLAINT_SECONDS = 600.0


@dataclass
class BoardRecord:
    """Who the board is. A removed board keeps its record, so that its moves keep their name."""

    KIND: ClassVar[str] = "board"

    id: str
    number: int  # in the order of joining
    name: str
    room: str | None  # None once removed
    password: str | None = None  # of a wired board
    seat: str | None = None  # the token of a browser
    link: str | None = None  # the play link through which it came


@dataclass
class Session:
    """Where the board is. It is stored with each event, so a restart of the service goes unnoticed."""

    KIND: ClassVar[str] = "session"

    sequence: Sequence = field(default_factory=Sequence)
    cursor: Cursor = field(default_factory=Cursor)
    fine: bool = False


class Board:
    def __init__(self, hub: "Hub", record: BoardRecord, session: Session) -> None:
        self.hub = hub
        self.id = record.id
        self.record = record
        self.session = session
        self.online = False
        self.left_at = -math.inf
        self.guard = FloodGuard()
        self.describe(Status(online=False))
        self.turned: Param | None = None  # by a knob that is not at the cursor; the LCD then shows this one
        self.menu: int | None = None
        self.page: int | None = None  # of the predictions
        self.notice: Texts[str] = ()
        self.complaint: str | None = None  # for the host
        self.lcd_sent_at = -math.inf
        self.lcd_sent = b""
        self._jobs = 0
        self._notice_until = self._complaint_until = 0.0

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def lcd_name(self) -> str:
        return lcd_text(self.record.name)

    @property
    def room(self) -> "Room":
        return self.hub.rooms[self.record.room or ""]

    @property
    def param(self) -> Param:
        """The parameter on the LCD."""
        return self.turned or self.session.cursor.param(self.room.run.places)

    def describe(self, status: Status) -> None:
        """Take an announcement. Where its pots stand is unknown again."""
        self.links = Links(status)
        self.display = status.display
        self.positions: dict[int, float] = {}
        self.grips: dict[int, Grip] = {}

    def grip(self, knob: int, param: Param) -> Grip:
        run, grip = self.room.run, self.grips.get(knob)
        value = run.network.get(param)
        if grip is None or grip.param != param or grip.value != value:
            grip = self.grips[knob] = Grip(param, value, span(run.grid(param), value, self.session.fine))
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
        if self.record.seat and self.id != HOST_BOARD:
            places = room.run.places
            others = (other for other in room.boards.values() if other is not self and other.online)
            taken = {other.session.cursor.param(places) for other in others}
            candidates = map(places.param, range(min(places.size, len(taken) + len(room.record.frozen) + 1)))
            self.jump(next((p for p in candidates if p not in taken and not room.is_frozen(p)), places.param(0)))
        self.go_to_own_part()
        self.save_session()

    def go_to_own_part(self) -> None:
        shares = self.room.shares
        if (parts := shares.parts(self.id)) and self.id not in shares.owners(self.param):
            layer, neuron = parts[0]
            cursor = self.session.cursor
            cursor.layer, cursor.weight, cursor.bias, self.turned = layer, 0, neuron, None
            block = shares.places.blocks[layer, "weight"]
            cursor.weight = neuron * block.size // block.shape[0]
            self.save_session()

    def set_online(self, online: bool) -> None:
        if online != self.online:
            self.online = online
            if not online:
                self.left_at = self.hub.clock.now()
                self.room.run.release(lambda hold: hold.move.board == self.id)
            self.room.deal_shares()
            self.room.changed()
            self.hub.changed()

    @contextmanager
    def waiting_for_job(self) -> Iterator[None]:
        """Each job holds a copy of the network, so a board may have only a few."""
        if self._jobs >= MOST_JOBS:
            raise KnobnetError(f"This board has {MOST_JOBS} requests waiting. Wait for their replies.")
        self._jobs += 1
        try:
            yield
        finally:
            self._jobs -= 1

    def tell(self, *wordings: str, seconds: float = _NOTICE_SECONDS) -> None:
        """Show something on the LCD for a moment: the first wording that fits."""
        self.notice, self._notice_until = wordings, self.hub.clock.now() + seconds
        self.hub.stale_lcds.add(self)

    def complain(self, text: str) -> None:
        """Name a fault of this board to the host. The first one stays up, so that a stream of them costs nothing."""
        if self.complaint is None:
            self.complaint, self._complaint_until = text, self.hub.clock.now() + _COMPLAINT_SECONDS
            self.hub.changed()

    def tick(self, now: float) -> None:
        if self.notice and now >= self._notice_until:
            self.tell()
        if self.complaint and now >= self._complaint_until:
            self.complaint = None
            self.hub.changed()
        if self.guard.cut_off_until is not None and now >= self.guard.cut_off_until:
            self.guard.cut_off_until = None
            self.hub.accounts_changed = True

    def save(self) -> None:
        self.hub.store.save(self.id, self.record)
        self.hub.changed()

    def save_session(self) -> None:
        self.hub.store.save(self.id, self.session)
