"""The one MQTT connection class."""

import contextlib
import enum
import logging
import math
import selectors
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import Login
from knobnet_shared.trust import pinned_context

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 3  # the broker gives up on a client after one and a half times this
_QUIET_SECONDS = 1.0  # after this much silence the broker is asked for a sign of life
_ANSWER_SECONDS = 2.5
_RETRY_SECONDS = (0.05, 1.0)
_MOST_QUEUED = 2000
_MOST_READ_SECONDS = 0.015  # a reader that is behind takes larger batches, which cost less per message
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # select() fails past 1,024 open files


class State(enum.Enum):
    """Where a connection stands, as the end of a sentence about the broker."""

    CONNECTING = "has not answered"
    READY = "is connected"
    DROPPED = "closed the connection"
    UNREACHABLE = "cannot be reached"
    REFUSED = "refused the username or password"
    UNTRUSTED = "has a TLS certificate that could not be verified"
    DEAF = "refused a subscription"  # final: no further attempt is made


class Received(NamedTuple):
    topic: str
    payload: bytes
    retained: bool


class Connection:
    """Stays connected and subscribed, and never replays: what is published while the link is down is dropped.

    Either call `start()`, which runs the callbacks on a thread of its own, or call `pump()` from your own loop.
    `publish` is safe from any thread. A callback that raises is logged, and the connection lives on.
    `login` may be replaced; the next attempt uses it. With a `window`, QoS 1 messages never queue: `publish` declines
    them while that many are unacknowledged. A refused subscription ends the connection for good, and its owner learns
    of that from `require_subscriptions`.
    """

    def __init__(
        self,
        login: Login,
        subscriptions: Sequence[str] = (),
        on_message: Callable[[Received], None] = lambda received: None,
        on_state: Callable[[State], None] = lambda state: None,
        will: tuple[str, bytes] | None = None,
        window: int | None = None,
    ) -> None:
        self.login = login
        self.state = State.CONNECTING
        self._subscriptions = dict.fromkeys(subscriptions)
        self._requested: dict[int | None, list[str]] = {}  # the topics of each unanswered SUBSCRIBE, by its id
        self.refused_topics: list[str] = []
        self._on_message = on_message
        self._on_state = on_state
        self._will = will
        self._window = window
        self._client: Client | None = None
        self._lock = threading.RLock()
        self._changed = threading.Condition()
        self._calls: list[Callable[[], None]] = []
        self._next_attempt = 0.0
        self._retry_seconds = _RETRY_SECONDS[0]
        self._backlog = 0
        self._heard_at = 0.0
        self._asked_at: float | None = None
        self._closing = False
        self._thread: threading.Thread | None = None
        self._wake_in, self._wake_out = socket.socketpair()
        self._wake_out.setblocking(False)

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run, name=f"mqtt {self.login.username}", daemon=True)
        self._thread.start()

    def wait_ready(self, timeout: float) -> None:
        """After `start()`: return once subscribed, or raise a KnobnetError that says why not."""
        with self._changed:
            self._changed.wait_for(lambda: self.state in (State.READY, State.DEAF), timeout)
            self.require_subscriptions()
            if self.state is not State.READY:
                raise KnobnetError(f"The broker at {self.login.host}:{self.login.port} {self.state.value}.")

    def require_subscriptions(self) -> None:
        """Raise if the broker has refused one."""
        if self.refused_topics:
            raise KnobnetError(
                f"The broker at {self.login.host}:{self.login.port} does not let {self.login.username} subscribe to "
                f"{', '.join(self.refused_topics)}. Give it the rules that `knobnet acl` prints.",
                "forbidden",
            )

    def publish(self, topic: str, payload: bytes, qos: int = 0, retain: bool = False) -> bool:
        """False if the message was dropped."""
        with self._lock:
            client = self._client
            if client is None or self.state is not State.READY:
                return False
            self._backlog = self._backlog + 1 if client.want_write() else 0
            if self._backlog > _MOST_QUEUED:  # paho bounds only its QoS 1 queue
                return False
            outcome = client.publish(topic, payload, qos, retain).rc
            sent = outcome == MQTTErrorCode.MQTT_ERR_SUCCESS
            if client.want_write() or not (sent or outcome == MQTTErrorCode.MQTT_ERR_QUEUE_SIZE):
                self.wake()
            return sent

    @contextlib.contextmanager
    def together(self, count: int) -> Iterator[None]:
        """Where the system can, send the next `count` messages as one, which wakes the broker only once."""
        self._cork(count > 1, True)
        try:
            yield
        finally:
            self._cork(count > 1, False)

    def subscribe(self, topic: str) -> None:
        """From now on, and after each reconnect."""
        with self._lock:
            self._subscriptions[topic] = None
            if self._client and self._client.is_connected():
                self._request(self._client, [topic])

    def unsubscribe(self, topic: str) -> None:
        with self._lock:
            del self._subscriptions[topic]
            if self._client and self._client.is_connected():
                self._client.unsubscribe(topic)

    def wake(self) -> None:
        """Make a waiting `pump` return. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._wake_out.send(b"!")

    def pump(self, timeout: float) -> None:
        """Wait up to `timeout` for traffic, then run the callbacks for all that has arrived."""
        if self._client is None and time.monotonic() >= self._next_attempt:
            self._connect()
        link: Any = self._client and self._client.socket()
        if self._client is None:
            timeout = 0 if self._calls else min(timeout, max(0, self._next_attempt - time.monotonic()))
        with self._lock:
            writing = selectors.EVENT_WRITE if self._client and self._client.want_write() else 0
        # Another thread's failed publish may have closed the socket.
        with contextlib.suppress(OSError, ValueError), _Selector() as selector:
            selector.register(self._wake_in, selectors.EVENT_READ)
            if link:
                selector.register(link, selectors.EVENT_READ | writing)
            if any(key.fileobj is self._wake_in for key, _ in selector.select(0 if _buffered(link) else timeout)):
                self._wake_in.recv(4096)
        with self._lock:
            if self._client:
                self._exchange(self._client)
            calls, self._calls = self._calls, []
        for call in calls:
            try:
                call()
            except Exception:
                log.exception("A message handler failed")

    def close(self) -> None:
        """Leave. A clean disconnect sends no last will, so it is published first."""
        self._closing = True
        self.wake()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()
        with self._lock:
            if self._client:
                if self._will:
                    self.publish(*self._will, retain=True)
                self._client.disconnect()
                self._client = None
            self.state = State.DROPPED
        self._wake_in.close()
        self._wake_out.close()

    def _cork(self, worth_it: bool, closed: bool) -> None:
        link: Any = self._client and self._client.socket()
        if worth_it and link and hasattr(socket, "TCP_CORK"):
            with contextlib.suppress(OSError):
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, closed)

    def _run(self) -> None:
        while not self._closing:
            self.pump(0.25)

    def _connect(self) -> None:
        # A new client for each attempt: paho's own reconnect would send old QoS 1 messages again.
        login = self.login
        client = Client(CallbackAPIVersion.VERSION2, client_id=login.username, reconnect_on_failure=False)
        client.username_pw_set(login.username, login.password)
        client.max_queued_messages_set(self._window or _MOST_QUEUED)
        if self._window:
            client.max_inflight_messages_set(self._window)
        client.connect_timeout = 2
        if self._will:
            client.will_set(*self._will, qos=1, retain=True)
        client.on_socket_open = _no_delay
        client.on_connect = self._connected
        client.on_subscribe = self._subscribed
        client.on_message = self._received
        try:
            if login.certificate is not None:
                client.tls_set_context(pinned_context(login.certificate))
            elif login.tls:
                client.tls_set_context(ssl.create_default_context(cafile=login.ca_file))
            client.connect(login.host, login.port, KEEPALIVE_SECONDS)
        except (OSError, ValueError) as error:  # the latter for what cannot be a host's name
            untrusted = isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError)
            self._retry(State.UNTRUSTED if untrusted else State.UNREACHABLE)
        else:
            self._client, self._requested = client, {}

    def _exchange(self, client: Client) -> None:
        if link := client.socket():
            self._read(client, link)
        if self.state is State.READY and (link := client.socket()):
            self._check_pulse(client, link)
        if client.want_write():
            client.loop_write()
        client.loop_misc()
        if self.refused_topics:
            if link := client.socket():
                link.close()  # with no goodbye, so that the broker sends the last will
            self._client, self._next_attempt = None, math.inf
            self._enter(State.DEAF)
        elif client.socket() is None:
            self._client = None
            self._retry(self.state if self.state is State.REFUSED else State.DROPPED)

    def _read(self, client: Client, link: Any) -> None:
        deadline = time.monotonic() + _MOST_READ_SECONDS
        with _Selector() as selector:
            selector.register(link, selectors.EVENT_READ)
            while client.socket() and (_buffered(link) or selector.select(0)):
                client.loop_read()
                self._heard_at, self._asked_at = time.monotonic(), None
                if self._heard_at > deadline:
                    break

    def _check_pulse(self, client: Client, link: Any) -> None:
        """A keepalive short enough to notice a dead link this soon would have the broker drop a busy computer."""
        now = time.monotonic()
        if self._asked_at is None:
            if now - self._heard_at > _QUIET_SECONDS:
                self._asked_at = now
                client.unsubscribe(self.login.topics.board(self.login.username, "pulse"))  # paho offers no ping
        elif now - self._asked_at > _ANSWER_SECONDS:
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)  # paho finds it closed at its next read

    def _connected(self, client: Client, _data: object, _flags: object, reason: ReasonCode, _more: object) -> None:
        if reason.is_failure:
            self._enter(State.REFUSED)
        elif self._subscriptions:
            self._request(client, list(self._subscriptions))
        else:
            self._enter(State.READY)

    def _request(self, client: Client, topics: list[str]) -> None:
        self._requested[client.subscribe([(topic, 1) for topic in topics])[1]] = topics

    def _subscribed(self, _client: Client, _data: object, key: int, reasons: list[ReasonCode], _more: object) -> None:
        answers = zip(self._requested.pop(key, []), reasons, strict=False)
        self.refused_topics += [topic for topic, reason in answers if reason.is_failure]
        if not self.refused_topics:
            self._enter(State.READY)

    def _received(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        received = Received(message.topic, bytes(message.payload), message.retain)
        self._calls.append(partial(self._on_message, received))

    def _retry(self, state: State) -> None:
        self._next_attempt = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, _RETRY_SECONDS[1])
        self._enter(state)

    def _enter(self, state: State) -> None:
        if state is State.READY:
            self._retry_seconds = _RETRY_SECONDS[0]
        if state is not self.state:
            self._calls.append(partial(self._on_state, state))
            with self._changed:
                self.state = state
                self._changed.notify_all()


def _no_delay(_client: Client, _data: object, link: Any) -> None:
    """Nagle's algorithm would add about 80 ms to each QoS 1 round trip."""
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _buffered(link: object) -> bool:
    """Whether TLS holds decrypted bytes, which `select` cannot see."""
    return isinstance(link, ssl.SSLSocket) and link.pending() > 0
