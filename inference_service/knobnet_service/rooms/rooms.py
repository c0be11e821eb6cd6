"""The rooms of the present class."""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Protocol, TypeVar

from knobnet_service.rooms.opening import RunOpener, StoredRun, read_stored_run
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.rooms.room import Room, RoomContext
from knobnet_service.rooms.setups import Setup
from knobnet_service.runtime import Signal, Source
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import Feed
from knobnet_shared.views import MAIN_ROOM, Hints

V = TypeVar("V")
MOST_ROOMS = 500


class ClassSettings(Protocol):
    """What rooms take from their class."""

    key: str
    hints: Hints


class Rooms:
    def __init__(self, classroom: ClassSettings, tasks: TaskStore, context: RoomContext) -> None:
        self.by_id: dict[str, Room] = {}
        self.switched: Signal[[Room]] = Signal()  # it has gone on to another run
        self.renamed: Signal[[Room]] = Signal()
        self._tasks, self._context, self._store = tasks, context, context.store
        self._opener = RunOpener(context.store, context.clock)
        self._records = context.store.load(RoomRecord)  # of all classes
        self.open_class(classroom)

    def __iter__(self) -> Iterator[Room]:
        return iter(self.by_id.values())

    @property
    def main(self) -> Room:
        return self.by_id[MAIN_ROOM]

    def get(self, room_id: str) -> Room:
        if room_id not in self.by_id:
            raise KnobnetError(f"There is no room {room_id[:60]!r}.")
        return self.by_id[room_id]

    def as_seen(self, command: ReplacesRun[Any]) -> Room:
        """The command's room, if it is still on the run that the page saw. Ask again after every wait."""
        room = self.get(command.room)
        if command.seen not in (None, room.run.id):
            raise KnobnetError(
                f"Nothing was changed: the room has gone on to {room.run.task.title} meanwhile.", "stale"
            )
        return room

    def source(
        self,
        feed: Feed[V],
        build: Callable[[Room], V | Awaitable[V | None] | None],
        state: Callable[[Room], object],
        interval: float | Callable[[Room], float],
    ) -> Source[Room, V]:
        return Source(feed, self.by_id.get, build, lambda room: (room.run.id, state(room)), interval)

    def open_class(self, classroom: ClassSettings) -> None:
        """Put the present rooms away, and bring back this class's."""
        for room in self:
            self._context.scores.finish(room.run)
        self.classroom = classroom
        self.by_id.clear()
        for record in sorted(self._records.values(), key=lambda record: record.id):
            if record.classroom == classroom.key:
                stored = read_stored_run(self._store.database, self._tasks, record.key, record.run)
                self.by_id[record.id] = Room(record, self._opener.resume(stored), self._context)

    def check_space_for(self, count: int) -> None:
        if len(self.by_id) + count > MOST_ROOMS:
            raise KnobnetError(f"There can be at most {MOST_ROOMS} rooms. “New class” archives the present ones.")

    def add(self, room_id: str, name: str, setup: Setup, personal: bool = False, resumable: bool = True) -> Room:
        self.check_space_for(1)
        key, classroom = secrets.token_hex(6), self.classroom
        run = self._opener.begin(key, setup, resumable)
        record = self._records[key] = RoomRecord(room_id, key, classroom.key, name, run.id, classroom.hints, personal)
        room = self.by_id[room_id] = Room(record, run, self._context)
        room.save()
        return room

    def switch(self, room: Room, setup: Setup, resumable: bool = True) -> None:
        """Go on to another run. The old one stays in the room's history."""
        room.check_unlocked("run")
        self.begin(room, setup, resumable)
        self.switched.emit(room)

    def begin(self, room: Room, setup: Setup, resumable: bool) -> None:
        """Like `switch`, for the feature whose own rule has locked the run."""
        room.replace_run(self._opener.begin(room.record.key, setup, resumable))

    def resume(self, room: Room, stored: StoredRun) -> None:
        room.check_unlocked("run")
        room.replace_run(self._opener.resume(stored))
        self.switched.emit(room)

    def branch(self, room: Room, stored: StoredRun) -> None:
        """Go on to a new run, whose history so far is the stored one's."""
        room.check_unlocked("run")
        room.replace_run(self._opener.branch(stored))
        self.switched.emit(room)

    def rename(self, room: Room, name: str) -> None:
        room.record.name = name
        room.save()
        self.renamed.emit(room)

    def erase_names(self) -> None:
        """Of the rooms of earlier classes."""
        for record in self._records.values():
            if record.classroom != self.classroom.key:
                record.id = record.name = f"room-{record.key}"
                self._store.save(record.key, record)
