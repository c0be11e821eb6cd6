"""Decides when each knob's events are sent."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from knobnet_shared import limits

GAP_SECONDS = 1 / (limits.KNOB_EVENTS_PER_SECOND - 1)  # just under the limit, since sending takes an uneven time
REST_SECONDS = 0.15


class KnobEvent(NamedTuple):
    fields: dict[str, float]
    qos: int


@dataclass
class Pacer:
    """One knob. The start of a turn goes at once and the rest is merged, all at QoS 0; where it stops goes at QoS 1."""

    position: float | None = None
    delta: int = 0
    _sent: float | None = None
    _free_at: float = -math.inf
    _rest_at: float = math.inf

    def take(self, now: float, *, hurry: bool = False) -> KnobEvent | None:
        """What is due. `hurry` sends a waiting turn now, and delays the next event by as much."""
        if now < self._free_at and not hurry:
            return None
        if self.delta:
            clicks = min(max(self.delta, -limits.DELTA), limits.DELTA)
            self.delta -= clicks
            event = KnobEvent({"delta": clicks}, qos=1)
        elif self.position is None:
            return None
        elif self.position != self._sent:
            self._sent, self._rest_at = self.position, now + REST_SECONDS
            event = KnobEvent({"position": self.position}, qos=0)
        elif now >= self._rest_at:
            self._rest_at = math.inf
            event = KnobEvent({"position": self.position}, qos=1)
        else:
            return None
        self._free_at = max(now, self._free_at) + GAP_SECONDS
        return event

    def restate(self, now: float) -> KnobEvent | None:
        """Drop what is waiting, and say only where a pot stands."""
        self.delta, self._sent, self._rest_at = 0, self.position, math.inf
        if self.position is None:
            return None
        self._free_at = now + GAP_SECONDS
        return KnobEvent({"position": self.position}, qos=1)
