"""The service: messages and a time in, messages out. It applies them, commits once, and only then says anything."""

import logging
import secrets
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pydantic_core import to_json

from knobnet_service.rooms.boards.displays import due_lcds
from knobnet_service.runtime import Clock, Jobs
from knobnet_service.runtime.parsing import adapter
from knobnet_service.service.recovery import Recovery
from knobnet_service.service.router import PendingAnswer
from knobnet_service.service.wiring import Core
from knobnet_service.store import Store
from knobnet_shared.batches import SeatMessage, Update, batched
from knobnet_shared.feeds import DIRECTORY
from knobnet_shared.messages import Presence, encode
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import ALL_SEATS, BOARD_INPUTS, Topics
from knobnet_shared.views import Directory

log = logging.getLogger(__name__)

TICK_SECONDS = 0.05
_TICK_SECONDS_PER_ROOM = 0.0005  # a tick visits each room, so a hall has fewer
_PULSE_SECONDS = 0.3  # the dashboard hears something this often, and tells the pages when it does not
_SMALL_DIRECTORY = 60  # boards; a larger directory collects changes for a while
_DIRECTORY_SECONDS_PER_BOARD = 0.0004

Incoming = tuple[str, bytes, bool]  # topic, payload, and whether it was retained


class Outgoing(NamedTuple):
    topic: str
    payload: bytes
    # newest: only the latest one matters. acknowledged: now or not at all. queued: waits for its turn, and arrives.
    delivery: Literal["newest", "acknowledged", "queued", "retained"]
    recipient: str | None = None  # the part that takes it in chunks, if it is large


