"""The ways to divide a class. Each plans the rooms (id: name) and who goes where (board: room), and changes nothing."""

from knobnet_service.rooms import Board, Rooms, in_dealing_order, players
from knobnet_shared.commands.classroom import Grouping
from knobnet_shared.names import new_id
from knobnet_shared.views import MAIN_ROOM

Plan = tuple[dict[str, str], dict[str, str]]


def plan(grouping: Grouping, team_size: int, rooms: Rooms, boards: list[Board]) -> Plan:
    in_use = {room.id: room.record.name for room in rooms if players(room) or not room.record.personal}
    match grouping:
        case "keep":
            return in_use, {}
        case "together":
            return {}, {board.id: MAIN_ROOM for board in boards}
        case "alone":
            return _alone(boards, set(in_use))
        case "teams":
            return _in_teams(boards, team_size)


def _alone(boards: list[Board], taken: set[str]) -> Plan:
    """A board gets back the room that it had to itself, if nobody else is in it."""
    homes = {}
    for board in boards:
        has_one = board.room.record.personal and len(players(board.room)) == 1
        homes[board.id] = board.room.id if has_one else new_id(board.id, taken, "room")
        taken.add(homes[board.id])
    return {homes[board.id]: board.name for board in boards}, homes


def _in_teams(boards: list[Board], team_size: int) -> Plan:
    present = sum(board.online for board in boards) or len(boards)
    count = max(1, -(-present // team_size))
    names = {f"team-{number}": f"Team {number}" for number in range(1, count + 1)}
    return names, {board.id: f"team-{dealt % count + 1}" for dealt, board in enumerate(in_dealing_order(boards))}
