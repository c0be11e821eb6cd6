"""Photos that pages ask about again whenever the weights change. They wait in memory, so each travels only once."""

from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.feature import Caller, Feature
from knobnet_shared.commands import Actor
from knobnet_shared.errors import KnobnetError

KEPT_SECONDS = 60.0  # after the last question about one
MOST_KEPT = 200
MOST_KEPT_BYTES = 200_000  # of each. A page makes its photos far smaller
_LONGEST_NAME = 40


class Photos(Feature):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._kept: dict[tuple[Actor | None, str], tuple[bytes, float]] = {}  # the least recently used first

    def of(self, caller: Caller, name: str | None) -> bytes:
        """The attached file, or else the one that this caller has sent under this name. Empty if there is neither."""
        if name is None:
            return caller.file
        key = caller.actor, name[:_LONGEST_NAME]
        earlier, _ = self._kept.pop(key, (b"", 0))
        if not (photo := caller.file or earlier):
            raise KnobnetError("The service no longer has that photo. Send it again.", "no photo")
        if len(photo) <= MOST_KEPT_BYTES:
            self._kept[key] = photo, self._clock.now + KEPT_SECONDS
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return photo

    def tick(self) -> None:
        self._kept = {key: kept for key, kept in self._kept.items() if kept[1] > self._clock.now}
