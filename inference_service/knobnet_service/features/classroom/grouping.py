"""The ways to divide a class. Each makes a plan, and changes nothing."""

from dataclasses import dataclass, field

from knobnet_service.rooms import Board, Rooms, in_dealing_order
from knobnet_shared.commands.classroom import Grouping
from knobnet_shared.views import MAIN_ROOM


@dataclass
class Plan:
    names: dict[str, str] = field(default_factory=dict)  # of the rooms, by id. Those that are missing are made
    homes: dict[str, str] = field(default_factory=dict)  # each board's room
    roomless: list[str] = field(default_factory=list)  # the boards that get their first own room

    def people(self) -> dict[str, list[str]]:
        """Each room's boards."""
        found: dict[str, list[str]] = {}
        for board, room in self.homes.items():
            found.setdefault(room, []).append(board)
        return found


def plan(grouping: Grouping, team_size: int, rooms: Rooms, boards: list[Board]) -> Plan:
    match grouping:
        case "keep":
            return _as_they_are(rooms, boards)
        case "together":
            return Plan(homes={board.id: MAIN_ROOM for board in boards})
        case "alone":
            return _alone(rooms, boards)
        case "teams":
            return _in_teams(boards, team_size)


def _as_they_are(rooms: Rooms, boards: list[Board]) -> Plan:
    """Those who had gone off on their own come back."""
    homes = {board.id: rooms.by_id.get(board.record.back_to or "", board.room).id for board in boards}
    teams = [room.id for room in rooms.of_class() if not room.record.owner and not room.record.left_over]
    return Plan(dict.fromkeys([*teams, *homes.values()], ""), homes)


def _alone(rooms: Rooms, boards: list[Board]) -> Plan:
    own = {room.record.owner: room.id for room in rooms.of_class()}
    homes = {board.id: own[board.id] for board in boards if board.id in own}
    return Plan(dict.fromkeys(homes.values(), ""), homes, [board.id for board in boards if board.id not in own])


def _in_teams(boards: list[Board], team_size: int) -> Plan:
    present = sum(board.online for board in boards) or len(boards)
    count = max(1, -(-present // team_size))
    names = {f"team-{number}": f"Team {number}" for number in range(1, count + 1)}
    return Plan(names, {board.id: f"team-{dealt % count + 1}" for dealt, board in enumerate(in_dealing_order(boards))})
