"""Named copies of a room's weights."""

from collections.abc import Iterator
from typing import Any

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.rooms import Room, RoomContext, Rooms, archive
from knobnet_service.runtime import Feature, Source, handles
from knobnet_shared import feeds, views
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import RestoreSnapshot, SaveSnapshot
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name

MOST_SNAPSHOTS = 200  # per room


class Snapshots(Feature):
    def __init__(self, rooms: Rooms, replacer: Replacer, context: RoomContext) -> None:
        self._rooms, self._replacer, self._context, self._store = rooms, replacer, context, context.store
        self._saved = 0

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.SNAPSHOTS, self._view, lambda _: self._saved, 0.1)

    @handles
    async def save(self, command: SaveSnapshot) -> None:
        room, name = self._rooms.get(command.room), clean_name(command.name)
        if len(self._view(room).snapshots) >= MOST_SNAPSHOTS:
            raise KnobnetError(f"A room keeps at most {MOST_SNAPSHOTS} snapshots.")
        run, weights = room.run, archive.pack(room.run.network.vector())
        loss = (await self._context.scores.scored(run)).loss
        row = (room.record.key, name, run.id, loss, self._context.clock.date(), weights)
        self._store.write(object(), "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?)", lambda: row)
        self._saved += 1

    @handles
    async def restore(self, command: RestoreSnapshot) -> Replaced:
        key, database = self._replacer.room(command).record.key, self._store.database
        query = "SELECT run, weights FROM snapshots WHERE id = ? AND room = ?"
        rows = database.execute(query, (str(command.snapshot), key)).fetchall()
        if not rows:
            raise KnobnetError("This room has no such snapshot.")
        [(run, weights)] = rows
        info = archive.read_run(database, key, run)
        return await self._replacer.go_back(command, "snapshot", info, None, info.network(archive.unpack(weights)))

    def _view(self, room: Room) -> views.Snapshots:
        query = """SELECT s.id, s.name, runs.challenge, s.loss, s.at FROM snapshots s JOIN runs ON runs.id = s.run
                   WHERE s.room = ? ORDER BY s.id DESC"""
        rows = self._store.database.execute(query, (room.record.key,))
        return views.Snapshots([views.Snapshot(*row) for row in rows])
