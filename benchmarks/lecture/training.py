"""Training under stress: many rooms at once, a hand that goes on turning, and a crash.

`mnist` has random images here. The database's size is its pages, with those that are still in its log.
"""

import tempfile
import time
from collections.abc import Iterator

from benchmarks.hall.trouble import fetch_noise_as_mnist
from benchmarks.report import Row
from knobnet_service.rooms import archive
from knobnet_service.store.schema import open_for_reading
from knobnet_shared.commands.rooms import MakeRoom, SwitchChallenge
from knobnet_shared.commands.workshop import ExportRoom, ListMoves, Train
from tests.dashboard.web_client import WebClient
from tests.support.system import System
from tests.support.waiting import wait_for

ROOMS = 30
MB_A_MINUTE = 5
_ENDLESS = {"epochs": 1_000_000}
_TURNING_SECONDS = 30
_MOVES_PER_SECOND = 10


def _database_bytes(system: System) -> int:
    with open_for_reading(system.data.database) as database:
        return int(
            database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
        )


def _moves(system: System, run: int) -> int:
    with open_for_reading(system.data.database) as database:
        return archive.count_moves(database, run)


def _play(system: System, room: str) -> None:
    """Until its first step."""
    run = system.call(ListMoves(room)).result["run"]
    system.call(Train(room, "play", _ENDLESS))
    wait_for(lambda: _moves(system, run))


def _growth(system: System, challenge: str) -> Row:
    system.call(MakeRoom(challenge, challenge))
    board = system.board(f"hand-{challenge}", challenge)
    _play(system, challenge)
    before, began, moves = _database_bytes(system), time.monotonic(), 0
    while (seconds := time.monotonic() - began) < _TURNING_SECONDS:
        moves += 1
        tune = {"id": moves, "layer": 0, "kind": "bias", "index": [0], "value": moves % 100 / 100}
        board.publish("tune", tune)
        time.sleep(1 / _MOVES_PER_SECOND)
    growth = (_database_bytes(system) - before) / 1e6 * 60 / seconds
    system.call(Train(challenge, "pause"))
    total = system.call(ListMoves(challenge)).result["total"]
    assert total > moves + 1, "the hand or the trainer did nothing"
    return Row(
        f"The database's growth while a room trains `{challenge}` and a hand makes {_MOVES_PER_SECOND} moves a second",
        f"{growth:.1f} MB a minute",
        f"the trainer's weights were shown every {seconds / (total - moves - 1):.1f} s",
        f"{MB_A_MINUTE} MB",
        growth < MB_A_MINUTE,
    )


def _crash(system: System) -> Row:
    system.call(SwitchChallenge("main", "mnist"))
    start = system.call(ExportRoom("main")).file
    _play(system, "main")
    system.kill("service")
    host = WebClient(system)
    shown = host.live(host.open(system.links["host"])).watch("rooms/main/training")
    host.close()
    system.call(Train("main", "undo"))
    told, undone = bool(shown["notice"]), system.call(ExportRoom("main")).file == start
    measured = f"{'a' if told else 'no'} notice; Undo {'gives' if undone else 'does not give'} the weights from before"
    return Row("The service is killed while it trains `mnist`", measured, "", "a notice, and Undo", told and undone)


def _first_steps(system: System) -> Row:
    rooms = [f"r{number}" for number in range(ROOMS)]
    for room in rooms:
        system.call(MakeRoom(room, "mnist"))
    runs = [system.call(ListMoves(room)).result["run"] for room in rooms]
    began = time.monotonic()
    for room in rooms:
        system.call(Train(room, "play", _ENDLESS))
    for run in runs:
        while not _moves(system, run):
            assert time.monotonic() - began < 120, "a room never trained"
            time.sleep(0.1)
    seconds = time.monotonic() - began
    return Row(f"{ROOMS} rooms train `mnist`: until every one has made steps", f"{seconds:.1f} s")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system:
        fetch_noise_as_mnist(system)
        for challenge in ("circle", "digits", "mnist"):
            yield _growth(system, challenge)
        yield _crash(system)
        yield _first_steps(system)
