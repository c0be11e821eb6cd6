"""Decides when the live inputs are sent, and for how long the outputs that answer them are believed."""

import math
from collections.abc import Mapping
from typing import Any

from knobnet_edge.pacing import GAP_SECONDS

REPEAT_SECONDS = 1.0  # the same inputs go again, which makes up for a lost message and shows that the service is there
SILENCE_SECONDS = 3.0  # without an answer; then the outputs rest


class LiveLink:
    def __init__(self) -> None:
        self.values: list[float] | None = None  # None on a board that feeds nothing
        self.problem: str | None = None  # why the service has no outputs
        self._seq = self._answered = self._newest_since = 0
        self._sent: list[float] | None = None
        self._sent_at = self._heard_at = -math.inf
        self._outputs: list[float] = []

    @property
    def is_answered(self) -> bool:
        """Whether the outputs, or the problem, are those of `values`."""
        return self._sent == self.values and self._answered >= self._newest_since

    def take(self, now: float) -> dict[str, object] | None:
        """The fields of the message that is due."""
        is_new = self.values != self._sent
        if self.values is None or now < self._sent_at + (GAP_SECONDS if is_new else REPEAT_SECONDS):
            return None
        self._seq += 1
        self._sent, self._sent_at = self.values, now
        if is_new:
            self._newest_since = self._seq
        return {"seq": self._seq, "values": self.values}

    def restate(self) -> None:
        self._sent, self._sent_at = None, -math.inf

    def receive(self, message: Mapping[str, Any], now: float) -> None:
        """Outputs that are not all finite numbers drive nothing."""
        seq, values = message["seq"], message["values"]
        if self._answered <= seq <= self._seq:
            are_numbers = all(type(value) in (int, float) and math.isfinite(value) for value in values)
            self._answered, self._heard_at = seq, now
            self._outputs, self.problem = values if are_numbers else [], message.get("error")

    def lose(self) -> None:
        """The link or the service has gone."""
        self._outputs, self.problem = [], None
        self.restate()

    def outputs(self, now: float) -> list[float]:
        """Empty while there are none to go by."""
        return self._outputs if self.values and now - self._heard_at < SILENCE_SECONDS else []
