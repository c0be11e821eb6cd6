"""The service's one loop: drain the inbox, apply, commit once, and only then publish."""

import logging
import queue
import secrets
from collections.abc import Callable

from pydantic_core import to_json

from knobnet_service.rooms.boards import inbox
from knobnet_service.runtime.jobs import Jobs
from knobnet_service.service.hub import Hub
from knobnet_service.service.keeper import Keeper
from knobnet_service.store import Store
from knobnet_service.transport.outbox import WINDOW, Outbox
from knobnet_shared.bulk import LARGE_BYTES, Bulk
from knobnet_shared.connection import Connection, Received, State
from knobnet_shared.messages import Presence, encode
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import BOARD_INPUTS, Topics

log = logging.getLogger(__name__)

_MOST_LARGE_WAITING = 8


class Loop:
    def __init__(self, data: DataFolder, settings: BrokerSettings, store: Store) -> None:
        self._settings = settings
        self._topics = Topics(settings.prefix)
        self._connection: Connection | None = None
        self._large: queue.Queue[Received] = queue.Queue(_MOST_LARGE_WAITING)
        self.boot = ""
        self._directory_sent = -1
        self.jobs = Jobs(self.wake)
        self._keeper = Keeper(data, settings, store, self.jobs)

    @property
    def _hub(self) -> Hub:
        return self._keeper.hub

    def wake(self) -> None:
        if connection := self._connection:
            connection.wake()

    def serve_one_connection(self, stopping: Callable[[], bool]) -> None:
        """Until told to stop, or until the broker is lost. While it is away, no clock in the hub runs."""
        topics = self._topics
        inputs = [*(topics.board("+", leaf) for leaf in BOARD_INPUTS), topics.request("+"), topics.probe]
        will = topics.presence, encode({"online": False})
        login = self._settings.login("service")
        connection = self._connection = Connection(login, inputs, self._receive, will=will, window=WINDOW)
        self._outbox = Outbox(connection)
        self._bulk = Bulk(self._settings, "service", self._receive_large)
        self._bulk.connection.start()
        try:
            while not stopping() and not (connection.state is self._bulk.connection.state is State.READY):
                connection.pump(0.01)
            self._announce(new_boot=True)
            wait = 0.0
            while not stopping() and connection.state is State.READY:
                connection.pump(wait)
                wait = self._turn(connection)
        finally:
            self._connection = None
            connection.close()
            self._bulk.connection.close()
        for board in self._hub.boards.values():
            board.set_online(False)

    def _announce(self, new_boot: bool) -> None:
        """A new boot has every board, and the dashboard, announce itself again."""
        if new_boot:
            self.boot, self._directory_sent = secrets.token_hex(4), -1
        self._outbox.put(self._topics.presence, encode(Presence(True, self.boot)), retain=True)
        self._outbox.send()

    def _receive(self, received: Received) -> None:
        match self._topics.split(received.topic):
            case ["boards", board, leaf]:
                inbox.receive(self._hub, board, leaf, received.payload, received.retained)
            case ["control", client, "request"] if not received.retained:
                self._hub.desk.receive(client, received.payload)
            case ["service", "probe"] if self.boot:
                self._announce(new_boot=False)

    def _receive_large(self, received: Received) -> None:
        try:
            self._large.put_nowait(received)
        except queue.Full:
            log.warning("A large request was dropped: too many are waiting")
        self.wake()

    def _turn(self, connection: Connection) -> float:
        """Gives how long the loop may now wait for messages."""
        while not self._large.empty():
            self._receive(self._large.get())
        wait = self._hub.settle()
        reopened = self._keeper.commit()
        hub, topics = self._hub, self._topics
        lcds = hub.collect_lcds()
        with connection.together(len(lcds)):
            for board, payload in lcds:
                connection.publish(topics.board(board, "lcd"), payload)
        for board, payload in hub.collect_replies():
            self._outbox.put(topics.board(board, "reply"), payload)
        answers, hub.answers = hub.answers, []
        for client, payload in answers:
            if not self._sent_in_bulk(client, topics.answer(client), payload):
                self._outbox.put(topics.answer(client), payload)
        # The directory goes first, and on one connection with the feeds: it decides who may see them.
        if self._send_directory(connection):
            self._outbox.send()
            wait = min(wait, self._send_feeds(connection, knobs=len(lcds)))
        if reopened:  # after the answers, since a new boot ends everyone's waiting
            self._announce(new_boot=True)
        hub.confirm_commit()
        return max(0.0, wait)

    def _send_directory(self, connection: Connection) -> bool:
        """Whether the newest is on its way."""
        hub = self._hub
        if hub.revision != self._directory_sent:
            if not connection.publish(self._topics.feed("directory"), to_json(hub.directory()), qos=1):
                return False
            self._directory_sent = hub.revision
        return True

    def _send_feeds(self, connection: Connection, knobs: int) -> float:
        feeds, wait = self._hub.feeds.collect(knobs)
        with connection.together(len(feeds)):
            for name, payload in feeds.items():
                if not self._sent_in_bulk("dashboard", self._topics.feed(name), payload):
                    connection.publish(self._topics.feed(name), payload)
        return wait

    def _sent_in_bulk(self, recipient: str, topic: str, payload: bytes) -> bool:
        if large := len(payload) > LARGE_BYTES:
            self.jobs.run("thread", self._bulk.send, recipient, topic, payload)
        return large
