"""The commands that set a room up, and ask things of it."""

from knobnet_service.rooms.boards.requests import predict_in, show_answer
from knobnet_service.rooms.boards.undoing import undo
from knobnet_service.rooms.opening import set_up, set_up_fresh
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.tasks.formats.pictures import picture_input
from knobnet_shared.commands import rooms
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name, new_id
from knobnet_shared.views import MAIN_ROOM

MOST_FROZEN = 2000
_ROTATION_SECONDS = range(5, 3601)


def install(hub: Hub) -> None:
    hub.desk.handle(rooms.MakeRoom, make_room)
    hub.desk.handle(rooms.RenameRoom, rename_room)
    hub.desk.handle(rooms.SwitchChallenge, switch_challenge)
    hub.desk.handle(rooms.ShareRoom, share_room)
    hub.desk.handle(rooms.RotateShares, rotate_shares)
    hub.desk.handle(rooms.SetHints, set_hints)
    hub.desk.handle(rooms.FreezeParams, freeze_params)
    hub.desk.handle(rooms.Undo, undo_move)
    hub.desk.handle(rooms.PredictRoom, predict_room)


async def make_room(call: Call, command: rooms.MakeRoom) -> object:
    hub, name = call.hub, clean_name(command.name)
    challenge = command.challenge or hub.rooms[MAIN_ROOM].run.challenge.name
    setup = await hub.jobs.run("thread", set_up_fresh, hub.library, challenge)
    return {"room": hub.add_room(new_id(name, hub.rooms, "room"), name, setup).id}


async def rename_room(call: Call, command: rooms.RenameRoom) -> None:
    room = call.hub.room(command.room)
    room.record.name = clean_name(command.name)
    room.save()
    if room.contest:
        room.contest.rename_team(room)


async def switch_challenge(call: Call, command: rooms.SwitchChallenge) -> None:
    hub, room = call.hub, call.hub.room(command.room)
    if command.if_different and room.run.challenge.name == command.challenge:
        return
    room.check_free_to_switch()
    if command.seed is not None and command.seed < 0:
        raise KnobnetError("A seed must not be negative.")
    setup = await hub.jobs.run("thread", set_up_fresh, hub.library, command.challenge, command.seed)
    if command.keep_weights:
        present = room.run.network
        if [t.shape for *_, t in present.tensors()] != [t.shape for *_, t in setup.network.tensors()]:
            raise KnobnetError(f"The weights cannot be kept: {command.challenge} has a network of another shape.")
        setup.network.load_vector(present.vector())
        setup = await hub.jobs.run("thread", set_up, setup.challenge, setup.network)
    hub.room(command.room).switch(setup)


async def share_room(call: Call, command: rooms.ShareRoom) -> None:
    room = call.hub.room(command.room)
    if command.rotate_seconds and command.rotate_seconds not in _ROTATION_SECONDS:
        raise KnobnetError(f"Shares rotate every {_ROTATION_SECONDS[0]} to {_ROTATION_SECONDS[-1]} seconds, or never.")
    room.record.sharing, room.record.rotate_seconds = command.sharing, command.rotate_seconds
    room.save()


async def rotate_shares(call: Call, command: rooms.RotateShares) -> None:
    call.hub.room(command.room).rotate()


async def set_hints(call: Call, command: rooms.SetHints) -> None:
    hub = call.hub
    if command.room is None:
        hub.classroom.hints = command.hints
        hub.save_classroom()
    elif hub.room(command.room).contest:
        raise KnobnetError("All teams get the same hints: they are chosen when the contest is created.")
    for room in hub.rooms.values() if command.room is None else [hub.room(command.room)]:
        room.record.hints = command.hints
        room.save()


async def freeze_params(call: Call, command: rooms.FreezeParams) -> None:
    room = call.hub.room(command.room)
    room.check_free_to_switch()
    if len(command.params) > MOST_FROZEN:
        raise KnobnetError(f"At most {MOST_FROZEN} single parameters can be frozen. Freeze whole layers instead.")
    for param in command.params:
        room.run.network.get(param)
    for layer in command.layers:
        room.run.network.tensor(layer, "weight")
    room.record.frozen, room.record.frozen_layers = frozenset(command.params), frozenset(command.layers)
    room.save()


async def undo_move(call: Call, command: rooms.Undo) -> None:
    board = call.hub.boards.get((call.actor and call.actor.board) or "")
    if board is None or board.record.room != command.room:
        raise KnobnetError("You have no board in this room.")
    undo(board, command.redo)


async def predict_room(call: Call, command: rooms.PredictRoom) -> object:
    room, inputs = call.hub.room(command.room), command.inputs
    if call.file:
        inputs = [(await call.hub.jobs.run("thread", picture_input, call.file, room.run.network)).ravel().tolist()]
    run, outputs = room.run, await predict_in(room, inputs)
    if command.show and not (call.actor and call.actor.role == "viewer"):
        show_answer(room.boards.values(), run, outputs)
    return {"outputs": outputs.tolist(), "inputs": inputs}
