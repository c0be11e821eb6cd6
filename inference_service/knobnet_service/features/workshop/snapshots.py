"""Named copies of a room's weights."""

from knobnet_service.features.workshop.replay import go_back
from knobnet_service.rooms import archive
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands import rooms
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name

MOST_SNAPSHOTS = 200  # per room


def install(hub: Hub) -> None:
    hub.desk.handle(rooms.SaveSnapshot, _save)
    hub.desk.handle(rooms.ListSnapshots, _list)
    hub.desk.handle(rooms.RestoreSnapshot, _restore)


async def _save(call: Call, command: rooms.SaveSnapshot) -> None:
    hub, room, name = call.hub, call.hub.room(command.room), clean_name(command.name)
    if len(_read(hub, room.record.key)) >= MOST_SNAPSHOTS:
        raise KnobnetError(f"A room keeps at most {MOST_SNAPSHOTS} snapshots.")
    run = room.run
    weights = archive.pack(run.network.vector())
    row = (room.record.key, name, run.info.id, (await run.scored()).loss, hub.clock.date(), weights)
    hub.store.write(object(), "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?)", lambda: row)


async def _list(call: Call, command: rooms.ListSnapshots) -> object:
    return {"snapshots": _read(call.hub, call.hub.room(command.room).record.key)}


async def _restore(call: Call, command: rooms.RestoreSnapshot) -> None:
    room, database = call.hub.room(command.room), call.hub.store.database
    query = "SELECT run, weights FROM snapshots WHERE id = ? AND room = ?"
    rows = database.execute(query, (str(command.snapshot), room.record.key)).fetchall()
    if not rows:
        raise KnobnetError("This room has no such snapshot.")
    [(run, weights)] = rows
    info = archive.read_run(database, room.record.key, run)
    await go_back(room, "snapshot", info, info.network(archive.unpack(weights)))


def _read(hub: Hub, room: str) -> list[dict[str, object]]:
    query = """SELECT s.id, s.name, runs.challenge, s.loss, s.at FROM snapshots s JOIN runs ON runs.id = s.run
               WHERE s.room = ? ORDER BY s.id DESC"""
    rows = hub.store.database.execute(query, (room,))
    return [dict(zip(("id", "name", "challenge", "loss", "at"), row, strict=True)) for row in rows]
