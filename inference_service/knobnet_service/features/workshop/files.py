"""Models and data on their way in and out, and the page's network builder. Worker processes do the work."""

from dataclasses import asdict
from pathlib import Path

from knobnet_service.runtime.jobs import library_at
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Library
from knobnet_shared.commands import rooms
from knobnet_shared.control import Answer
from knobnet_shared.names import new_id


def install(hub: Hub) -> None:
    hub.desk.handle(rooms.ExportRoom, _export)
    hub.desk.handle(rooms.ImportModel, _import)
    hub.desk.handle(rooms.AddChallenge, _add_challenge)
    hub.desk.handle(rooms.BuildNetwork, _build)


async def _export(call: Call, command: rooms.ExportRoom) -> object:
    run = call.hub.room(command.room).run
    network = run.network.copy()
    network.input_names = run.challenge.column_names
    return Answer({}, await call.hub.jobs.run("slow", formats.encode, network, command.extension))


async def _import(call: Call, command: rooms.ImportModel) -> object:
    hub, room = call.hub, call.hub.room(command.room)
    room.check_free_to_switch()
    name = await hub.jobs.run("slow", _add_model, hub.data.challenges, command, call.file, room.run.challenge.name)
    return await _switch(hub, command.room, name)


def _add_model(folder: Path, command: rooms.ImportModel, content: bytes, like: str) -> str:
    library, network = library_at(folder), formats.decode(content, command.filename, command.activation)
    name = _unused_name(library, Path(command.filename).stem)
    library.add_network(name, network, library.load(like))
    return name


async def _build(call: Call, command: rooms.BuildNetwork) -> object:
    hub, room = call.hub, call.hub.room(command.room)
    room.check_free_to_switch()
    name = await hub.jobs.run("slow", _add_variant, hub.data.challenges, command, room.run.challenge.name)
    return await _switch(hub, command.room, name)


def _add_variant(folder: Path, command: rooms.BuildNetwork, base: str) -> str:
    library = library_at(folder)
    name = _unused_name(library, base.rstrip("0123456789").rstrip("-"))
    library.build(name, base, **{key: value for key, value in asdict(command).items() if key != "room"})
    return name


async def _add_challenge(call: Call, command: rooms.AddChallenge) -> object:
    hub = call.hub
    added = await hub.jobs.run("slow", _add_file, hub.data.challenges, command, call.file)
    await hub.directory.refresh_challenges()
    return added


def _add_file(folder: Path, command: rooms.AddChallenge, content: bytes) -> dict[str, object]:
    library = library_at(folder)
    if command.filename.lower().endswith(".toml"):
        added = library.add_toml(command.name, content)
    else:
        added = library.add_table(command.name, content, command.filename, command.targets, hidden=command.hidden)
    return {"challenge": added.name, "rows": added.rows, "inputs": added.input_names, "targets": added.target_names}


def _unused_name(library: Library, wanted: str) -> str:
    return new_id(wanted, {each.name for each in library.list()}, "model")


async def _switch(hub: Hub, room: str, challenge: str) -> object:
    await hub.directory.refresh_challenges()
    await hub.desk.give(rooms.SwitchChallenge(room, challenge))
    return {"challenge": challenge}
