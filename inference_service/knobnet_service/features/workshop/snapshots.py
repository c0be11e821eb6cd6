"""Named copies of a room's weights."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import Array
from knobnet_service.rooms import Parent, Room, RoomContext, Rooms, SetAll, Setups, archive
from knobnet_service.runtime import Feature, Source, handles
from knobnet_service.tasks.store import TaskStore
from knobnet_shared import feeds, views
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import DeleteSnapshot, RenameSnapshot, RestoreSnapshot, SaveSnapshot
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name

MOST_SNAPSHOTS = 200  # per room


class Snapshots(Feature):
    def __init__(
        self, rooms: Rooms, replacer: Replacer, setups: Setups, tasks: TaskStore, context: RoomContext
    ) -> None:
        self._rooms, self._replacer, self._setups, self._tasks = rooms, replacer, setups, tasks
        self._context, self._store = context, context.store
        self._changes = 0
        (self._last_id,) = self._store.database.execute("SELECT coalesce(max(id), 0) FROM snapshots").fetchone()

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.SNAPSHOTS, self._view, lambda _: self._changes, 0.1)

    @handles
    async def save(self, command: SaveSnapshot) -> None:
        room, name = self._rooms.get(command.room), clean_name(command.name)
        if len(self._view(room).snapshots) >= MOST_SNAPSHOTS:
            raise KnobnetError(f"A room keeps at most {MOST_SNAPSHOTS} snapshots. Delete some.")
        run, weights = room.run, archive.pack(room.run.network.vector())
        loss = (await self._context.scores.scored(run)).loss
        self._last_id += 1  # never a deleted one's, which a page may still show
        row = (self._last_id, room.record.key, name, run.id, loss, self._context.clock.date(), weights)
        self._write("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?)", *row)

    @handles
    async def restore(self, command: RestoreSnapshot) -> Replaced:
        room = self._replacer.room(command)
        run, weights = self._find(room, command.snapshot)
        info, present = archive.read_run(self._store.database, room.record.key, run), room.run.info
        if (info.task, info.architecture) == (present.task, present.architecture):
            return self._replacer.replace(command, lambda room: room.change(SetAll("snapshot", weights)))
        task = await self._setups.stored(info.task)
        setup = await self._setups.exactly(task, info.network(weights), Parent(info.id, None))
        return self._replacer.switch(command, setup, "snapshot")

    @handles
    async def rename(self, command: RenameSnapshot) -> None:
        self._find(self._rooms.get(command.room), command.snapshot)
        self._write("UPDATE snapshots SET name = ? WHERE id = ?", clean_name(command.name), command.snapshot)

    @handles
    async def delete(self, command: DeleteSnapshot) -> None:
        self._find(self._rooms.get(command.room), command.snapshot)
        self._write("DELETE FROM snapshots WHERE id = ?", command.snapshot)

    def _write(self, statement: str, *values: object) -> None:
        self._store.write(object(), statement, lambda: values)
        self._changes += 1

    def _find(self, room: Room, snapshot: int) -> tuple[int, Array]:
        """Its run and its weights."""
        query = "SELECT run, weights FROM snapshots WHERE id = ? AND room = ?"
        for run, weights in self._store.database.execute(query, (str(snapshot), room.record.key)).fetchall():
            return run, archive.unpack(weights)
        raise KnobnetError("This room has no such snapshot.")

    def _view(self, room: Room) -> views.Snapshots:
        query = """SELECT s.id, s.name, runs.challenge, s.loss, s.at, runs.task
                   FROM snapshots s JOIN runs ON runs.id = s.run WHERE s.room = ? ORDER BY s.id DESC"""
        rows, title = self._store.database.execute(query, (room.record.key,)), cache(self._tasks.title)
        return views.Snapshots(
            [
                views.Snapshot(id_, name, challenge, loss, at, title(task))
                for id_, name, challenge, loss, at, task in rows
            ]
        )
