"""Runs, moves and checkpoints in the database."""

import json
import operator
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field, fields

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.rooms.moves import MUTING, LossHistory, Move, Tally
from knobnet_service.rooms.muting import Muted, Mutes, neuron_of
from knobnet_service.runtime.parsing import adapter
from knobnet_service.store import Store
from knobnet_shared.errors import KnobnetError

NEWEST = 2**62
_SINGLES = b"s"  # begins weights in single precision. It makes their length odd, which that of doubles never is
_COLUMNS = [column.name for column in fields(Move)]
_ROW = operator.attrgetter(*_COLUMNS)
_PUT_MOVE = f"INSERT OR REPLACE INTO moves VALUES ({', '.join('?' * len(_COLUMNS))})"
_PUT_RUN = "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"


@dataclass(frozen=True)
class RunInfo:
    id: int
    room: str  # the room's key, which unlike its id is never used again
    challenge: str  # the task's name
    architecture: str
    at: float
    task: str  # its key in the TaskStore
    parent: int | None = None  # the run whose weights it began with,
    parent_move: int | None = None  # as they were after this move
    resumable: bool = True  # a run that has been ranked is not

    def network(self, weights: Array) -> Network:
        network = Network.from_architecture(json.loads(self.architecture))
        network.load_vector(weights)
        return network


@dataclass
class Checkpoint:
    """A run as of move `number`. Several moves can be under way at once, and those are finished from their rows."""

    number: int
    tally: Tally
    curve: LossHistory
    turning: list[int]  # moves whose final value is not in the weights
    uncounted: list[int]  # moves that are not in the tally
    muted: list[Muted] = field(default_factory=list)


def pack(weights: Array) -> bytes:
    """Exact. Big jobs are trained in single precision, so their weights take half the space, but for a few."""
    singles = weights.astype("<f4")
    others = np.flatnonzero(singles != weights)
    if 3 * len(others) + 2 >= len(weights):
        return weights.astype("<f8").tobytes()
    parts = np.array(len(others), "<u4"), others.astype("<u4"), weights[others].astype("<f8"), singles
    return b"".join((_SINGLES, *(part.tobytes() for part in parts)))


def unpack(stored: bytes) -> Array:
    if len(stored) % 2 == 0 or not stored.startswith(_SINGLES):
        return np.frombuffer(stored, "<f8").astype(np.float64)
    count = int(np.frombuffer(stored, "<u4", 1, 1)[0])
    weights = np.frombuffer(stored, "<f4", offset=5 + 12 * count).astype(np.float64)
    weights[np.frombuffer(stored, "<u4", count, 5)] = np.frombuffer(stored, "<f8", count, 5 + 4 * count)
    return weights


def save_run(store: Store, run: RunInfo) -> None:
    store.write(("run", run.id), _PUT_RUN, lambda: astuple(run))


def save_move(store: Store, move: Move) -> None:
    store.write(move.receipt or ("move", move.run, move.number), _PUT_MOVE, lambda: _ROW(move))


def save_checkpoint(store: Store, run: int, checkpoint: Checkpoint, weights: Array) -> int:
    """Gives its size in bytes."""
    row = (run, checkpoint.number, adapter(Checkpoint).dump_json(checkpoint), pack(weights))
    store.write(("checkpoint", *row[:2]), "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", lambda: row)
    return len(row[2]) + len(row[3])


def copy_history(store: Store, source: int, run: int, number: int) -> None:
    """Give a new run another's moves and checkpoints, up to a move. A receipt stays with the first."""
    columns = ", ".join({"run": "?", "receipt": "NULL"}.get(column, column) for column in _COLUMNS)
    for table, copied in (("moves", columns), ("checkpoints", "?, number, state, weights")):
        statement = f"INSERT INTO {table} SELECT {copied} FROM {table} WHERE run = ? AND number <= ?"
        store.write(("copy", table, run), statement, lambda: (run, source, number))


def erase_rooms(store: Store, rooms: list[str]) -> None:
    of_rooms = "room IN (SELECT value FROM json_each(?))"
    of_runs = f"run IN (SELECT id FROM runs WHERE {of_rooms})"
    for table, rows in (("moves", of_runs), ("checkpoints", of_runs), ("snapshots", of_rooms), ("runs", of_rooms)):
        store.write(object(), f"DELETE FROM {table} WHERE {rows}", lambda: (json.dumps(rooms),))


