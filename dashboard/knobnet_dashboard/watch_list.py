"""The feeds that the dashboard wants of the service, and what the service has yet to be told of them."""

import asyncio
from collections.abc import Iterable

from knobnet_shared.commands.classroom import Watch


class WatchList:
    def __init__(self, always: Iterable[str]) -> None:
        self.changed = asyncio.Event()
        self._always = frozenset(always)
        self._feeds = set(self._always)
        self._untold: set[str] | None = None  # None: the whole list

    def add(self, feed: str) -> None:
        """Also for one that is on the list: the service then sends its whole view again."""
        self._feeds.add(feed)
        self._note(feed)

    def drop(self, feed: str) -> None:
        if feed not in self._always:
            self._feeds.discard(feed)
            self._note(feed)

    def start_over(self) -> None:
        self._untold = None
        self.changed.set()

    def take_changes(self) -> Watch:
        untold, self._untold = self._untold, set()
        self.changed.clear()
        if untold is None:
            return Watch(tuple(self._feeds))
        return Watch(tuple(untold & self._feeds), tuple(untold - self._feeds))

    def _note(self, feed: str) -> None:
        if self._untold is not None:
            self._untold.add(feed)
        self.changed.set()
