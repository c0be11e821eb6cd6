"""Slow scoring's share of the processor, and whose turn it is."""

from dataclasses import dataclass, field

from knobnet_service.rooms.run import Run
from knobnet_service.runtime import Lane

SHARE = 0.5  # of one core, while several rooms need it
TURN_SECONDS = 0.02  # a job takes rooms until it has about this much to do
LONG_SECONDS = 0.1  # rooms whose pass takes longer have a line of their own, so that they hold up no others
_SAVED_SECONDS = 0.1  # of unused time, at most


@dataclass
class Line:
    """Runs are scored in the order in which they came, in one job at a time, with a rest after each."""

    lane: Lane
    waiting: dict[Run, None] = field(default_factory=dict)
    busy: bool = False
    rests_until: float = 0.0
    has_failed: bool = False  # its last job
    retry_at: float = 0.0

    def in_use(self, now: float) -> bool:
        return self.busy or bool(self.waiting) or now < self.rests_until

    def charge(self, began: float, seconds: float, share: float) -> None:
        """Rest for so long that a job of that many processor seconds stays within the share."""
        self.rests_until = max(self.rests_until, began - _SAVED_SECONDS) + seconds / share
