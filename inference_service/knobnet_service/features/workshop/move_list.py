"""A room's moves as a list, with the breakthroughs marked: for the page, and as CSV."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

from knobnet_service.rooms import Boards, Rooms, archive
from knobnet_service.rooms.archive import RunInfo
from knobnet_service.rooms.moves import MUTING, Move
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.runtime.spreadsheets import csv_file
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.store import TaskStore
from knobnet_shared import limits
from knobnet_shared.commands.workshop import ExportMoves, ListMoves, MoveList, RunEntry
from knobnet_shared.errors import KnobnetError
from knobnet_shared.initials import initials
from knobnet_shared.labels import label
from knobnet_shared.messages import Param
from knobnet_shared.views import MoveView

MOST_LISTED = 2000
_BREAKTHROUGH = 0.3  # of the loss, gone in one move
_COLUMNS = ["run", "challenge", "move", "time", "name", "how", "parameter", "before", "after", "loss"]


class MoveLists(Feature):
    def __init__(self, rooms: Rooms, boards: Boards, database: Path, tasks: TaskStore, jobs: Jobs) -> None:
        self._rooms, self._boards, self._database, self._tasks, self._jobs = rooms, boards, database, tasks, jobs

    @handles
    async def list_moves(self, command: ListMoves) -> MoveList:
        room = self._rooms.get(command.room)
        if not 1 <= command.count <= MOST_LISTED or not 1 <= (1 if command.first is None else command.first) < 2**53:
            raise KnobnetError(f"Ask for 1 to {MOST_LISTED} moves. They count from 1.")
        run = room.run.id if command.run is None else command.run
        await self._jobs.committed()
        stores = self._database, self._tasks
        return await self._jobs.run("thread", _read_list, *stores, room.record.key, run, command, self._names())

    @handles
    async def export(self, command: ExportMoves, caller: Caller) -> bytes:
        room = self._rooms.get(command.room)
        await self._jobs.committed()
        names = self._names()
        if caller.actor and caller.actor.sees_initials:
            names = {board: initials(name) for board, name in names.items()}
        return await self._jobs.run("slow", _history_file, self._database, room.record.key, names)

    def _names(self) -> dict[str, str]:
        return {board.id: board.name for board in self._boards.records.values()}


def _read_list(
    path: Path, tasks: TaskStore, room: str, run: int, command: ListMoves, names: dict[str, str]
) -> MoveList:
    with open_for_reading(path) as database:
        info, total = archive.read_run(database, room, run), archive.count_moves(database, run)
        first = command.first or max(1, total - command.count + 1)
        runs = [
            RunEntry(each.id, each.challenge, tasks.title(each.task), each.at, each.parent, each.parent_move)
            for each in archive.read_runs(database, room)
        ]
        moves = list(_views(database, info, names, first, first + command.count - 1))
        return MoveList(run, runs, total, archive.read_checkpoint(database, run, 0)[0].tally.best, moves)


def _views(database: Connection, info: RunInfo, names: dict[str, str], first: int, last: int) -> Iterator[MoveView]:
    start, weights = archive.read_checkpoint(database, info.id, 0)
    places = info.network(weights).places
    best, solved = start.tally.best, False
    if first > 1:
        tally = archive.read_state(database, info.id, first - 1)[0].tally
        best, solved = tally.best, tally.solved_seconds is not None
    for move in archive.read_moves(database, info.id, first, last):
        param = None if move.place is None else places.param(move.place)
        solves = move.solved_seconds is not None and not solved
        yield MoveView(
            number=move.number,
            at=move.at,
            board=move.board,
            name=names.get(move.board or "", "Trainer" if move.how == "train" else "Host"),
            how=move.how,
            param=param,
            label=_label(move, param),
            before=move.before,
            after=move.after,
            loss=move.loss,
            breakthrough=solves or (not solved and _is_big_step(move, best)),
        )
        best, solved = min(best, move.loss), solved or solves


def _label(move: Move, param: Param | None) -> str:
    if param is None:
        return "all"
    if move.how in MUTING:
        return f"{'filter' if len(param.index) > 2 else 'neuron'} {param.layer + 1}.{param.index[0] + 1}"
    return label(param)


def _is_big_step(move: Move, best: float) -> bool:
    """Mending one's own slip is none: the loss must also be the lowest yet."""
    return move.loss < best and move.gain >= _BREAKTHROUGH * (move.loss + move.gain)


def _history_file(path: Path, room: str, names: dict[str, str]) -> bytes:
    with open_for_reading(path) as database:
        rows = (
            [info.id, info.challenge, m.number, _date(m.at), m.name, m.how, m.label, m.before, m.after, m.loss]
            for info in archive.read_runs(database, room)
            for m in _views(database, info, names, 1, archive.NEWEST)
        )
        file = csv_file(_COLUMNS, rows)
    if len(file) > limits.FILE_BYTES:
        raise KnobnetError(f"This room's history is over {limits.FILE_BYTES >> 20} MB as CSV. Read it from a backup.")
    return file


def _date(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
