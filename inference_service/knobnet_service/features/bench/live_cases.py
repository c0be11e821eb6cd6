"""The feed of a room's live cases, and the commands that record them and take them back."""

from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

from knobnet_service.rooms import Boards, Parent, Room, Rooms, Setup, Setups, archive
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.live import LiveInputs, misfit
from knobnet_service.runtime import Caller, Feature, Jobs, Source, handles
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Challenge, recording, with_cases
from knobnet_service.tasks.store import TaskStore
from knobnet_shared import feeds
from knobnet_shared.bench_views import LiveCase, LiveCases, RecordedCase
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.bench import RecordCase, TakeBackCase
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ResumeRun
from knobnet_shared.errors import KnobnetError

MOST_LIVE_CASES = 4  # on a room's page
_SHOWN = 16  # inputs, and outputs, of one case


class Replacer(Protocol):
    def room(self, command: ReplacesRun[Any]) -> Room: ...

    def switch(self, command: ReplacesRun[Any], setup: Setup) -> Replaced: ...


class Bench(Feature):
    def __init__(
        self,
        rooms: Rooms,
        boards: Boards,
        setups: Setups,
        replacer: Replacer,
        resume: Callable[[ResumeRun], Awaitable[Replaced]],
        database: Path,
        tasks: TaskStore,
        jobs: Jobs,
    ) -> None:
        self._rooms, self._boards, self._setups, self._replacer = rooms, boards, setups, replacer
        self._resume, self._database, self._tasks, self._jobs = resume, database, tasks, jobs

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.LIVE, self._view, lambda room: room.revision, 0.05, 2000)

    @handles
    async def record(self, command: RecordCase, caller: Caller) -> Replaced:
        room, board = self._room(command, caller), self._boards.by_id.get(command.board)
        if board is None or board.room is not room or board.live is None or not board.live.values:
            raise KnobnetError("Nothing was recorded: that board sends no inputs to this room now.")
        values, task = board.live.values, room.run.task
        if not command.afresh:
            if problem := misfit(room.run, len(values)):
                raise KnobnetError(f"Nothing was recorded. {problem.sentence}")
            return await self._go_on(command, lambda: recording.with_case(with_cases(task), values, command.targets))
        names = _names(board, room, len(values))
        first = await self._keep(lambda: recording.first_case(*names, values, command.targets))
        setup, budget = await self._setups.fresh(first), room.budget_for(caller.is_guest)
        if budget and setup.network.size > budget.parameters:
            size, most = setup.network.size, budget.parameters
            raise KnobnetError(f"A network for this board has {size:,} parameters, and this room may have {most:,}.")
        return self._replacer.switch(command, setup)

    @handles
    async def take_back(self, command: TakeBackCase, caller: Caller) -> Replaced:
        room = self._room(command, caller)
        challenge = with_cases(room.run.task)
        if not 0 <= command.case < challenge.cases.recorded:
            raise KnobnetError("There is no such recorded case.")
        if challenge.rows > 1:
            return await self._go_on(command, lambda: recording.without_case(challenge, command.case))
        await self._jobs.committed()
        before = await self._jobs.run("thread", _run_before, self._database, room.record.key, challenge.name)
        return await self._resume(ResumeRun(command.room, before, seen=command.seen))

    def _room(self, command: ReplacesRun[Any], caller: Caller) -> Room:
        room = self._replacer.room(command)
        room.check_unlocked("run")
        if caller.is_guest and (room.allowance.fixed_data or room.record.lent):
            raise KnobnetError("The cases of a lesson stay as they are.", "forbidden")
        return room

    async def _keep(self, make: Callable[[], Challenge]) -> Challenge:
        return with_cases(await self._jobs.run("thread", lambda: self._tasks.keep(make())))

    async def _go_on(self, command: ReplacesRun[Any], make: Callable[[], Challenge]) -> Replaced:
        """With other cases, and the same network."""
        began_on = self._replacer.room(command).run
        task = await self._keep(make)
        setup = await self._setups.exactly(task, began_on.mutes.all_back(), Parent(began_on.id, began_on.count))
        if self._replacer.room(command).run is not began_on:
            raise KnobnetError("Nothing was changed: the room's cases have changed meanwhile.", "stale")
        return self._replacer.switch(command, setup)

    def _view(self, room: Room) -> LiveCases:
        task, boards = room.run.task, self._boards.inside(room)
        feeding = [(board, board.live) for board in boards if board.live]
        cases = [_live_case(*each) for each in feeding[:MOST_LIVE_CASES]]
        if not isinstance(task, Challenge):
            return LiveCases(room.run.id, cases, [], False)
        own = recording.recorded(task)
        recorded = [
            RecordedCase(inputs, targets)
            for inputs, targets in zip(*(part[:, :_SHOWN].round(4).tolist() for part in own), strict=True)
        ]
        return LiveCases(room.run.id, cases, recorded, recording.takes_more(task))


def _live_case(board: Board, live: LiveInputs) -> LiveCase:
    input_names, output_names = _names(board, board.room, len(live.values))
    return LiveCase(
        board.id,
        board.name,
        input_names[:_SHOWN],
        live.values if len(live.values) <= _SHOWN else None,
        output_names[:_SHOWN],
        [round(value, 4) for value in live.outputs[:_SHOWN]],
        live.problem,
    )


def _names(board: Board, room: Room, count: int) -> tuple[list[str], list[str]]:
    """Of `count` inputs, and of the outputs: the board's own, or those of a challenge that fits."""
    task = room.run.task
    inputs, outputs = [f"x{number}" for number in range(count)], ["y0"]
    if count and len(task.input_names) == count:
        inputs, outputs = list(task.input_names), list(task.output_names)
    return list(board.input_names if len(board.input_names) == count else inputs), list(board.output_names or outputs)


def _run_before(path: Path, room: str, challenge: str) -> int:
    with open_for_reading(path) as database:
        others = [run.id for run in archive.read_runs(database, room) if run.resumable and run.challenge != challenge]
    if not others:
        raise KnobnetError("A challenge needs one case. Record another one first.")
    return others[-1]
