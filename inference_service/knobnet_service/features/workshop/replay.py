"""A room as it was after any move, and going on from there."""

from pathlib import Path

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import Network
from knobnet_service.rooms import Rooms, archive, set_up
from knobnet_service.rooms.archive import RunInfo
from knobnet_service.rooms.opening import StoredRun, read_stored_run
from knobnet_service.rooms.views import pictures
from knobnet_service.rooms.views.frame import still_frame
from knobnet_service.rooms.views.layout import room_layout
from knobnet_service.rooms.views.tensors import quantized
from knobnet_service.runtime import Feature, Jobs, Lane, handles
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Challenge, is_heavy
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ContinueFrom, Moment, ReplayMove, ResumeRun
from knobnet_shared.errors import KnobnetError


class Replay(Feature):
    def __init__(self, rooms: Rooms, replacer: Replacer, database: Path, tasks: TaskStore, jobs: Jobs) -> None:
        self._rooms, self._replacer, self._database, self._tasks, self._jobs = rooms, replacer, database, tasks, jobs

    @handles
    async def replay(self, command: ReplayMove) -> Moment:
        room = self._rooms.get(command.room)
        info, network, loss = await self._read(room.record.key, command.run, command.number)
        task = await self._jobs.run("thread", self._tasks.open, info.task)
        lane: Lane = "slow" if isinstance(task, Challenge) and is_heavy(network, len(task.train)) else "thread"
        score = await self._jobs.run(lane, _score, task, network, loss)
        frame = still_frame(room.id, info.id, -1 - command.number, command.number, task, network, score)
        tensors = quantized(network, info.id, frame.version) if frame.weights is None else None
        drawn = pictures.draw(network, task, info.id, frame.version)
        return Moment(room_layout(room.record, info.id, task, network), frame, tensors, drawn)

    @handles
    async def continue_from(self, command: ContinueFrom) -> Replaced:
        info, network, _ = await self._read(self._replacer.room(command).record.key, command.run, command.number)
        return await self._replacer.go_back(command, "replay", info, command.number, network)

    @handles
    async def resume(self, command: ResumeRun) -> Replaced:
        room = self._replacer.room(command)
        room.context.scores.finish_retired(room.record.key)
        present = room.run
        await self._jobs.committed()
        stored = await self._jobs.run("thread", _read_run, self._database, self._tasks, room.record.key, command.run)
        if room.run is not present or present.id == command.run:
            raise KnobnetError("The room is on that run already, or has just gone on to another.", "stale")
        if not stored.info.resumable:
            raise KnobnetError("That run was played in a contest, and stays as it was ranked. Continue from its end.")
        return self._replacer.replace(command, lambda room: self._rooms.resume(room, stored))

    async def _read(self, room: str, run: int, number: int) -> tuple[RunInfo, Network, float]:
        await self._jobs.committed()
        return await self._jobs.run("thread", _read_moment, self._database, room, run, number)


def _score(task: Task, network: Network, recorded_loss: float) -> Score:
    return set_up(task, network, recorded_loss=recorded_loss).score


def _read_moment(path: Path, room: str, run: int, number: int) -> tuple[RunInfo, Network, float]:
    """With the loss that was recorded then."""
    with open_for_reading(path) as database:
        info, total = archive.read_run(database, room, run), archive.count_moves(database, run)
        if not 0 <= number <= total:
            raise KnobnetError(f"That run has moves 1 to {total}; 0 is its start.")
        state, weights = archive.read_state(database, run, number)
        return info, info.network(weights), state.curve.points[-1][1]


def _read_run(path: Path, tasks: TaskStore, room: str, run: int) -> StoredRun:
    with open_for_reading(path) as database:
        return read_stored_run(database, tasks, room, run)
