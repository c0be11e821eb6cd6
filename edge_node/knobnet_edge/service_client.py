"""A board's MQTT client: it announces the board and sends its events, and receives LCD text, outputs and replies."""

import json
import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from knobnet_edge.live_link import LiveLink
from knobnet_edge.pacing import KnobEvent, Pacer
from knobnet_edge.twins import BACK_OFF_SECONDS, TwinWatch
from knobnet_shared import limits
from knobnet_shared.connection import Connection, Received, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonName, KnobKind, Lcd, Param, Presence, Press, Status, encode
from knobnet_shared.settings import Login

ANSWER_SECONDS = 15.0
_CLOSE_SECONDS = 2.0
_PRESENCE_SECONDS = 1.0  # the service's presence arrives a moment after the login


class ServiceClient:
    """Safe from any thread. What is turned or pressed while the service is out of reach is dropped, not kept."""

    def __init__(self, login: Login, status: Status, on_change: Callable[[], None]) -> None:
        self.boot = secrets.token_hex(4)
        self.lcd: Lcd | None = None  # the newest, while the service is in reach
        self._status = replace(status, boot=self.boot)
        self._on_change = on_change
        self._topics, self._id = login.topics, login.username
        self._pacers = [Pacer() for _ in status.knobs]
        self._live = LiveLink()
        self._seq = 0
        self._announced_at_seq = 0
        self._state = State.CONNECTING
        self._state_since = time.monotonic()
        self._service_boot: str | None = None
        self._twins = TwinWatch()
        self._replies: dict[str, dict[str, Any] | None] = {}
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self.connection = Connection(
            login,
            [self._topic("lcd"), self._topic("reply"), self._topic("outputs"), self._topics.presence],
            self._received,
            self._state_changed,
            will=(self._topic("status"), encode(Presence(online=False, boot=self.boot))),
        )

    def close(self) -> None:
        with self._changed:  # give the last turn a moment to arrive
            self.flush(hurry=True)
            self._changed.wait_for(lambda: self.lcd is None or self._is_answered(self.lcd), _CLOSE_SECONDS)
        self._closing.set()
        self.connection.close()

    @property
    def trouble(self) -> tuple[str, str] | None:
        """Why the service's text cannot be shown, as two lines for the LCD."""
        if self._twins.evicted:
            return "Two boards have", "my id: re-pair"
        is_early = time.monotonic() - self._state_since < _PRESENCE_SECONDS
        if self._state is State.READY and (self._service_boot is not None or is_early):
            return None if self.lcd else ("Connected", "One moment...")
        untrusted = "Not my host at" if self.connection.login.certificate else "Bad certificate"
        return {
            State.READY: ("No service", "Waiting for it"),
            State.CONNECTING: ("Connecting to", self.connection.login.host),
            State.REFUSED: ("Wrong password", "Pair again"),
            State.UNTRUSTED: (untrusted, self.connection.login.host),
            State.DEAF: ("The broker bars", "my topics"),
        }.get(self._state, ("No broker at", self.connection.login.host))

    @property
    def outputs(self) -> list[float]:
        """The network's newest answer to the live inputs; empty while there is none to go by."""
        with self._changed:
            return self._live.outputs(time.monotonic())

    @property
    def outputs_problem(self) -> str | None:
        return self._live.problem

    def feed(self, values: Sequence[float]) -> None:
        """The live inputs are now these. With none, they cannot be read."""
        with self._changed:
            self._live.values = list(values)
            self._send_inputs()

    def wait_for_outputs(self) -> list[float]:
        """Those that answer the newest inputs."""
        with self._changed:
            self._wait_for(lambda: self._live.is_answered and bool(self.outputs or self._live.problem))
            if self._live.problem:
                raise KnobnetError(self._live.problem)
            return list(self.outputs)

    def turn(self, knob: int, position: float) -> None:
        if not 0 <= position <= 1:
            raise KnobnetError(f"A knob's position is from 0 to 1, not {position}.")
        with self._changed:
            pacer = self._pacer(knob, "pot")
            pacer.position = float(position)
            self._send_knob(knob, pacer.take(time.monotonic()))

    def nudge(self, knob: int, delta: int) -> None:
        with self._changed:
            pacer = self._pacer(knob, "encoder")
            pacer.delta += int(delta)
            self._send_knob(knob, pacer.take(time.monotonic()))

    def press(self, button: ButtonName, press: Press = "short") -> None:
        with self._changed:
            self.flush(hurry=True)  # a waiting turn must arrive before the press moves the cursor
            self._send_event("button", {"button": button, "press": press}, qos=1)

    def place(self, positions: Mapping[int, float | None]) -> None:
        with self._changed:
            self.flush(hurry=True)
            for knob, position in positions.items():
                self._pacers[knob].position = position
            self._announce()

    def flush(self, *, hurry: bool = False) -> None:
        """Send what is due."""
        now = time.monotonic()
        with self._changed:
            for knob, pacer in enumerate(self._pacers):
                self._send_knob(knob, pacer.take(now, hurry=hurry))
            self._send_inputs()

    def wait(self) -> Lcd:
        """The LCD message that answers all that was sent so far."""
        with self._changed:
            self.flush(hurry=True)
            self._wait_for(lambda: self.lcd is not None and self._is_answered(self.lcd))
            assert self.lcd is not None
            return self.lcd

    def request(self, leaf: str, content: Mapping[str, object]) -> dict[str, Any]:
        """Send a `tune` or `predict`, and return its reply."""
        key = secrets.token_hex(6)
        try:
            payload = encode({"id": key, **content})
        except ValueError:
            raise KnobnetError("Every number must be finite.") from None
        if len(payload) > limits.MESSAGE_BYTES:
            raise KnobnetError(f"A message has at most {limits.MESSAGE_BYTES // 1024} kB. Send fewer inputs at once.")
        with self._changed:
            self.wait()
            self._replies[key] = None
            try:
                self.connection.publish(self._topic(leaf), payload, qos=1)
                self._wait_for(lambda: self._replies[key] is not None)
            finally:
                reply = self._replies.pop(key) or {}
        if not reply.get("ok"):
            raise KnobnetError(str(reply.get("error")))
        return reply

    def _is_answered(self, lcd: Lcd) -> bool:
        return self._seq == self._announced_at_seq or (lcd.seq or 0) >= self._seq

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        self._changed.wait_for(lambda: condition() or self._state in (State.REFUSED, State.DEAF), ANSWER_SECONDS)
        if condition():
            return
        self.connection.require_subscriptions()
        if self._twins.evicted:
            raise KnobnetError(f"Another board is using the id {self._id}. Give each its own.")
        if self._state is State.READY:
            raise KnobnetError("The service does not answer. Is `knobnet up` running?", "unreachable")
        login = self.connection.login
        raise KnobnetError(f"The broker at {login.host}:{login.port} {self._state.value}.", "unreachable")

    def _pacer(self, knob: int, kind: KnobKind) -> Pacer:
        if knob not in range(len(self._pacers)) or self._status.knobs[knob] != kind:
            raise KnobnetError(f"This board's knob {knob} is no {kind}. It has: {', '.join(self._status.knobs)}.")
        return self._pacers[knob]

    def _topic(self, leaf: str) -> str:
        return self._topics.board(self._id, leaf)

    def _send_knob(self, knob: int, event: KnobEvent | None) -> None:
        if event:
            self._send_event("knob", {"knob": knob, **event.fields}, event.qos)

    def _send_event(self, leaf: str, content: Mapping[str, object], qos: int) -> None:
        if self._service_boot is not None:
            self._seq += 1
            self.connection.publish(self._topic(leaf), encode({"boot": self.boot, "seq": self._seq, **content}), qos)

    def _send_inputs(self) -> None:
        if self._service_boot is not None and (fields := self._live.take(time.monotonic())):
            self.connection.publish(self._topic("inputs"), encode({"boot": self.boot, **fields}))

    def _announce(self) -> None:
        self.connection.publish(self._topic("status"), encode(self._status), qos=1, retain=True)
        self._announced_at_seq = self._seq
        for knob, pacer in enumerate(self._pacers):
            self._send_knob(knob, pacer.restate(time.monotonic()))
        self._live.restate()

    def _state_changed(self, state: State) -> None:
        with self._changed:
            self._state_since, self._state = time.monotonic(), state
            if state is not State.READY:  # the retained presence may come before the subscription is confirmed
                self._presence_changed(None)
            self._twins.note(state, time.monotonic())
            if state is State.READY:
                self._announce()
            self._changed.notify_all()
        self._on_change()
        if self._twins.evicted:  # or the two would evict each other twenty times a second
            self._closing.wait(BACK_OFF_SECONDS)

    def _received(self, received: Received) -> None:
        message = json.loads(received.payload or "{}")
        with self._changed:
            if received.topic == self._topics.presence:
                self._presence_changed(str(message.get("boot", "")) if message.get("online") else None)
            elif received.topic == self._topic("lcd"):
                self.lcd = _read_lcd(message)
            elif received.topic == self._topic("outputs"):
                if self._service_boot is not None:
                    self._live.receive(message, time.monotonic())
            elif message.get("id") in self._replies:
                self._replies[message["id"]] = message
            self._changed.notify_all()
        self._on_change()

    def _presence_changed(self, boot: str | None) -> None:
        if boot != self._service_boot:
            self._service_boot, self.lcd = boot, None
            self._live.lose()
            if boot is not None:
                self._announce()


def _read_lcd(message: dict[str, Any]) -> Lcd:
    """Fields that a newer service adds are ignored."""
    known = {field.name: message[field.name] for field in fields(Lcd) if field.name in message}
    for name in ("param", "partner"):
        if param := known.get(name):
            known[name] = Param(param["layer"], param["kind"], tuple(param["index"]))
    known["grid"] = tuple(known["grid"])
    return Lcd(**known)
