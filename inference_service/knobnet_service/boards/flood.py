"""Notices a board that sends far more than hands, or a script that waits for its answers, ever could."""

from knobnet_shared import limits
from knobnet_shared.rates import TokenBucket

MESSAGES_PER_SECOND = 400
BURST = 2500
CUT_OFF_SECONDS = 30
_BYTES_PER_MESSAGE = 2048  # a long message counts as several
_FIRST_IN_TURN = 0.12


class FloodGuard:
    """A message that does not wait for the answer to the one before it costs the most."""

    def __init__(self) -> None:
        self.cut_off_until: float | None = None
        self._bucket = TokenBucket(MESSAGES_PER_SECOND, BURST)
        self._turn = -1

    def admit(self, now: float, turn: int, size: int, knobs: int) -> bool:
        """`turn` counts the service's batches."""
        self._bucket.per_second = max(MESSAGES_PER_SECOND, 1.2 * limits.KNOB_EVENTS_PER_SECOND * knobs)
        cost = (1 if turn == self._turn else _FIRST_IN_TURN) + size // _BYTES_PER_MESSAGE
        self._turn = turn
        if self._bucket.spend(now, cost) < 0:
            self.cut_off_until = now + CUT_OFF_SECONDS
        return self.cut_off_until is None
