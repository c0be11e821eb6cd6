"""Notices a second board with this one's id, as a cloned SD card makes. The two throw each other off the broker."""

from knobnet_shared.connection import State

BACK_OFF_SECONDS = 2.0
BRIEF_SECONDS = BACK_OFF_SECONDS + 1
_EVICTIONS = 3


class TwinWatch:
    """Counts the connections in a row that the broker accepted and then closed within seconds."""

    def __init__(self) -> None:
        self._ready_at: float | None = None
        self._evictions = 0

    def note(self, state: State, now: float) -> None:
        if state is State.READY:
            self._ready_at = now
            return
        brief = state is State.DROPPED and self._ready_at is not None and now - self._ready_at < BRIEF_SECONDS
        self._evictions = self._evictions + 1 if brief else 0
        self._ready_at = None

    @property
    def evicted(self) -> bool:
        """Whether a twin has the connection now."""
        return self._evictions >= _EVICTIONS and self._ready_at is None
