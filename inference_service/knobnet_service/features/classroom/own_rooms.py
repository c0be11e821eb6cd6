"""The one room that a board has to itself, for homework and for working alone. It is the same all term."""

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.records import ClassRecord
from knobnet_service.rooms import Boards, Room, Rooms, Setup, players
from knobnet_service.rooms.records import RoomRecord
from knobnet_shared.views import HOST_BOARD


class OwnRooms:
    def __init__(self, classes: Classes, rooms: Rooms, boards: Boards) -> None:
        self._classes, self._rooms, self._boards = classes, rooms, boards

    def record(self, board: str, classroom: str) -> RoomRecord | None:
        return next((each for each in self._records(board, classroom) if not each.deleted), None)

    def find(self, board: str, classroom: ClassRecord) -> Room | None:
        """It is opened, if its class is not the present one."""
        record = self.record(board, classroom.key)
        return self._rooms.open_own(record) if record else None

    def make(self, board: str, classroom: ClassRecord, setup: Setup) -> Room:
        record = self._boards.records[board]
        return self._rooms.add_own(board, record.name, setup, classroom, wired=not record.on_screen)

    def follow_name(self, board: str, classroom: str) -> None:
        self._rename(board, classroom, self._boards.name_of(board))

    def give_up(self, board: str) -> None:
        """The board has gone. Its room goes too, or stays as a team. Either way, no contest's team keeps the name."""
        room = self.find(board, self._classes.present)
        self._rename(board, self._classes.present.key, f"Room {self._boards.records[board].number}")
        if room:
            room.record.owner = None
            room.save()
            if not players(room) and not room.locked("run"):
                self.delete(room)

    def delete(self, room: Room) -> None:
        """Any room of the present class that has no players."""
        if HOST_BOARD in room.members:
            self._boards.put(HOST_BOARD, self._rooms.main)
        self._classes.drop_links_to(room.id)
        self._rooms.delete(room)

    def _records(self, board: str, classroom: str) -> list[RoomRecord]:
        """With those of deleted rooms, which may have been teams in contests."""
        return [each for each in self._rooms.records.values() if (each.owner, each.classroom) == (board, classroom)]

    def _rename(self, board: str, classroom: str, name: str) -> None:
        for record in self._records(board, classroom):
            if (room := self._rooms.by_id.get(record.id)) and room.record is record:
                self._rooms.rename(room, name)
            else:
                self._rooms.rename_closed(record, name)
