"""One watched feed: what its readers have been sent, and when they may be sent more."""

import math
from typing import Any

from pydantic_core import to_json

from knobnet_service.runtime import Revision, Source
from knobnet_service.runtime.parsing import adapter
from knobnet_service.service.patches import patch_between
from knobnet_shared.batches import Update
from knobnet_shared.rates import TokenBucket

UNSENT = object()
_BURST_SECONDS = 2  # of a feed's bytes may go at once, so that a single turn is never held back


class Publication:
    """A `thrifty` one keeps to its source's bytes a second."""

    def __init__(self, name: str, source: Source[Any, Any], ids: list[str], thrifty: bool) -> None:
        self.name, self.source, self.ids = name, source, ids
        self.state: object = UNSENT  # of the view that was built last
        self.due = -math.inf
        self.building = False
        self.owed_whole = True  # it has a reader who has no view to patch
        self._view: Any = None
        self._version = 0
        self._writer = adapter(source.feed.view).serializer
        self._thrifty = thrifty
        self._allowance: TokenBucket | None = None

    def set_allowance(self, subject: object) -> None:
        """Before a view of it is built."""
        given = self.source.bytes_per_second
        if self._thrifty and given:
            rate = given(subject) if callable(given) else given
            self._allowance = self._allowance or TokenBucket(rate, 0)
            self._allowance.per_second, self._allowance.burst = rate, _BURST_SECONDS * rate

    def send_whole(self, due: float = -math.inf) -> None:
        self.state, self.due, self.owed_whole = UNSENT, due, True

    def update(self, view: object, versions: Revision, now: float) -> Update | None:
        """None if the readers have this view."""
        if not self.source.patched:
            return self._numbered(b"", self._writer.to_json(view, warnings=False), versions)
        old, new = self._view, self._writer.to_python(view, mode="json", warnings=False)
        if new == old and not self.owed_whole:
            return None
        patch = b"" if old is None else to_json(patch_between(old, new) if new != old else {}, inf_nan_mode="null")
        whole = to_json(new, inf_nan_mode="null") if self.owed_whole else b""
        if self._allowance and (left := self._allowance.spend(now, len(patch))) < 0:
            self.due = max(self.due, now - left / self._allowance.per_second)
        self._view = new
        return self._numbered(patch, whole, versions)

    def _numbered(self, patch: bytes, whole: bytes, versions: Revision) -> Update:
        versions.bump()
        base, self._version, self.owed_whole = self._version, versions.number, False
        return Update(self.name, self._version, base, patch, whole)
