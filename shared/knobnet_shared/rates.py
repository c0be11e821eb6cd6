"""Rate limits, for one caller or for each of many."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

_MOST_CALLERS = 10_000


@dataclass
class TokenBucket:
    """Holds up to `burst` tokens, and starts full. It can be overdrawn."""

    per_second: float
    burst: float
    _missing: float = 0.0
    _at: float = 0.0

    def tokens(self, now: float) -> float:
        return self.burst - max(0.0, self._missing - (now - self._at) * self.per_second)

    def spend(self, now: float, cost: float) -> float:
        """Gives what is left."""
        left = self.tokens(now) - cost
        self._missing, self._at = self.burst - left, now
        return left


class RateLimit:
    """A token bucket per key: `burst` at once, refilled at `per_second`. Idle keys are forgotten."""

    def __init__(self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._burst = burst
        self._clock = clock
        self._buckets: dict[Hashable, TokenBucket] = {}

    def wait(self, key: Hashable) -> float:
        """Seconds until `key` may act again; 0 if it may now."""
        tokens = self._buckets[key].tokens(self._clock()) if key in self._buckets else self._burst
        return max(0.0, (1 - tokens) / self._per_second)

    def spend(self, key: Hashable, cost: float = 1) -> None:
        bucket = self._buckets[key] = self._buckets.pop(key, TokenBucket(self._per_second, self._burst))
        now = self._clock()
        bucket.spend(now, cost)
        while self._buckets:
            idlest = next(iter(self._buckets))
            if len(self._buckets) <= _MOST_CALLERS and self._buckets[idlest].tokens(now) < self._burst:
                break
            del self._buckets[idlest]  # a full bucket is as good as none

    def allow(self, key: Hashable) -> bool:
        if self.wait(key):
            return False
        self.spend(key)
        return True