class Service:
    def __init__(self, data: DataFolder, settings: BrokerSettings, store: Store, jobs: Jobs, clock: Clock) -> None:
        topics = self._topics = Topics(settings.prefix)
        self.subscriptions = [*(topics.board("+", leaf) for leaf in BOARD_INPUTS), topics.request("+"), topics.probe]
        self.last_will = topics.presence, encode({"online": False})
        self.boot = ""
        self.next_batch = clock.now  # when `handle` is due, even if nothing has arrived
        self._jobs, self._clock = jobs, clock
        self._recovery = Recovery(data, settings.accounts.values(), store, jobs, clock)
        self._next_tick = 0.0
        self._announcing = False
        self._directory_sent = -1
        self._next_directory = self._next_pulse = 0.0
        self._unsent_answers: list[PendingAnswer] = []

    @property
    def core(self) -> Core:
        return self._recovery.core

    def connected(self) -> None:
        """A new boot has every board, and the dashboard, announce itself again."""
        self.boot, self._announcing, self._directory_sent = secrets.token_hex(4), True, -1

    def disconnected(self) -> None:
        for board in self.core.boards:
            board.set_online(False)

    def handle(self, messages: Iterable[Incoming], now: float) -> Iterator[list[Outgoing]]:
        """Gives what is confirmed, and then the feeds: send the first list at once, and no knob waits for a view."""
        self._clock.now, self._clock.batch = now, self._clock.batch + 1
        self._jobs.begin_batch()
        for message in messages:
            try:
                self._receive(*message)
            except Exception:
                log.exception("A message handler failed")
        self._jobs.run_ready()
        self.core.context.scores.settle()
        if now >= self._next_tick:
            self._next_tick = now + max(TICK_SECONDS, len(self.core.rooms.by_id) * _TICK_SECONDS_PER_ROOM)
            self.core.tick()
        if not self._recovery.commit():
            self.connected()
        core = self.core
        outputs = list(self._outputs())
        lcds = due_lcds(core.boards, core.captions, core.context)
        yield [*outputs, *self._lcds(lcds), *self._replies(), *self._answers()]
        self.next_batch, updates = min(self._next_tick, now + TICK_SECONDS, core.context.scores.next_turn), []
        if self._directory_sent == core.context.listing.number:  # it decides who may see the feeds, so it goes first
            updates = list(batched(update.line() for update in core.feeds.collect(knobs=len(lcds))))
            self.next_batch = min(self.next_batch, now + core.feeds.wait)
        if updates or now >= self._next_pulse:
            self._next_pulse = now + _PULSE_SECONDS
            yield [Outgoing(self._topics.feed("updates"), batch, "newest", "dashboard") for batch in updates or [b""]]

    def not_sent(self, message: Outgoing) -> None:
        """A view that was dropped is sent again."""
        match self._topics.split(message.topic):
            case ["feeds", DIRECTORY.pattern]:
                self._directory_sent = -1
            case ["feeds", "updates"]:
                for update in map(Update.of, message.payload.splitlines()):
                    self.core.feeds.send_again(update.feed)
            case ["feeds", "seats"]:
                for output in map(SeatMessage.of, message.payload.splitlines()):
                    self._show_again(output.board)
            case ["boards", board, "lcd"]:
                self._show_again(board)
            case ["boards", board, "outputs"]:
                self.core.outputs.send_again(board)

    def _show_again(self, board_id: str) -> None:
        if board := self.core.boards.by_id.get(board_id):
            board.lcd_sent = b""
            self.core.context.stale_lcds.add(board_id)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        match self._topics.split(topic):
            case ["boards", board, _] if board == ALL_SEATS:
                for event in map(SeatMessage.of, [] if retained else payload.splitlines()):
                    try:
                        self.core.inbox.receive(*event, retained=False)
                    except Exception:
                        log.exception("A seat's event failed")
            case ["boards", board, leaf]:
                self.core.inbox.receive(board, leaf, payload, retained)
            case ["control", client, "request"] if not retained:
                self.core.router.receive(client, payload)
            case ["service", "probe"]:
                self._announcing = True

    def _is_seat(self, board_id: str) -> bool:
        board = self.core.boards.by_id.get(board_id)
        return board is not None and board.record.on_screen

    def _lcds(self, lcds: list[tuple[str, bytes]]) -> Iterator[Outgoing]:
        of_seats = []
        for board, lcd in lcds:
            if self._is_seat(board):
                of_seats.append(SeatMessage(board, "lcd", lcd).line())
            else:
                yield Outgoing(self._topics.board(board, "lcd"), lcd, "newest")
        for batch in batched(of_seats):
            yield Outgoing(self._topics.feed("seats"), batch, "newest")

    def _outputs(self) -> Iterator[Outgoing]:
        for board, fields in self.core.outputs.due().items():
            yield Outgoing(self._topics.board(board, "outputs"), to_json(fields, inf_nan_mode="null"), "newest")

    def _replies(self) -> Iterator[Outgoing]:
        for board, fields in self.core.inbox.take_replies():
            reply = to_json(fields, inf_nan_mode="null")
            if self._is_seat(board):
                yield Outgoing(self._topics.feed("seats"), SeatMessage(board, "reply", reply).line(), "queued")
            else:
                yield Outgoing(self._topics.board(board, "reply"), reply, "queued")

    def _answers(self) -> Iterator[Outgoing]:
        """They follow the directory that shows what was done."""
        core, topics, now = self.core, self._topics, self._clock.now
        self._unsent_answers += core.router.take_answers()  # a later commit that fails must not take them back
        if self._directory_sent != core.context.listing.number:
            if now < self._next_directory:
                return
            self._next_directory = now + (len(core.boards.by_id) - _SMALL_DIRECTORY) * _DIRECTORY_SECONDS_PER_BOARD
            self._directory_sent = core.context.listing.number
            yield Outgoing(
                topics.feed(DIRECTORY.pattern), adapter(Directory).dump_json(core.directory()), "acknowledged"
            )
        answers, self._unsent_answers = self._unsent_answers, []
        for answer in answers:
            yield Outgoing(topics.answer(answer.client), answer.payload, "queued", answer.client)
        if self._announcing:  # after the answers, since a new boot ends everyone's waiting
            self._announcing = False
            yield Outgoing(topics.presence, encode(Presence(True, self.boot)), "retained")
