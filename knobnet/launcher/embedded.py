"""The broker for computers without Mosquitto: amqtt, on loopback, held to the same rules.

Left to itself, amqtt 0.12 lets a client evict another before checking its password, sends retained messages and last
wills past its access rules, drops what arrives just before a disconnect, ignores keep-alive and takes packets of any
size. No plugin can mend those, so this subclass does. It is the only file that uses amqtt's private members, so
pyproject.toml caps the version.
"""

import asyncio
import contextlib
import hmac
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker, RetainedApplicationMessage
from amqtt.contexts import Action
from amqtt.errors import AMQTTError, BrokerError, MQTTError, NoDataError
from amqtt.mqtt.connack import NOT_AUTHORIZED, ConnackPacket
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.session import ApplicationMessage, Session

from knobnet.launcher.load_meter import LoadMeter
from knobnet.launcher.password_file import PasswordWatch
from knobnet.launcher.ports import LOOPBACK
from knobnet.launcher.rules import board_rights, system_rights
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.passwords import entry
from knobnet_shared.settings import Account, DataFolder
from knobnet_shared.topics import Topics

_MOST_QUEUED = 200
_STUCK_SECONDS = 10
_LOGIN_SECONDS = 10
_POLL_SECONDS = 0.05


class _ClientSocket(StreamReaderAdapter):
    """Limits the size of a client's packets, and notices when it is gone."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, busy: Callable[[], bool]) -> None:
        super().__init__(reader)
        self.transport = writer.transport
        self.entry = ""  # the line of the password file that it logged in with
        self.silence_limit = 0.0  # in seconds; 0 is no limit
        self._last_read = self._last_drained = time.monotonic()
        self._unsent = 0
        self.ended = asyncio.Event()
        self._busy = busy

    async def read(self, n: int = -1) -> bytes:
        while self._busy():
            await asyncio.sleep(0.002)
        if n > limits.PACKET_BYTES:
            self.transport.abort()
            raise ConnectionAbortedError
        try:
            data = await super().read(n)
        except (asyncio.IncompleteReadError, ConnectionError):
            await asyncio.sleep(0)  # let the last packet be handled
            raise
        self._last_read = time.monotonic()
        return data

    def is_dead(self) -> bool:
        """Whether it has been silent for longer than its keep-alive allows, or has stopped reading."""
        now, unsent = time.monotonic(), self.transport.get_write_buffer_size()
        if unsent == 0 or unsent != self._unsent:
            self._last_drained, self._unsent = now, unsent
        return 0 < self.silence_limit < now - self._last_read or now - self._last_drained > _STUCK_SECONDS


class _ForwardingQueue(asyncio.Queue[ApplicationMessage]):
    """Replaces a session's inbox, and passes each message on at once, so that a disconnect loses none."""

    def __init__(self, accept: Callable[[ApplicationMessage], None]) -> None:
        super().__init__()
        self._accept = accept

    def put_nowait(self, item: ApplicationMessage) -> None:
        self._accept(item)


class EmbeddedBroker(Broker):
    def __init__(self, data: DataFolder) -> None:
        settings = data.read_broker()
        listener = {"type": "tcp", "bind": f"{LOOPBACK}:{settings.port}"}
        super().__init__({"listeners": {"default": listener}, "plugins": {}})
        self._topics = Topics(settings.prefix)
        self._system_rights = system_rights(settings)
        self._passwords = PasswordWatch(data)
        self._clients: dict[str, _ClientSocket] = {}

    async def watch_clients(self) -> None:
        """Cut off whoever has gone silent or lost their account."""
        while True:
            self._reload()
            for username, client in self._clients.items():
                if client.is_dead() or self._passwords.entries.get(username) != client.entry:
                    client.transport.abort()
            await asyncio.sleep(_POLL_SECONDS)

    async def stream_connected(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, listener_name: str
    ) -> None:
        client, output = _ClientSocket(reader, writer, self._is_behind), StreamWriterAdapter(writer)
        with contextlib.suppress(AMQTTError, MQTTError, NoDataError, OSError), contextlib.closing(writer):
            async with asyncio.timeout(_LOGIN_SECONDS):
                handler, session = await BrokerProtocolHandler.init_from_connect(client, output, self.plugins_manager)
            username = session.username or ""
            client.entry = entry(Account(username, session.password or ""))
            self._reload()
            if not hmac.compare_digest(client.entry.encode(), self._passwords.entries.get(username, "").encode()):
                await ConnackPacket.build(0, NOT_AUTHORIZED).to_stream(output)
                return
            while earlier := self._clients.get(username):
                earlier.transport.abort()
                await earlier.ended.wait()
            self._clients[username] = client
            client.silence_limit = 1.5 * session.keep_alive
            session.client_id, session.clean_session, session.keep_alive = username, True, 0
            session.will_flag &= self._may(session, session.will_topic or "", Action.PUBLISH)
            session.delivered_message_queue = _ForwardingQueue(partial(self._accept, session))
            try:
                server = self._servers[listener_name]
                await self._handle_client_session(client, output, session, handler, server, listener_name)
            finally:
                await self._delete_session(username)
                del self._clients[username]
                client.ended.set()

    def _reload(self) -> None:
        if self._passwords.changed():
            self._passwords.mark_loaded()

    def _is_behind(self) -> bool:
        return self._broadcast_queue.qsize() > _MOST_QUEUED

    def _may(self, session: Session, topic: str, action: Action) -> bool:
        """As on Mosquitto, any subscription is taken, and only what the client may read is delivered."""
        if action is Action.SUBSCRIBE:
            return True
        username = session.username or ""
        rights = self._system_rights.get(username) or board_rights(self._topics, username)
        allowed = rights.write if action is Action.PUBLISH else rights.read
        return "+" not in topic and "#" not in topic and any(self._matches(topic, each) for each in allowed)

    def _accept(self, session: Session, message: ApplicationMessage) -> None:
        if not self._may(session, message.topic, Action.PUBLISH):
            return
        broadcast: dict[str, Any] = {"session": session, "topic": message.topic, "data": message.data}
        self._broadcast_queue.put_nowait(broadcast if message.qos else broadcast | {"qos": 0})
        if message.publish_packet and message.publish_packet.retain_flag:
            self._retained_messages.pop(message.topic, None)
            if message.data:
                retained = RetainedApplicationMessage(session, message.topic, message.data, message.qos)
                self._retained_messages[message.topic] = retained

    async def _authenticate(self, session: Session, _: object) -> bool:
        return True  # `stream_connected` has checked

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        return self._may(session, topic, action)

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        topic_filter, _qos = subscription
        handler = self._get_handler(session)
        if handler is None or all(each is not session for each, _ in self._subscriptions.get(topic_filter, ())):
            return
        for topic in [topic for topic in self._retained_messages if self._matches(topic, topic_filter)]:
            if (retained := self._retained_messages.get(topic)) and self._may(session, topic, Action.RECEIVE):
                await handler.mqtt_publish(topic, retained.data, 0, retain=True)


def serve(data: DataFolder) -> None:
    async def run() -> None:
        broker = EmbeddedBroker(data)
        try:
            await broker.start()
        except BrokerError as error:
            raise KnobnetError(f"The embedded broker could not start: {error.__cause__}") from None
        await asyncio.gather(broker.watch_clients(), meter.warn_when_outgrown())

    logging.disable()  # amqtt logs a traceback for each client that vanishes
    meter = LoadMeter()
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(meter)) as runner:
        runner.run(run())
