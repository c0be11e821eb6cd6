"""Models and data on their way in and out, and the page's network builder. Worker processes do the work."""

from dataclasses import asdict
from pathlib import Path

from knobnet_service.runtime.jobs import library_at
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import imported, variant
from knobnet_shared.commands import rooms
from knobnet_shared.control import Answer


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
    title = Path(command.filename).stem
    return library.keep(title, imported(network, title, library.load(like))).name


async def _build(call: Call, command: rooms.BuildNetwork) -> object:
    hub, room = call.hub, call.hub.room(command.room)
    room.check_free_to_switch()
    name = await hub.jobs.run("slow", _add_variant, hub.data.challenges, command, room.run.challenge.name)
    return await _switch(hub, command.room, name)


def _add_variant(folder: Path, command: rooms.BuildNetwork, base: str) -> str:
    library = library_at(folder)
    built = variant(library.load(base), **{key: value for key, value in asdict(command).items() if key != "room"})
    return library.keep(built.title, built).name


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


async def _switch(hub: Hub, room: str, challenge: str) -> object:
    await hub.directory.refresh_challenges()
    await hub.desk.give(rooms.SwitchChallenge(room, challenge))
    return {"challenge": challenge}
