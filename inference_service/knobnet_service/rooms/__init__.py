"""Rooms, runs, moves and boards. Nothing here knows of a contest, a lesson or a student."""

from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.boards import Boards, in_dealing_order, players, smallest
from knobnet_service.rooms.room import Room, RoomContext, SetAll
from knobnet_service.rooms.rooms import Rooms
from knobnet_service.rooms.rules import Refusal, Rule, Setting
from knobnet_service.rooms.run import Run, SetOne
from knobnet_service.rooms.setups import FIRST_CHALLENGE, Parent, Setup, Setups, set_up

__all__ = [
    "FIRST_CHALLENGE",
    "Board",
    "Boards",
    "Parent",
    "Refusal",
    "Room",
    "RoomContext",
    "Rooms",
    "Rule",
    "Run",
    "SetAll",
    "SetOne",
    "Setting",
    "Setup",
    "Setups",
    "in_dealing_order",
    "players",
    "set_up",
    "smallest",
]
