"""How boards and browsers join, move and leave."""

import itertools

from knobnet_service.features.classroom.record import new_token
from knobnet_service.features.classroom.teams import check_unlocked, joinable_rooms, move_board, remove_board, smallest
from knobnet_service.rooms.boards.board import Board, BoardRecord
from knobnet_service.rooms.opening import set_up_fresh
from knobnet_service.rooms.room import Room
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared import limits
from knobnet_shared.commands import classroom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.names import clean_name, new_id
from knobnet_shared.passwords import new_password
from knobnet_shared.settings import Account
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM

_SEAT_PREFIX = "seat-"


def accounts(hub: Hub) -> list[Account]:
    """The boards that the broker should let in now."""
    allowed = (board for board in hub.boards.values() if board.guard.cut_off_until is None)
    return [Account(board.id, board.record.password) for board in allowed if board.record.password]


def enrol(hub: Hub, board_id: str, name: str, room: Room, **secrets: str | None) -> Board:
    board = hub.add_board(BoardRecord(board_id, hub.classroom.boards_made, name, room.id, **secrets))
    hub.classroom.boards_made += 1
    hub.save_classroom()
    return board


async def add_board(call: Call, command: classroom.AddBoard) -> object:
    hub, board_id = call.hub, check_id(command.board, "board")
    if board_id in hub.boards and hub.boards[board_id].record.password is None:
        raise KnobnetError(f"The id {board_id} belongs to an on-screen board. Choose another.")
    room_id = MAIN_ROOM if command.room is None else check_id(command.room, "room")
    if room_id not in hub.rooms:
        setup = await hub.jobs.run("thread", set_up_fresh, hub.library, hub.rooms[MAIN_ROOM].run.challenge.name)
        if room_id not in hub.rooms:
            hub.add_room(room_id, room_id, setup)
    if board_id not in hub.boards:
        check_unlocked(hub.rooms[room_id])
        enrol(hub, board_id, board_id, hub.rooms[room_id], password=new_password())
        hub.accounts_changed = True
    elif command.room is not None:
        move_board(hub.boards[board_id], hub.rooms[room_id])
    return {"username": board_id, "password": hub.boards[board_id].record.password}


async def take_seat(call: Call, command: classroom.TakeSeat) -> object:
    hub = call.hub
    name = clean_name(command.name) if command.name.strip() else None
    room = _room_for(hub, command)
    alone = command.link is None and hub.classroom.joining == "alone" and room.contest is None
    setup = (
        await hub.jobs.run("thread", set_up_fresh, hub.library, hub.rooms[MAIN_ROOM].run.challenge.name)
        if alone
        else None
    )
    hub.classroom.seats_taken += 1
    name = _unused_name(hub, name or f"Player {hub.classroom.seats_taken}")
    board_id = new_id(f"{_SEAT_PREFIX}{hub.classroom.boards_made}", hub.board_records, "seat")
    if setup is not None:
        room = hub.add_room(new_id(board_id, hub.rooms, "room"), name, setup, personal=True)
    board = enrol(hub, board_id, name, room, seat=new_token(), link=command.link)
    return {"token": board.record.seat, "board": board.id, "room": room.id}


async def rename_board(call: Call, command: classroom.RenameBoard) -> None:
    hub, actor, board = call.hub, call.actor, call.hub.board(command.board)
    if actor and actor.role != "host":
        if actor.board != board.id:
            raise KnobnetError("You can change only your own name.")
        if hub.classroom.locked:
            raise KnobnetError("The host has locked the class, and the names with it.")
    board.record.name = _unused_name(hub, clean_name(command.name), board)
    board.save()
    if board.room.record.personal:
        board.room.record.name = board.name
    board.room.save()


async def move(call: Call, command: classroom.MoveBoard) -> None:
    move_board(call.hub.board(command.board), call.hub.room(command.room))


async def remove(call: Call, command: classroom.RemoveBoard) -> None:
    if command.board == HOST_BOARD:
        raise KnobnetError("The host's own board cannot be removed.")
    remove_board(call.hub.board(command.board))


def _room_for(hub: Hub, command: classroom.TakeSeat) -> Room:
    if hub.classroom.locked:
        raise KnobnetError("The host has locked the class. Ask to be let in.")
    if command.link is not None:
        link = next((each for each in hub.classroom.links if each.token == command.link), None)
        if link is None or link.role != "player":
            raise KnobnetError("This link no longer works. Ask the host for a new one.")
        room = hub.room(link.room or "")
        if room.contest and room.contest.record.phase not in ("lobby", "final"):
            raise KnobnetError("The contest has begun, and its teams are locked.")
        return room
    offered = {room.id: room for room in joinable_rooms(hub)}
    if not offered:
        raise KnobnetError("The contest has begun, and its teams are locked.")
    if command.room is None or hub.classroom.joining != "pick":
        return smallest(offered.values())
    if command.room not in offered:
        raise KnobnetError("That team cannot be joined now. Pick another.")
    return offered[command.room]


def _unused_name(hub: Hub, name: str, own: Board | None = None) -> str:
    """A second Sam becomes Sam 2."""
    taken = {board.name.casefold() for board in hub.boards.values() if board is not own}
    numbered = (f"{name[: limits.NAME_LENGTH - 5]} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in taken)
