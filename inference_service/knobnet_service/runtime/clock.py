"""The service's two times. Tests inject their own."""

import time


class Clock:
    def now(self) -> float:
        """Monotonic seconds: all durations and deadlines come from here."""
        return time.monotonic()

    def date(self) -> float:
        """Unix time, which may jump. It only labels things."""
        return time.time()
