"""What viewers on the internet may see of a room's name."""

from knobnet_service.rooms import Boards, Rooms
from knobnet_shared.initials import initials


class RoomNames:
    def __init__(self, rooms: Rooms, boards: Boards) -> None:
        self._rooms, self._boards = rooms, boards

    def __call__(self, room_id: str, name: str) -> str:
        """A team's name stays, unless it is somebody's own. A room that is gone may have been."""
        room = self._rooms.by_id.get(room_id)
        is_team = room and not room.record.owner and not room.record.stands_alone
        return (
            name if is_team and all(board.name != name for board in self._boards.records.values()) else initials(name)
        )
