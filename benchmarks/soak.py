"""Twenty minutes of a full hall (see benchmarks/hall): `python -m benchmarks.soak`. `make bench` leaves it out.

All boards and viewers leave and come back every 15 seconds. Memory is compared between the ends of the second minute
and of the last. Those knobs never rest, so their moves are few: benchmarks/history.py gives the bytes per move.
"""

import time

from benchmarks.hall.load import HALL, SECONDS, VIEWERS
from benchmarks.hall.venue import venue
from benchmarks.report import Row, show

MINUTES = 20
_WARM_MINUTES = 2
_FLAT = 1.1


def soak() -> list[Row]:
    with venue(HALL) as hall:

        def play_until(minute: float) -> tuple[dict[str, tuple[float, float]], int]:
            while time.monotonic() < began + 60 * minute:
                knobs, _ = (future.result() for future in hall.play(SECONDS))
                assert knobs.resting_applied == HALL
            return hall.usage(), hall.system.data.database.stat().st_size

        hall.start(VIEWERS)
        began = time.monotonic()
        (early, small), (late, large) = play_until(_WARM_MINUTES), play_until(MINUTES)
    rows = [
        Row(
            f"Soak: {name}'s memory after {MINUTES} minutes",
            f"{late[name][1]:.0f} MB",
            f"after {_WARM_MINUTES}: {early[name][1]:.0f} MB",
            "flat",
            late[name][1] <= _FLAT * early[name][1],
        )
        for name in late
    ]
    return [
        *rows,
        Row("Soak: the database grows by", f"{(large - small) / 1e6 * 60 / (MINUTES - _WARM_MINUTES):.1f} MB an hour"),
    ]


if __name__ == "__main__":
    show(soak())
