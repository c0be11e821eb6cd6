"""More and more boards, through the service and through a bare echo, until each gives out."""

import time
from collections.abc import Iterator

from benchmarks.hall import crowd
from benchmarks.hall.crowd import ROOM_SIZE
from benchmarks.hall.venue import Venue, venue
from benchmarks.report import Row
from knobnet_shared.settings import Login
from tests.support.client import Client, Message

SIZES = (30, 100, 200, 300, 396)  # a class, a hall, the long-term goal, ten classes, the most teams of four
ECHO_SIZES = (500, 600, 700, 800, 900, 990)  # too many for a contest
HALL, LARGE_HALL, VIEWERS, SECONDS = 100, 200, 50, 15
P99_MS, LEADERBOARD_MS = 50, 250


class _Echo(Client):
    def on_message(self, message: Message) -> None:
        self.send(message.topic.replace("/knob", "/lcd"), message.payload, qos=0)


def _echo(login: Login, seconds: float) -> None:
    with _Echo(login, "echo/+/knob"):
        time.sleep(seconds)


def _bare_p99(hall: Venue, login: Login) -> float:
    echo = hall.helpers.submit(_echo, login, SECONDS + 10)
    time.sleep(2)
    outcome = hall.helpers.submit(crowd.turn_knobs, hall.logins, SECONDS, echo=True).result()
    echo.result()
    return outcome.percentile(0.99)


def echo_limit() -> Row:
    with venue(ROOM_SIZE) as hall:
        login, found = hall.system.account("echo"), []
        for boards in ECHO_SIZES:
            hall.logins += [hall.account(f"b{number}", "main") for number in range(len(hall.logins), boards)]
            p99 = _bare_p99(hall, login)
            found.append(f"{boards}: {p99:.0f} ms")
            if p99 > P99_MS:
                break
    return Row("The bare echo's p99 with more boards, until it gives out", ", ".join(found))


def five_runs() -> Row:
    found = []
    for _ in range(5):
        with venue(LARGE_HALL) as hall:
            hall.start(VIEWERS)
            knobs, _ = (future.result() for future in hall.play(SECONDS))
        found.append(knobs.percentile(0.99))
    measured = ", ".join(f"{p99:.0f}" for p99 in found)
    return Row(f"{LARGE_HALL} boards, five runs: p99", f"{measured} ms", "", f"{P99_MS} ms", max(found) <= P99_MS)


def rows(sizes: tuple[int, ...] = SIZES) -> Iterator[Row]:
    for boards in sizes:
        with venue(boards) as hall:
            hall.start(VIEWERS)
            before, began = hall.usage(), time.monotonic()
            knobs, board = (future.result() for future in hall.play(SECONDS))
            after, took, bare = hall.usage(), time.monotonic() - began, _bare_p99(hall, hall.system.account("echo"))
        judged, p99, behind = boards == HALL, knobs.percentile(0.99), board.percentile(1)
        yield Row(
            f"{boards} boards: knob to LCD",
            f"p99 {p99:.1f} ms, median {knobs.percentile(0.5):.1f} ms; {knobs.resting_applied} came to rest right",
            f"bare paho echo: p99 {bare:.1f} ms",
            f"p99 {P99_MS} ms, all applied" if judged else "",
            (p99 <= P99_MS and knobs.resting_applied == boards) if judged else None,
        )
        yield Row(
            f"{boards} boards: move to leaderboard, and cost",
            f"at most {behind:.0f} ms",
            ", ".join(
                f"{name} {(after[name][0] - before[name][0]) / took:.0%} {after[name][1]:.0f} MB" for name in after
            ),
            f"{LEADERBOARD_MS} ms" if judged else "",
            behind <= LEADERBOARD_MS if judged else None,
        )
