"""What one socket has yet to be sent. It all goes in one message, a line each, and nobody waits for a slow reader."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable

_MOST_REPLIES = 64
_MOST_UNSENT = 64 * 1024  # characters of one feed's patches


class Outbox:
    """Views wait until `gathering` seconds after the last message, unless something else takes them along."""

    def __init__(self, gathering: Callable[[], float] = lambda: 0) -> None:
        self._gathering = gathering
        self._newest: dict[str, str] = {}
        self._replies: deque[str] = deque(maxlen=_MOST_REPLIES)
        self._views: dict[str, str] = {}
        self._sent_at = 0.0
        self._wake = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._closing = False

    def put(self, key: str, text: str) -> None:
        """Replace whatever still waits under `key`."""
        self._newest[key] = text
        self._wake.set()

    def forget(self, key: str) -> None:
        self._newest.pop(key, None)
        self._views.pop(key, None)

    def reply(self, text: str) -> None:
        self._replies.append(text)
        self._wake.set()

    def show(self, feed: str, view: str) -> None:
        self._views[feed] = view
        if self._timer is None and not self._wake.is_set():
            if (early := self._sent_at + self._gathering() - time.monotonic()) > 0:
                self._timer = asyncio.get_running_loop().call_later(early, self._wake.set)
            else:
                self._wake.set()

    def patch(self, feed: str, patch: str) -> bool:
        """False if the reader is too far behind, and needs a whole view."""
        unsent = self._views.get(feed)
        if unsent and len(unsent) > _MOST_UNSENT:
            return False
        self.show(feed, f"{unsent}\n{patch}" if unsent else patch)
        return True

    def close(self, last: str) -> None:
        """Drop all that waits; `drain` sends `last` and returns."""
        self._take()
        self._closing = True
        self.reply(last)

    async def drain(self, send: Callable[[str], Awaitable[None]]) -> None:
        while self._replies or not self._closing:
            await self._wake.wait()
            self._wake.clear()
            if lines := self._take():
                self._sent_at = time.monotonic()
                await send("\n".join(lines))

    def _take(self) -> list[str]:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        lines = [*self._newest.values(), *self._replies, *self._views.values()]
        self._newest.clear()
        self._replies.clear()
        self._views.clear()
        return lines
