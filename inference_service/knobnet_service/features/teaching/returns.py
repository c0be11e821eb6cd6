"""The runs to which a class's rooms go back. They are read before any room is switched, so no move can come between."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from knobnet_service.features.teaching.attempts import Attempt, Attempts
from knobnet_service.rooms import Room, Run
from knobnet_service.rooms.opening import StoredRun, read_stored_run
from knobnet_service.runtime import Jobs
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.store import TaskStore


@dataclass
class Returns:
    model: Attempt
    attempts: Attempts
    goes_back: Callable[[Room, Attempt, list[str]], bool]  # with these people in it
    database: Path
    tasks: TaskStore
    jobs: Jobs
    claimed: dict[Room, tuple[Attempt, StoredRun | None]] = field(default_factory=dict)  # None: it is on that run
    _latest: dict[Room, Attempt] = field(default_factory=dict)
    _read: dict[tuple[Run, int], StoredRun] = field(default_factory=dict)  # good while the room stays on that Run

    async def catch_up(self, rooms: list[Room]) -> bool:
        by_key = self.attempts.latest_by_room(self.model.lesson)
        found = ((room, by_key.get(room.record.key)) for room in rooms)
        self._latest = {room: last for room, last in found if last and last.task == self.model.task}
        wanted = {(room.run, last.run): last for room, last in self._latest.items() if last.run != room.run.id}
        missing = {key: last for key, last in wanted.items() if key not in self._read}
        if missing:
            await self.jobs.committed()
            runs = await self.jobs.run("thread", read_runs, self.database, self.tasks, list(missing.values()))
            self._read.update(zip(missing, runs, strict=True))
        return bool(missing)

    def claim(self, room: Room, people: list[str]) -> bool:
        if (last := self._latest.get(room)) and self.goes_back(room, last, people):
            self.claimed[room] = last, self._read.get((room.run, last.run))
        return room in self.claimed


def read_runs(path: Path, tasks: TaskStore, attempts: list[Attempt]) -> list[StoredRun]:
    with open_for_reading(path) as database:
        return [read_stored_run(database, tasks, attempt.room, attempt.run) for attempt in attempts]
