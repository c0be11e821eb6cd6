"""Putting boards into rooms."""

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING

from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM

if TYPE_CHECKING:
    from knobnet_service.rooms.boards.board import Board
    from knobnet_service.rooms.room import Room
    from knobnet_service.service.hub import Hub


def joinable_rooms(hub: "Hub") -> list["Room"]:
    """Where the join code leads: to a lobby's teams, nowhere while a contest is on, else to the class's rooms."""
    open_contests = [contest for contest in hub.contests.values() if not contest.is_final]
    if open_contests:
        return [room for contest in open_contests if contest.record.phase == "lobby" for room in contest.rooms]
    teams = [room for room in hub.rooms.values() if not room.record.personal and room.id != MAIN_ROOM]
    in_use = [room for room in teams if not room.contest and (players(room) or not room.run.count)]
    main = hub.rooms[MAIN_ROOM]
    if hub.classroom.joining in ("together", "alone") or not in_use:
        return [main]
    return [main, *in_use] if players(main) else in_use


def players(room: "Room") -> list["Board"]:
    return [board for board in room.boards.values() if board.id != HOST_BOARD]


def attendance(room: "Room") -> list[str]:
    return [board.id for board in players(room) if board.online]


def smallest(rooms: Iterable["Room"]) -> "Room":
    return min(rooms, key=lambda room: len(players(room)))


def check_unlocked(room: "Room") -> None:
    if room.contest and room.contest.record.phase in ("countdown", "running"):
        raise KnobnetError(f"The teams of {room.contest.record.name} are locked while a round is played.")


def move_board(board: "Board", room: "Room") -> None:
    if room is board.room:
        return
    check_unlocked(room)
    if board.id != HOST_BOARD:
        check_unlocked(board.room)
    leave(board)
    board.record.room, board.turned = room.id, None
    room.boards[board.id] = board
    board.save()
    room.deal_shares()
    board.go_to_start()
    room.changed()


def leave(board: "Board") -> None:
    room = board.room
    room.run.release(lambda hold: hold.move.board == board.id)
    del room.boards[board.id]
    room.deal_shares()
    room.changed()


def remove_board(board: "Board") -> None:
    hub, record = board.hub, board.record
    leave(board)
    del hub.boards[board.id]
    hub.accounts_changed |= record.password is not None
    record.room = record.password = record.seat = record.link = None
    board.save()


def in_dealing_order(boards: Iterable["Board"]) -> list["Board"]:
    """At random. Those who are online go first, so that no team is made of absent people."""
    return sorted(boards, key=lambda board: (not board.online, random.random()))


def deal(boards: Iterable["Board"], rooms: list["Room"]) -> None:
    for board in in_dealing_order(boards):
        move_board(board, smallest(rooms))
