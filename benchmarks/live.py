"""From a board's live inputs to its outputs, beside a bare echo.

The method is that of `benchmarks.latency`: room main (`xor`) of a real `knobnet up` on Mosquitto, messages and echoes
in turn, and the median of 400 round trips of each. Each message has other values, so each answer needs a forward pass.
"""

import statistics

from benchmarks.latency import ROUND_TRIPS, WARM_UP, Stopwatch, against_echo, board_and_echo
from benchmarks.report import Row, show


def _measure(board: Stopwatch) -> Row:
    base = f"knobnet/boards/{board.login.username}"
    ours, echo, outputs = [], [], set()
    for seq in range(1, WARM_UP + ROUND_TRIPS + 1):
        inputs = {"boot": "live", "seq": seq, "values": [seq % 20 / 20, seq % 7 / 7]}
        seconds, answer = board.round_trip(f"{base}/inputs", inputs, 0)
        ours.append(seconds)
        outputs.add(str(answer["values"]))
        echo.append(board.round_trip("echo/ping/0", inputs, 0)[0])
    assert len(outputs) > 20, "the outputs do not follow the inputs"
    medians = statistics.median(ours[WARM_UP:]), statistics.median(echo[WARM_UP:])
    return against_echo("Live inputs to outputs, median", *medians)


def run() -> list[Row]:
    with board_and_echo("outputs") as board:
        return [_measure(board)]


if __name__ == "__main__":
    show(run())
