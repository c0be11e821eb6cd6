"""Building's share of the service's time, so that a class that keeps pressing + leaves the knobs quick."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from knobnet_service.runtime import Clock
from knobnet_shared.rates import TokenBucket

SHARE = 0.4
_SAVED_SECONDS = 0.5  # of unused time, so that a few changes at once never rest
_MOST_CHARGED_SECONDS = 0.1  # a longer one has waited for the disk or a thread, and needs no rest for that


class BuildingShare:
    """One piece of work at a time, in the order in which they came."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._line, self._rested = asyncio.Lock(), asyncio.Event()
        self._seconds = TokenBucket(SHARE, _SAVED_SECONDS)

    def tick(self) -> None:
        if self._seconds.tokens(self._clock.now) > 0:
            self._rested.set()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._line:
            if self._seconds.tokens(self._clock.now) <= 0:
                self._rested.clear()
                await self._rested.wait()
            began = self._clock.stopwatch()
            try:
                yield
            finally:
                self._seconds.spend(self._clock.now, min(self._clock.stopwatch() - began, _MOST_CHARGED_SECONDS))
