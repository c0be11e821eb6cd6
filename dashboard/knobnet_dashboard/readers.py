"""Which sockets read which feeds. One that has the view before gets a patch; any other, a whole view."""

from collections.abc import Callable
from dataclasses import dataclass, field

from knobnet_dashboard.outbox import Outbox
from knobnet_shared.batches import Update


@dataclass
class _Feed:
    known_as: str  # to the pages
    version: int = 0
    in_step: set[Outbox] = field(default_factory=set)
    waiting: set[Outbox] = field(default_factory=set)


class Readers:
    """`watch` asks the service for a feed's whole view, and all that follows. No view is kept here."""

    def __init__(self, watch: Callable[[str], None], unwatch: Callable[[str], None]) -> None:
        self._watch, self._unwatch = watch, unwatch
        self._feeds: dict[str, _Feed] = {}

    def add(self, name: str, known_as: str, reader: Outbox) -> None:
        feed = self._feeds.setdefault(name, _Feed(known_as))
        feed.in_step.discard(reader)
        feed.waiting.add(reader)
        self._watch(name)

    def remove(self, name: str, reader: Outbox) -> None:
        if feed := self._feeds.get(name):
            feed.in_step.discard(reader)
            feed.waiting.discard(reader)
            if not feed.in_step and not feed.waiting:
                del self._feeds[name]
                self._unwatch(name)

    def forget_versions(self) -> None:
        """A new service numbers them anew."""
        for feed in self._feeds.values():
            feed.version = -1

    def deliver(self, update: Update) -> None:
        feed = self._feeds.get(update.feed)
        if feed is None or update.version <= feed.version:  # large ones take another connection, and can be overtaken
            return
        follows = update.patch and update.base == feed.version
        feed.version, behind = update.version, feed.in_step
        if follows:
            patch = f'{{"feed":"{feed.known_as}","patch":{update.patch.decode()}}}'
            behind = {each for each in feed.in_step if update.patch != b"{}" and not each.patch(feed.known_as, patch)}
        if behind:
            feed.in_step, feed.waiting = feed.in_step - behind, feed.waiting | behind
        if update.whole:
            view = whole_view(feed.known_as, update.whole)
            for reader in feed.waiting:
                reader.show(feed.known_as, view)
            feed.in_step, feed.waiting = feed.in_step | feed.waiting, set()
        elif behind or not follows:
            self._watch(update.feed)


def whole_view(feed: str, view: bytes) -> str:
    return f'{{"feed":"{feed}","view":{view.decode()}}}'
