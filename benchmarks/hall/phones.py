"""Phones and a projector on the embedded broker."""

from collections.abc import Iterator

from benchmarks.hall import audience
from benchmarks.hall.crowd import ROOM_SIZE
from benchmarks.hall.load import P99_MS
from benchmarks.hall.venue import venue
from benchmarks.report import Row

SIZES = (30, 60, 90)
EVENTS_PER_SECOND = 14  # just under what the relay lets through there
_SECONDS = 10


def rows() -> Iterator[Row]:
    for count in SIZES:
        with venue(count, "embedded") as hall:
            phones = [hall.phone(hall.teams[number // ROOM_SIZE]) for number in range(count)]
            hall.start(viewers=1)
            outcome = audience.turn_phones(phones, hall.leaderboard, _SECONDS, EVENTS_PER_SECOND)
        yield Row(
            f"Embedded broker: {count} phones all turning, and a projector",
            f"p99 {outcome.percentile(0.99):.0f} ms, median {outcome.percentile(0.5):.0f} ms",
            f"{len(outcome.waits) / _SECONDS:.0f} of {count * EVENTS_PER_SECOND} events a second",
            f"p99 {P99_MS} ms" if count == SIZES[0] else "",
            outcome.percentile(0.99) <= P99_MS if count == SIZES[0] else None,
        )
