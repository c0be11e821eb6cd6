"""The open rooms: those of the present class, and the own rooms in which students of other classes are at work."""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Protocol, TypeVar

from knobnet_service.rooms import archive
from knobnet_service.rooms.opening import RunOpener, StoredRun, read_stored_run
from knobnet_service.rooms.records import RoomRecord, own_room_id
from knobnet_service.rooms.room import Room, RoomContext
from knobnet_service.rooms.run import Run
from knobnet_service.rooms.setups import Setup
from knobnet_service.runtime import Signal, Source
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.allowance import Budget, Permit
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import Feed
from knobnet_shared.names import new_id
from knobnet_shared.views import MAIN_ROOM, Hints

V = TypeVar("V")
MOST_ROOMS = 1000


class ClassSettings(Protocol):
    """What rooms take from their class."""

    key: str
    hints: Hints
    permits: frozenset[Permit]
    budget: Budget


class Rooms:
    def __init__(self, classroom: ClassSettings, tasks: TaskStore, context: RoomContext) -> None:
        self.by_id: dict[str, Room] = {}
        self.switched: Signal[[Room]] = Signal()  # it has gone on to another run
        self.renamed: Signal[[RoomRecord]] = Signal()
        self.deleted: Signal[[Room]] = Signal()
        self.erasing: Signal[[list[str]]] = Signal()  # the keys of a class's rooms, while their runs are still there
        self._tasks, self._context, self._store = tasks, context, context.store
        self._opener = RunOpener(context.store, context.clock)
        self.records = context.store.load(RoomRecord)  # of all classes
        self._closed: tuple[int, dict[str, Run]] = (-1, {})  # in one batch, before whose commit the database is behind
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

    def of_class(self) -> list[Room]:
        """Those of the present class."""
        return [room for room in self if room.record.classroom == self.classroom.key]

    def in_class(self, room_id: str) -> Room:
        if self.get(room_id).record.classroom != self.classroom.key:
            raise KnobnetError(f"The room {room_id} belongs to another class.")
        return self.get(room_id)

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
        bytes_per_second: int | Callable[[Room], int] | None = None,
        thins_first: bool = False,
    ) -> Source[Room, V]:
        return Source(
            feed,
            self.by_id.get,
            build,
            lambda room: (room.run.id, state(room)),
            interval,
            bytes_per_second,
            thins_first,
        )

    def revision_of(self, room_id: str) -> int | None:
        return room.revision if (room := self.by_id.get(room_id)) else None

    def open_class(self, classroom: ClassSettings) -> None:
        """Put the present rooms away, but for those in which their owners go on, and bring back this class's."""
        self.classroom = classroom
        for room in list(self):
            if not (room.record.stands_alone and room.record.owner in room.members):
                self.close(room)
        for record in sorted(self.records.values(), key=lambda record: record.id):
            if record.classroom == classroom.key and not record.deleted and record.id not in self.by_id:
                self._open(record)

    def open_own(self, record: RoomRecord) -> Room:
        if record.classroom != self.classroom.key and not record.stands_alone:
            record.id = own_room_id(record.key)
            self._store.save(record.key, record)
        if record.id not in self.by_id:
            self.check_space_for(1)
            self._open(record)
        return self.by_id[record.id]

    def close(self, room: Room) -> None:
        self._context.scores.retire(room.run)
        self._context.scores.finish_retired(room.record.key)
        self._just_closed()[room.record.key] = self.by_id.pop(room.id).run
        self._context.listing.bump()

    def check_space_for(self, count: int) -> None:
        if count and len(self.by_id) + count > MOST_ROOMS:
            raise KnobnetError(f"There can be at most {MOST_ROOMS} rooms. Delete some, or start a new class.")

    def add(self, room_id: str, name: str, setup: Setup, resumable: bool = True) -> Room:
        return self._add(room_id, secrets.token_hex(6), name, setup, self.classroom, resumable)

    def add_own(self, board: str, name: str, setup: Setup, classroom: ClassSettings, wired: bool) -> Room:
        """A wired board's is named after it, for the command line."""
        key = secrets.token_hex(6)
        room = self._add(new_id(board, self.by_id, "room") if wired else own_room_id(key), key, name, setup, classroom)
        room.record.owner = board
        return room

    def switch(self, room: Room, setup: Setup, resumable: bool = True) -> None:
        """Go on to another run. The old one stays in the room's history."""
        room.check_unlocked("run")
        self.begin(room, setup, resumable)
        self.switched.emit(room)

    def begin(self, room: Room, setup: Setup, resumable: bool) -> None:
        """Like `switch`, for the feature whose own rule has locked the run."""
        room.record.left_over = False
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
        self.renamed.emit(room.record)

    def rename_closed(self, record: RoomRecord, name: str) -> None:
        record.name = name
        self._store.save(record.key, record)
        self.renamed.emit(record)

    def delete(self, room: Room) -> None:
        """Nobody is in it."""
        self.deleted.emit(room)
        room.record.deleted = True
        room.save()
        self.close(room)

    def erase_class(self, classroom: str) -> None:
        """Its rooms, with all their runs. It is not the present one, and its boards are gone."""
        keys = [key for key, record in self.records.items() if record.classroom == classroom]
        for room in [room for room in self if room.record.classroom == classroom]:
            self.close(room)
        self.erasing.emit(keys)
        for key in keys:
            del self.records[key]
            self._store.delete(RoomRecord, key)
        archive.erase_rooms(self._store, keys)

    def _add(
        self, room_id: str, key: str, name: str, setup: Setup, classroom: ClassSettings, resumable: bool = True
    ) -> Room:
        self.check_space_for(1)
        run = self._opener.begin(key, setup, resumable)
        record = self.records[key] = RoomRecord(room_id, key, classroom.key, name, run.id, classroom.hints)
        record.permits, record.budget = classroom.permits, classroom.budget
        room = self.by_id[room_id] = Room(record, run, self._context)
        room.save()
        return room

    def _open(self, record: RoomRecord) -> None:
        run = self._just_closed().get(record.key)
        run = run or self._opener.resume(read_stored_run(self._store.database, self._tasks, record.key, record.run))
        self.by_id[record.id] = Room(record, run, self._context)
        self._context.listing.bump()

    def _just_closed(self) -> dict[str, Run]:
        if self._closed[0] != self._context.clock.batch:
            self._closed = self._context.clock.batch, {}
        return self._closed[1]
