"""One memory budget for the scorers of all rooms."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakKeyDictionary

from knobnet_service.network.scorer import Scorer

BUDGET_BYTES = 256_000_000


class ScorerCache:
    """Keeps a scorer for each owner, and drops those that were used least recently. Any thread may use it."""

    def __init__(self, budget: int = BUDGET_BYTES) -> None:
        self.budget = budget
        self._scorers: WeakKeyDictionary[object, Scorer] = WeakKeyDictionary()  # the least recently used first
        self._lock = Lock()

    @property
    def kept_bytes(self) -> int:
        with self._lock:
            return self._total()

    def get(self, owner: object, make: Callable[[], Scorer]) -> Scorer:
        """A new scorer takes its memory at its first pass, so the others have made room by then."""
        with self._lock:
            if scorer := self._scorers.pop(owner, None):
                self._scorers[owner] = scorer
                return scorer
        scorer = make()
        with self._lock:
            excess = self._total() + scorer.kept_bytes - self.budget
            for other, kept in list(self._scorers.items()):
                if excess <= 0:
                    break
                del self._scorers[other]
                excess -= kept.kept_bytes
            self._scorers[owner] = scorer
        return scorer

    def drop(self, owner: object) -> None:
        with self._lock:
            self._scorers.pop(owner, None)

    def _total(self) -> int:
        return sum(scorer.kept_bytes for scorer in self._scorers.values())