def applied_value(store: Store, receipt: str) -> float | None:
    """What the tune with this receipt set, if it has been applied."""
    if row := store.pending(receipt):
        return float(row[_COLUMNS.index("after")])
    rows = store.database.execute("SELECT after FROM moves WHERE receipt = ?", (receipt,)).fetchall()
    return float(rows[0][0]) if rows else None


def last_run_id(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(id), 0) FROM runs").fetchone()[0])


def tasks_in_use(database: sqlite3.Connection) -> set[str]:
    return {task for (task,) in database.execute("SELECT DISTINCT task FROM runs")}


def read_runs(database: sqlite3.Connection, room: str) -> list[RunInfo]:
    return [RunInfo(*row) for row in database.execute("SELECT * FROM runs WHERE room = ? ORDER BY id", (room,))]


def read_run(database: sqlite3.Connection, room: str, run: int) -> RunInfo:
    rows = database.execute("SELECT * FROM runs WHERE id = ? AND room = ?", (min(abs(run), NEWEST), room)).fetchall()
    if not rows:
        raise KnobnetError(f"This room has no run {run}.")
    return RunInfo(*rows[0])


def count_moves(database: sqlite3.Connection, run: int) -> int:
    return int(database.execute("SELECT coalesce(max(number), 0) FROM moves WHERE run = ?", (run,)).fetchone()[0])


def read_moves(database: sqlite3.Connection, run: int, first: int = 1, last: int = NEWEST) -> Iterator[Move]:
    query = "SELECT * FROM moves WHERE run = ? AND number BETWEEN ? AND ? ORDER BY number"
    return (Move(*row) for row in database.execute(query, (run, first, last)))


def read_turns(database: sqlite3.Connection, run: int, last: int) -> Iterator[tuple[str | None, int]]:
    """The board and the place of each move of one parameter, from move `last` backwards."""
    query = "SELECT board, place FROM moves WHERE run = ? AND number <= ? AND place IS NOT NULL ORDER BY number DESC"
    return database.execute(query, (run, last))


def read_checkpoint(database: sqlite3.Connection, run: int, number: int) -> tuple[Checkpoint, Array]:
    """The last checkpoint at or before a move."""
    query = "SELECT state, weights FROM checkpoints WHERE run = ? AND number <= ? ORDER BY number DESC LIMIT 1"
    [(state, weights)] = database.execute(query, (run, number)).fetchall()
    return adapter(Checkpoint).validate_json(state), unpack(weights)


def read_state(database: sqlite3.Connection, run: int, number: int = NEWEST) -> tuple[Checkpoint, Array]:
    """A run as it was after a move, with every move up to that one finished."""
    state, weights = read_checkpoint(database, run, number)

    def numbered(numbers: Iterable[int]) -> list[Move]:
        return [move for each in sorted(numbers) for move in read_moves(database, run, each, each)]

    later = list(read_moves(database, run, state.number + 1, number))
    muted = _apply(database, run, numbered(state.turning) + later, weights, state.muted)
    for move in sorted(numbered(state.uncounted) + later, key=lambda move: move.seconds):
        state.tally.add(move)
        state.curve.add(move.seconds, move.loss)
    return Checkpoint(state.number + len(later), state.tally, state.curve, [], [], muted), weights


def _apply(
    database: sqlite3.Connection, run: int, moves: list[Move], weights: Array, muted: list[Muted]
) -> list[Muted]:
    """Make the moves in `weights`, and say what is muted after them."""
    network = None
    for move in moves:
        if move.place is not None and move.how in MUTING:
            if network is None:
                [(architecture,)] = database.execute("SELECT architecture FROM runs WHERE id = ?", (run,)).fetchall()
                network = Network.from_architecture(json.loads(architecture)).viewing(weights)
            mutes = Mutes(network, muted)
            mutes.set(neuron_of(network.param_at(move.place)), move.how == "mute")
            muted = mutes.stored
        elif move.place is not None:
            weights[move.place] = move.after
    return muted


def recount(database: sqlite3.Connection, run: int) -> Tally:
    """A run's tally from its start and its moves alone."""
    tally = read_checkpoint(database, run, 0)[0].tally
    for move in read_moves(database, run):
        tally.add(move)
    return tally
