"""A browser's on-screen board. It sends the same messages as a wired one."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

from knobnet_shared import limits
from knobnet_shared.messages import KnobEvent, KnobKind, Status, encode

MOST_WAITING_EVENTS = 256
GAP_SECONDS = 1 / limits.KNOB_EVENTS_PER_SECOND
MOST_WAIT_SECONDS = 0.053  # in a crowd, a turn that closely follows another waits this long for more to merge with
EVENTS = ("knob", "button", "cursor")
QUESTIONS = ("tune", "predict")
_KNOBS: tuple[KnobKind, ...] = ("encoder",) * 3  # the weight, the bias, and whatever is under the cursor
_KNOB_EVENT = TypeAdapter(KnobEvent)


class Seat:
    """Events leave in the order they came. Turns of one knob that come too fast are merged, so none is lost.

    The boot outlives the sockets, so a reload finds the cursor where it was.
    """

    def __init__(self, publish: Callable[[str, bytes], None], crowded: Callable[[], bool]) -> None:
        self.lcd: bytes | None = None
        self._publish = publish
        self._crowded = crowded
        self._boot = secrets.token_hex(4)
        self._seq = 0
        self._waiting: deque[tuple[str, dict[str, Any]]] = deque()
        self._due: dict[int, float] = {}
        self._holders: dict[int, object] = {}  # per knob, the socket whose hand is on it
        self._timer: asyncio.TimerHandle | None = None

    def announce(self) -> None:
        self._enqueue("status", vars(Status(True, self._boot, _KNOBS, layout="screen")))

    def let_go(self, sender: object) -> None:
        """A socket that has closed cannot say that its hand has gone."""
        for knob in [knob for knob, holder in self._holders.items() if holder is sender]:
            del self._holders[knob]
            self._enqueue("knob", {"knob": knob, "delta": 0, "held": False})

    def leave(self) -> None:
        self._enqueue("status", vars(Status(False, self._boot)))

    def send(self, leaf: str, payload: dict[str, Any], sender: object = None) -> None:
        """A ValueError says that no page of ours sent this. The service judges all but the knobs' events."""
        if leaf not in EVENTS + QUESTIONS or len(self._waiting) >= MOST_WAITING_EVENTS:
            raise ValueError("not a board's event, or too many of them")
        document = encode({**payload, "boot": self._boot, "seq": 0})
        if leaf == "knob":
            turn = _KNOB_EVENT.validate_json(document)
            if turn.knob >= len(_KNOBS) or turn.delta is None:
                raise ValueError("no such knob")
            if turn.held:
                self._holders[turn.knob] = sender
            elif turn.held is False:
                self._holders.pop(turn.knob, None)
            payload = {"knob": turn.knob, "delta": turn.delta, "held": turn.held}
            if self._merge(payload):
                return
        self._enqueue(leaf, payload)

    def _merge(self, turn: dict[str, Any]) -> bool:
        leaf, last = self._waiting[-1] if self._waiting else ("", {})
        if leaf != "knob" or (last["knob"], last["held"]) != (turn["knob"], turn["held"]):
            return False
        if abs(last["delta"] + turn["delta"]) > limits.DELTA:
            return False
        last["delta"] += turn["delta"]
        return True

    def _enqueue(self, leaf: str, payload: dict[str, Any]) -> None:
        self._waiting.append((leaf, payload))
        if self._timer is None:
            self._flush()

    def _flush(self) -> None:
        self._timer = None
        while self._waiting:
            leaf, payload = self._waiting[0]
            if leaf == "knob":
                now = time.monotonic()
                if (early := self._due.get(payload["knob"], 0) - now) > 0:
                    self._due[payload["knob"]] = now
                    self._timer = asyncio.get_running_loop().call_later(min(early, MOST_WAIT_SECONDS), self._flush)
                    return
                self._due[payload["knob"]] = now + (2 * MOST_WAIT_SECONDS if self._crowded() else GAP_SECONDS)
            self._waiting.popleft()
            if leaf in EVENTS:
                self._seq += 1
                payload = {**payload, "boot": self._boot, "seq": self._seq}
            self._publish(leaf, encode(payload))
