"""How the board feels, and what it costs.

The real drivers run on a simulated I2C bus at 100 kHz, with ±2 counts of noise on each pot, against a real broker and
service, over TLS. Nothing here is measured on a Pi.

- A turn is a pot jumping by a tenth of its travel, from rest, at a random moment. It is timed until its event has been
  handed to the broker's socket, while the LCD redraws all its characters without pause.
- Bus writes are counted for each step of a weight across its range, with the service's own wording. The yardstick is
  RPLCD writing the same two lines.
- The LCD is unplugged, loses its power, and is timed from its return until it shows the right text.
- Memory and idle CPU are those of `knobnet board run` in a process of its own, the simulator included. The second
  memory figure is for a board that has just paired. A search by mDNS is a brief second process, and not counted.
"""

import itertools
import logging
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psutil
from RPLCD.i2c import CharLCD

from benchmarks.report import Row, show
from knobnet.accounts import pinned
from knobnet_edge.agent import POLL_SECONDS
from knobnet_edge.api import Board, Hardware, Lcd, Login, Pot, classic
from knobnet_edge.board_writer import save_account
from knobnet_edge.knob_filter import KnobFilter
from knobnet_edge.lcd import LcdPainter, LcdScreen
from tests.edge.simulated.kit import LCD, Kit, classic_kit
from tests.support.system import Launcher, System
from tests.support.waiting import wait_for

_SIMULATED = (sys.executable, "-m", "tests.edge.simulated")
_AFTER_PAIRING = "import knobnet_edge.pairing, knobnet_edge.board_writer, tests.edge.simulated.__main__"


def _rest() -> Row:
    rng, knob = random.Random(0), KnobFilter(Pot("ads7830", 0))
    positions = [knob.update(100 + rng.randint(-2, 2)) for _ in range(round(600 / POLL_SECONDS))]
    moves = sum(before not in (None, after) for before, after in itertools.pairwise(positions))
    return Row("Board: events from a resting pot in ten simulated minutes", str(moves), goal="0", met=moves == 0)


def _turns(kit: Kit, login: Login) -> Iterator[Row]:
    sent: list[float] = []
    done, rng = threading.Event(), random.Random(0)
    with closing(LcdScreen(Lcd())) as screen, Board(login, Hardware(classic().knobs)) as board:
        publish = board.client.connection.publish

        def timed(topic: str, payload: bytes, qos: int = 0, retain: bool = False) -> bool:
            accepted = publish(topic, payload, qos, retain)
            sent.append(time.monotonic())
            return accepted

        def redraw() -> None:
            for letter in itertools.takewhile(lambda _: not done.wait(0.01), itertools.cycle("abcdefghijklm")):
                screen.show([letter * 16] * 2)

        board.client.connection.publish = timed  # type: ignore[method-assign]
        threading.Thread(target=redraw, daemon=True).start()
        time.sleep(1)
        delays = []
        for turn in range(30):
            time.sleep(0.6 + rng.random() * POLL_SECONDS)
            count, start = len(sent), time.monotonic()
            kit.converter.pots[0] = 0.5 if turn % 2 else 0.6
            delays.append(1000 * (wait_for(lambda count=count: sent[count:])[0] - start))
        sent.clear()
        for step in range(1500):
            kit.converter.pots[0] = abs(step % 500 - 250) / 250
            time.sleep(0.002)
        done.set()
    measured = f"median {statistics.median(delays):.1f} ms, worst {max(delays):.1f} ms"
    yield Row("Board: turn to publish, while the LCD redraws", measured, goal="20 ms", met=max(delays) <= 20)
    most = max(sum(start <= moment < start + 1 for moment in sent) for start in sent)
    yield Row("Board: most events in a second of fast turning", str(most), goal="50", met=most <= 50)


def _writes(kit: Kit, login: Login) -> Row:
    counts = []
    with closing(LcdPainter(Lcd())) as painter, Board(login, Hardware(["encoder"])) as board:
        board.tune(0, "weight", [0, 0], -3)
        painter.paint(board.wait().lines, 0)
        for _ in range(120):
            before = kit.bus.writes[LCD]
            board.nudge(0, 1)
            painter.paint(lines := board.wait().lines, 0)
            counts.append(kit.bus.writes[LCD] - before)
    stock = CharLCD("PCF8574", LCD, cols=16, rows=2, auto_linebreaks=False)
    before = kit.bus.writes[LCD]
    for row, line in enumerate(lines):
        stock.cursor_pos = (row, 0)
        stock.write_string(line)
    full, typical = kit.bus.writes[LCD] - before, statistics.median(counts)
    measured = f"median {typical:.0f}, mean {statistics.mean(counts):.0f}"
    return Row(
        "Board: bus writes for a value change", measured, f"RPLCD's redraw: {full}", "¼ of it", typical <= full / 4
    )


def _loose_wire(kit: Kit, login: Login) -> Row:
    delays = []
    with Board(login, classic()) as board:
        for outage in range(8):
            del kit.bus.devices[LCD]
            time.sleep(0.3 + outage * 0.03)
            kit.lcd.power_up()
            kit.bus.devices[LCD], start = kit.lcd, time.monotonic()
            wait_for(lambda: kit.lcd.lines == board.wait().lines)
            delays.append(time.monotonic() - start)
    return Row(
        "Board: LCD right again after a loose wire", f"worst {max(delays):.2f} s", goal="2 s", met=max(delays) <= 2
    )


def _footprint(path: Path, program: tuple[str, ...]) -> tuple[float, float]:
    """Megabytes, and the percentage of one core."""
    with Launcher("board", "run", "--config", path, program=program) as board:
        wait_for(lambda: "Ready" in board.output)
        process = psutil.Process(board.process.pid)
        time.sleep(1)
        cpu = process.cpu_percent(interval=4)
        return process.memory_info().rss / 1e6, cpu


def run() -> list[Row]:
    logging.getLogger("knobnet_edge").setLevel(logging.ERROR)  # the loose wires are meant
    with tempfile.TemporaryDirectory() as folder, System(Path(folder, "data"), dashboard=False) as system:
        login = pinned(system.data, system.account("pi"))
        with classic_kit(noise=2, hertz=100_000) as kit:
            rows = [_rest(), *_turns(kit, login), _writes(kit, login), _loose_wire(kit, login)]
        path = Path(folder, "board.toml")
        save_account(path, login)
        memory, cpu = _footprint(path, _SIMULATED)
        most, _ = _footprint(path, (sys.executable, "-c", _AFTER_PAIRING))
    return [
        *rows,
        Row("Board: memory", f"{memory:.1f} MB; {most:.1f} MB after pairing", goal="40 MB", met=most < 40),
        Row("Board: idle CPU", f"{cpu:.1f}% of a core"),
    ]


if __name__ == "__main__":
    show(run())
