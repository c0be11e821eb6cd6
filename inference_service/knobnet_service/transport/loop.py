"""The MQTT loop: hands what has arrived to the service, and sends what comes back."""

import logging
import queue
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from knobnet_service.service.service import Incoming, Outgoing, Service
from knobnet_service.transport.outbox import WINDOW, Outbox
from knobnet_shared.bulk import Bulk
from knobnet_shared.connection import KEEPALIVE_SECONDS, Connection, Received, State
from knobnet_shared.limits import LARGE_BYTES
from knobnet_shared.settings import BrokerSettings

log = logging.getLogger(__name__)

_MOST_LARGE_WAITING = 8
_CATCH_UP_SECONDS = 0.3


class Loop:
    def __init__(self, settings: BrokerSettings) -> None:
        self._settings = settings
        self._connection: Connection | None = None
        self._large: queue.Queue[Received] = queue.Queue(_MOST_LARGE_WAITING)
        self._not_sent: queue.SimpleQueue[Outgoing] = queue.SimpleQueue()

    def wake(self) -> None:
        if connection := self._connection:
            connection.wake()

    def serve_one_connection(self, service: Service, stopping: Callable[[], bool]) -> None:
        """Until told to stop, or until the broker is lost. While it is away, no clock in the service runs."""
        inbox: list[Incoming] = []
        self._large = queue.Queue(_MOST_LARGE_WAITING)
        login = self._settings.login("service")
        connection = Connection(login, service.subscriptions, inbox.append, will=service.last_will, window=WINDOW)
        self._connection, self._outbox = connection, Outbox(connection)
        self._bulk, self._bulk_sender = Bulk(self._settings, "service", self._receive_large), ThreadPoolExecutor(1)
        self._bulk.connection.start()
        try:
            while not stopping() and not (connection.state is self._bulk.connection.state is State.READY):
                connection.pump(0.01)
                self._require_subscriptions(connection)
            service.connected()
            while not stopping() and connection.state is State.READY:
                began = time.monotonic()
                self._exchange(service, connection, inbox)
                inbox.clear()
                connection.pump(max(0.0, service.next_batch - time.monotonic()))
                if time.monotonic() - began > KEEPALIVE_SECONDS:
                    _catch_up(connection)
                self._require_subscriptions(connection)
        finally:
            self._connection = None
            connection.close()
            self._bulk_sender.shutdown(cancel_futures=True)
            self._bulk.connection.close()
        service.disconnected()

    def _require_subscriptions(self, connection: Connection) -> None:
        connection.require_subscriptions()
        self._bulk.connection.require_subscriptions()

    def _exchange(self, service: Service, connection: Connection, inbox: list[Incoming]) -> None:
        while not self._large.empty():
            inbox.append(self._large.get())
        while not self._not_sent.empty():
            service.not_sent(self._not_sent.get())
        for messages in service.handle(inbox, time.monotonic()):
            with connection.together(len(messages)):
                for message in messages:
                    if not self._send(connection, message):
                        service.not_sent(message)
                self._outbox.send()

    def _send(self, connection: Connection, message: Outgoing) -> bool:
        topic, payload, delivery, recipient = message
        if recipient and len(payload) > LARGE_BYTES:
            self._bulk_sender.submit(self._send_large, recipient, message)
        elif delivery in ("queued", "retained"):
            self._outbox.put(topic, payload, retain=delivery == "retained")
        else:
            return connection.publish(topic, payload, qos=int(delivery == "acknowledged"))
        return True

    def _send_large(self, recipient: str, message: Outgoing) -> None:
        if not self._bulk.send(recipient, message.topic, message.payload):
            self._not_sent.put(message)

    def _receive_large(self, received: Received) -> None:
        try:
            self._large.put_nowait(received)
        except queue.Full:
            log.warning("A large request was dropped: too many are waiting")
        self.wake()


def _catch_up(connection: Connection) -> None:
    """After a stall, the broker may have told everyone that we are gone. What they had sent is then not acted on."""
    until = time.monotonic() + _CATCH_UP_SECONDS
    while connection.state is State.READY and time.monotonic() < until:
        connection.pump(0.05)
