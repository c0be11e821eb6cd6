"""The dashboard's and the command line's line to the service: commands out; answers, presence and feeds in."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, Literal, NamedTuple

from knobnet_shared import limits
from knobnet_shared.bulk import Bulk
from knobnet_shared.commands.base import Actor, Command, Request, attach, detach
from knobnet_shared.connection import Connection, Received, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.limits import LARGE_BYTES
from knobnet_shared.messages import encode
from knobnet_shared.settings import BrokerSettings


def unreachable() -> KnobnetError:
    return KnobnetError("The inference service is not reachable.", "unreachable")


def unanswered() -> KnobnetError:
    """For a command that was sent."""
    text = "The inference service went away before it answered, so this may or may not have been done."
    return KnobnetError(text, "unanswered")


def request_for(command: Command[Any], actor: Actor | None = None) -> Request:
    return Request(secrets.token_hex(8), type(command).__name__, vars(command), actor)


class Answer(NamedTuple):
    result: dict[str, Any]
    file: bytes


class Control:
    """Callbacks run on the connections' threads.

    `on_service` is told the service's boot each time it becomes reachable, and None when it is lost.
    `on_message` gets what arrives on `subscriptions`, large messages included.
    """

    def __init__(
        self,
        settings: BrokerSettings,
        part: Literal["dashboard", "cli"],
        subscriptions: Sequence[str] = (),
        on_message: Callable[[Received], None] = lambda received: None,
        on_service: Callable[[str | None], None] = lambda boot: None,
    ) -> None:
        login = settings.login(part)
        self.topics = login.topics
        self.online = threading.Event()
        self._part = part
        self._on_message = on_message
        self._on_service = on_service
        self._boot: str | None = None
        self._waiting: dict[str, Future[Answer]] = {}
        own = [self.topics.presence, self.topics.answer(part)]
        self.connection = Connection(login, [*own, *subscriptions], self._received, self._state_changed)
        self.bulk = Bulk(settings, part, self._received)

    def start(self) -> None:
        self.bulk.connection.start()
        self.connection.start()

    def close(self) -> None:
        self.connection.close()
        self.bulk.connection.close()

    def require_subscriptions(self) -> None:
        self.connection.require_subscriptions()
        self.bulk.connection.require_subscriptions()

    def submit(self, request: Request, file: bytes = b"") -> Future[Answer]:
        """The future fails with a KnobnetError; cancel it to give up waiting. Sending a request again is safe."""
        if len(file) > limits.FILE_BYTES:
            raise KnobnetError(f"The file is larger than {limits.FILE_BYTES >> 20} MB.")
        topic = self.topics.request(self._part)
        try:
            payload = attach(encode(request), file)
        except ValueError:
            raise KnobnetError("A number must be finite.") from None
        if waiting := self._waiting.get(request.id):
            return waiting
        future = self._waiting[request.id] = Future[Answer]()
        future.add_done_callback(lambda _: self._waiting.pop(request.id, None))
        large = len(payload) > LARGE_BYTES
        if not self.online.is_set() or not (
            self.bulk.send("service", topic, payload) if large else self.connection.publish(topic, payload, qos=1)
        ):
            self._finish(request.id, unreachable())
        return future

    def call(self, command: Command[Any], actor: Actor | None = None, file: bytes = b"", timeout: float = 60) -> Answer:
        future = self.submit(request_for(command, actor), file)
        try:
            return future.result(timeout)
        except TimeoutError:
            future.cancel()
            raise KnobnetError(f"The inference service did not answer within {timeout:g} seconds.") from None

    def _received(self, received: Received) -> None:
        if received.topic == self.topics.presence:
            presence = json.loads(received.payload or b"{}")
            self._service_is(presence.get("boot") if presence.get("online") else None)
        elif received.topic == self.topics.answer(self._part):
            document, file = detach(received.payload)
            answer = json.loads(document)
            self._finish(
                answer["id"],
                Answer(answer["result"], file) if answer["ok"] else KnobnetError(answer["error"], answer["kind"]),
            )
        else:
            self._on_message(received)

    def _state_changed(self, state: State) -> None:
        if state is not State.READY:
            self._service_is(None)

    def _service_is(self, boot: str | None) -> None:
        if boot == self._boot:
            return
        self._boot = boot
        self.online.clear()
        for request in list(self._waiting):
            self._finish(request, unanswered())
        if boot is not None:
            self.online.set()
        self._on_service(boot)

    def _finish(self, request: str, outcome: Answer | KnobnetError) -> None:
        future = self._waiting.pop(request, None)
        if future is None or not future.set_running_or_notify_cancel():
            return
        if isinstance(outcome, KnobnetError):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
