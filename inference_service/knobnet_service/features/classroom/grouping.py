"""The ways to divide a class. Each plans the rooms (id: name) and who goes where (board: room), and changes nothing."""

from knobnet_service.features.classroom.teams import in_dealing_order, players
from knobnet_service.rooms.boards.board import Board
from knobnet_service.service.hub import Hub
from knobnet_shared.names import new_id
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM

Plan = tuple[dict[str, str], dict[str, str]]


def as_they_are(hub: Hub, team_size: int) -> Plan:
    return {room.id: room.record.name for room in hub.rooms.values() if players(room) or not room.record.personal}, {}


def together(hub: Hub, team_size: int) -> Plan:
    return {}, {board.id: MAIN_ROOM for board in _students(hub)}


def alone(hub: Hub, team_size: int) -> Plan:
    """A board gets back the room that it had to itself, if nobody else is in it."""
    taken, homes = set(as_they_are(hub, team_size)[0]), {}
    for board in _students(hub):
        has_one = board.room.record.personal and len(players(board.room)) == 1
        homes[board.id] = board.room.id if has_one else new_id(board.id, taken, "room")
        taken.add(homes[board.id])
    return {room: hub.name_of(board) for board, room in homes.items()}, homes


def in_teams(hub: Hub, team_size: int) -> Plan:
    boards = in_dealing_order(_students(hub))
    present = sum(board.online for board in boards) or len(boards)
    count = max(1, -(-present // team_size))
    names = {f"team-{number}": f"Team {number}" for number in range(1, count + 1)}
    return names, {board.id: f"team-{place % count + 1}" for place, board in enumerate(boards)}


def _students(hub: Hub) -> list[Board]:
    return [board for board in hub.boards.values() if board.id != HOST_BOARD]
