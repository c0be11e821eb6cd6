"""A room as it was after any move, and going on from there."""

from pathlib import Path

from knobnet_service.features.teaching import pictures
from knobnet_service.network import Network
from knobnet_service.rooms import archive
from knobnet_service.rooms.archive import RunInfo
from knobnet_service.rooms.frame import still_frame
from knobnet_service.rooms.judge import Verdict, is_heavy
from knobnet_service.rooms.layout import room_layout
from knobnet_service.rooms.moves import How
from knobnet_service.rooms.opening import set_up
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.run import Setup
from knobnet_service.rooms.tensors import quantized
from knobnet_service.runtime.jobs import Lane, library_at
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Library
from knobnet_shared.commands import rooms
from knobnet_shared.errors import KnobnetError


def install(hub: Hub) -> None:
    hub.desk.handle(rooms.ReplayMove, _replay_move)
    hub.desk.handle(rooms.ContinueFrom, _continue_from)


async def go_back(room: Room, how: How, info: RunInfo, network: Network) -> None:
    """Take up earlier weights: as a move if they are of this challenge and shape, else as a new run."""
    hub, present = room.hub, room.run.info
    if (info.challenge, info.architecture) == (present.challenge, present.architecture):
        room.replace_weights(how, network.vector())
        return
    if refusal := room.closed(how):
        raise refusal
    setup = await hub.jobs.run("thread", _set_up, hub.library, info, network)
    hub.room(room.id).switch(setup)


def _set_up(library: Library, info: RunInfo, network: Network) -> Setup:
    return set_up(library.load(info.challenge), network)


def _judge(folder: Path, info: RunInfo, network: Network) -> Verdict:
    return _set_up(library_at(folder), info, network).judge.first


def _read_network(path: Path, room: str, run: int, number: int) -> tuple[RunInfo, Network]:
    with open_for_reading(path) as database:
        info, total = archive.read_run(database, room, run), archive.count_moves(database, run)
        if not 0 <= number <= total:
            raise KnobnetError(f"That run has moves 1 to {total}; 0 is its start.")
        return info, info.network(archive.read_state(database, run, number)[1])


async def _network_at(room: Room, run: int, number: int) -> tuple[RunInfo, Network]:
    await room.hub.committed()
    return await room.hub.jobs.run("thread", _read_network, room.hub.store.path, room.record.key, run, number)


async def _replay_move(call: Call, command: rooms.ReplayMove) -> object:
    hub, room = call.hub, call.hub.room(command.room)
    info, network = await _network_at(room, command.run, command.number)
    challenge = await hub.jobs.run("thread", hub.library.load, info.challenge)
    lane: Lane = "slow" if is_heavy(network, len(challenge.train)) else "thread"
    verdict = await hub.jobs.run(lane, _judge, hub.data.challenges, info, network)
    frame = still_frame(room.id, info.id, -1 - command.number, command.number, network, verdict)
    drawn = pictures.can_picture(network)
    return {
        "layout": room_layout(room.record, info.id, challenge, network),
        "frame": frame,
        "tensors": quantized(network, info.id, frame.version) if frame.weights is None else None,
        "pictures": pictures.draw(network, pictures.bounds_of(challenge.train), info.id, frame.version)
        if drawn
        else None,
    }


async def _continue_from(call: Call, command: rooms.ContinueFrom) -> None:
    info, network = await _network_at(call.hub.room(command.room), command.run, command.number)
    await go_back(call.hub.room(command.room), "replay", info, network)
