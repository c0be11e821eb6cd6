"""The service: messages and a time in, messages out. It applies them, commits once, and only then says anything."""

import logging
import secrets
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pydantic_core import to_json

from knobnet_service.rooms.boards.displays import due_lcds
from knobnet_service.runtime import Clock, Jobs
from knobnet_service.service.recovery import Recovery
from knobnet_service.service.wiring import Core
from knobnet_service.store import Store
from knobnet_shared.feeds import DIRECTORY
from knobnet_shared.messages import Presence, encode
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import BOARD_INPUTS, Topics

log = logging.getLogger(__name__)

TICK_SECONDS = 0.05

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
            self._next_tick = now + TICK_SECONDS
            self.core.tick()
        if not self._recovery.commit():
            self.connected()
        core, topics = self.core, self._topics
        lcds = due_lcds(core.boards, core.captions, core.context)
        yield [*(Outgoing(topics.board(board, "lcd"), lcd, "newest") for board, lcd in lcds), *self._confirmations()]
        self.next_batch = min(self._next_tick, core.context.scores.next_turn)
        if self._directory_sent == core.context.listing.number:  # it decides who may see the feeds, so it goes first
            views = core.feeds.collect(knobs=len(lcds))
            self.next_batch = min(self.next_batch, now + core.feeds.wait)
            yield [Outgoing(topics.feed(name), view, "newest", "dashboard") for name, view in views.items()]

    def not_sent(self, message: Outgoing) -> None:
        """A view that was dropped is sent again."""
        match self._topics.split(message.topic):
            case ["feeds", DIRECTORY.pattern]:
                self._directory_sent = -1
            case ["feeds", *name]:
                self.core.feeds.send_again("/".join(name))
            case ["boards", board, "lcd"] if board in self.core.boards.by_id:
                self.core.boards.get(board).lcd_sent = b""
                self.core.context.stale_lcds.add(board)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        match self._topics.split(topic):
            case ["boards", board, leaf]:
                self.core.inbox.receive(board, leaf, payload, retained)
            case ["control", client, "request"] if not retained:
                self.core.router.receive(client, payload)
            case ["service", "probe"]:
                self._announcing = True

    def _confirmations(self) -> Iterator[Outgoing]:
        core, topics = self.core, self._topics
        if self._directory_sent != core.context.listing.number:
            self._directory_sent = core.context.listing.number
            yield Outgoing(topics.feed(DIRECTORY.pattern), core.feeds.message(core.directory()), "acknowledged")
        for board, fields in core.inbox.take_replies():
            yield Outgoing(topics.board(board, "reply"), to_json(fields, inf_nan_mode="null"), "queued")
        for answer in core.router.take_answers():
            yield Outgoing(topics.answer(answer.client), answer.payload, "queued", answer.client)
        if self._announcing:  # after the answers, since a new boot ends everyone's waiting
            self._announcing = False
            yield Outgoing(topics.presence, encode(Presence(True, self.boot)), "retained")
