"""Notices a board that sends far more than hands, or a script that waits for its answers, ever could."""

from knobnet_shared import limits
from knobnet_shared.rates import TokenBucket

MESSAGES_PER_SECOND = 400
BURST = 2500
CUT_OFF_SECONDS = 30
REFUSALS_PER_SECOND = 10  # while it is cut off. A shared broker goes on delivering its messages
_BYTES_PER_MESSAGE = 2048  # a long message counts as several
_FIRST_IN_BATCH = 0.12


class FloodGuard:
    """A message that does not wait for the answer to the one before it costs the most."""

    def __init__(self) -> None:
        self.cut_off_until: float | None = None
        self._bucket = TokenBucket(MESSAGES_PER_SECOND, BURST)
        self._refusals = TokenBucket(REFUSALS_PER_SECOND, REFUSALS_PER_SECOND)
        self._batch = -1

    def admit(self, now: float, batch: int, size: int, knobs: int) -> bool:
        self._bucket.per_second = max(MESSAGES_PER_SECOND, 1.2 * limits.KNOB_EVENTS_PER_SECOND * knobs)
        cost = (1 if batch == self._batch else _FIRST_IN_BATCH) + size // _BYTES_PER_MESSAGE
        self._batch = batch
        if self._bucket.spend(now, cost) < 0:
            self.cut_off_until = now + CUT_OFF_SECONDS
        return self.cut_off_until is None

    def ignores(self, now: float, payload: bytes) -> bool:
        """Whether a message gets not even a refusal. This is cheap, since the broker may have thousands more."""
        if self.cut_off_until is None:
            return False
        if b'"id"' not in payload or self._refusals.tokens(now) < 1:
            return True
        self._refusals.spend(now, 1)
        return False
