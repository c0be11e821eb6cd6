"""A room as it was after any move, and going on from there."""

from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import Network, Param
from knobnet_service.rooms import Boards, Room, Rooms, archive, set_up
from knobnet_service.rooms.archive import Checkpoint, RunInfo
from knobnet_service.rooms.boards.lcd import still_lcd
from knobnet_service.rooms.opening import StoredRun, read_stored_run
from knobnet_service.rooms.views import episodes, pictures
from knobnet_service.rooms.views.frame import still_frame, still_member
from knobnet_service.rooms.views.layout import room_layout
from knobnet_service.rooms.views.tensors import quantized
from knobnet_service.rooms.views.words import words_view
from knobnet_service.runtime import Feature, Jobs, Lane, handles
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Challenge, is_heavy
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ContinueFrom, Moment, ReplayMove, ResumeRun
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import History


@dataclass(frozen=True)
class _Past:
    info: RunInfo
    network: Network
    state: Checkpoint
    turned: Param  # the last parameter that anyone had turned; until then, the first
    cursors: dict[str, Param]  # and that each board had


class Replay(Feature):
    def __init__(
        self, rooms: Rooms, boards: Boards, replacer: Replacer, database: Path, tasks: TaskStore, jobs: Jobs
    ) -> None:
        self._rooms, self._boards, self._replacer = rooms, boards, replacer
        self._database, self._tasks, self._jobs = database, tasks, jobs

    @handles
    async def replay(self, command: ReplayMove) -> Moment:
        room, number = self._rooms.get(command.room), command.number
        past, task, score = await self._scored_past(room, command.run, number)
        run, network, curve = past.info.id, past.network, past.state.curve.points
        episode = await self._jobs.run("thread", episodes.episode, task, network, score, run, 0, number)
        members = [
            still_member(board, self._boards.name_of(board), share, network, past.cursors[board])
            for board, share in past.state.tally.shares.items()
        ]
        muted = sorted((each.layer, each.neuron) for each in past.state.muted)
        frame = still_frame(room.id, run, -1 - number, number, task, network, score, members=members, muted=muted)
        return Moment(
            layout=room_layout(room.record, run, task, network),
            frame=frame,
            history=History(run, curve[-1][0], curve, None),
            lcd=still_lcd(task, network, past.turned, task.grid(network, past.turned.layer, past.turned.kind), score),
            tensors=quantized(network, run, frame.version) if frame.weights is None else None,
            pictures=pictures.draw(network, task, run, frame.version),
            episode=episode,
            words=words_view(run, task, score),
        )

    async def after_move(self, room: Room, run: int, number: int) -> tuple[Task, Network, Score]:
        past, task, score = await self._scored_past(room, run, number)
        return task, past.network, score

    async def _scored_past(self, room: Room, run: int, number: int) -> tuple[_Past, Task, Score]:
        await self._jobs.committed()
        past = await self._jobs.run("thread", _read_past, self._database, room.record.key, run, number)
        task = await self._jobs.run("thread", self._tasks.open, past.info.task)
        lane: Lane = "slow" if isinstance(task, Challenge) and is_heavy(past.network, len(task.train)) else "thread"
        return (
            past,
            task,
            await self._jobs.run(task.lane or lane, _score, task, past.network, past.state.curve.points[-1][1]),
        )

    @handles
    async def continue_from(self, command: ContinueFrom) -> Replaced:
        stored = await self._read(self._replacer.room(command), command.run, command.number)
        if problem := stored.setup.task.problem:
            raise KnobnetError(problem)
        return self._replacer.keeping_frozen(command, lambda room: self._rooms.branch(room, stored), "replay")

    @handles
    async def resume(self, command: ResumeRun) -> Replaced:
        room = self._replacer.room(command)
        room.context.scores.finish_retired(room.record.key)
        present = room.run
        stored = await self._read(room, command.run)
        if room.run is not present or present.id == command.run:
            raise KnobnetError("The room is on that run already, or has just gone on to another.", "stale")
        if not stored.info.resumable:
            raise KnobnetError("That run was played in a contest, and stays as it was ranked. Continue from its end.")
        return self._replacer.replace(command, lambda room: self._rooms.resume(room, stored))

    async def _read(self, room: Room, run: int, number: int | None = None) -> StoredRun:
        await self._jobs.committed()
        return await self._jobs.run("thread", _read_run, self._database, self._tasks, room.record.key, run, number)


def _score(task: Task, network: Network, recorded_loss: float) -> Score:
    return set_up(task, network, recorded_loss=recorded_loss).score


def _read_past(path: Path, room: str, run: int, number: int) -> _Past:
    with open_for_reading(path) as database:
        _check_moment(database, room, run, number)
        info, (state, weights) = archive.read_run(database, room, run), archive.read_state(database, run, number)
        places: dict[str | None, int] = {}  # the newest first
        for board, place in archive.read_turns(database, run, number):
            places.setdefault(board, place)
            if places.keys() >= state.tally.shares.keys():
                break
    network = info.network(weights)
    cursors = {board: network.param_at(places.get(board, 0)) for board in state.tally.shares}
    return _Past(info, network, state, network.param_at(next(iter(places.values()), 0)), cursors)


def _read_run(path: Path, tasks: TaskStore, room: str, run: int, number: int | None) -> StoredRun:
    with open_for_reading(path) as database:
        if number is not None:
            _check_moment(database, room, run, number)
        return read_stored_run(database, tasks, room, run, archive.NEWEST if number is None else number)


def _check_moment(database: Connection, room: str, run: int, number: int) -> None:
    total = archive.count_moves(database, archive.read_run(database, room, run).id)
    if not 0 <= number <= total:
        raise KnobnetError(f"That run has moves 1 to {total}; 0 is its start.")
