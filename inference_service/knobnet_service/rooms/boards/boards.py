"""All boards, and putting them into rooms."""

import random
from collections.abc import Iterable, Iterator

from knobnet_service.rooms.boards.board import Board, Session
from knobnet_service.rooms.records import BoardRecord
from knobnet_service.rooms.room import Room, RoomContext
from knobnet_service.rooms.rooms import Rooms
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import HOST_BOARD

MOST_BOARDS = 1000


class Boards:
    def __init__(self, rooms: Rooms, context: RoomContext) -> None:
        self.by_id: dict[str, Board] = {}
        self.records = context.store.load(BoardRecord)  # also those that are in no room
        self._rooms, self._store, self._listing = rooms, context.store, context.listing
        sessions = context.store.load(Session)
        own_rooms = {room.id: room for room in rooms.records.values() if room.stands_alone}
        for record in sorted(self.records.values(), key=lambda record: record.number):
            if record.room is not None:
                room = rooms.by_id.get(record.room) or rooms.open_own(own_rooms[record.room])
                self._connect(record, sessions.get(record.id) or Session(), room)

    def __iter__(self) -> Iterator[Board]:
        return iter(self.by_id.values())

    def get(self, board_id: str) -> Board:
        if board_id not in self.by_id:
            raise KnobnetError(f"There is no board {board_id[:60]!r}.")
        return self.by_id[board_id]

    def inside(self, room: Room) -> list[Board]:
        return [self.by_id[board_id] for board_id in room.members]

    def of_players(self) -> list[Board]:
        """Those in the present class's rooms, but for the host's."""
        present = self._rooms.classroom.key
        return [board for board in self if board.id != HOST_BOARD and board.room.record.classroom == present]

    def name_of(self, board_id: str) -> str:
        return self.records[board_id].name if board_id in self.records else ""

    def check_space(self) -> None:
        if len(self.by_id) >= MOST_BOARDS:
            raise KnobnetError(f"There can be at most {MOST_BOARDS} boards. Remove some, or start a new class.")

    def add(self, record: BoardRecord) -> None:
        self.records[record.id] = record
        self._save(record)

    def rename(self, board_id: str, name: str) -> None:
        self.records[board_id].name = name
        self._save(self.records[board_id])
        if board := self.by_id.get(board_id):
            board.room.changed()

    def move(self, board: Board, room: Room, back_to: str | None = None) -> None:
        if room is not board.room:
            room.check_unlocked("members")
            if board.id != HOST_BOARD:
                board.room.check_unlocked("members")
        self.put(board.id, room, back_to)

    def put(self, board_id: str, room: Room, back_to: str | None = None) -> None:
        """Like `move`, from another room or from none, whatever is locked."""
        record, board = self.records[board_id], self.by_id.get(board_id)
        if board is None:
            self.check_space()
        record.room, record.back_to = room.id, back_to
        self._save(record)
        if board is None:
            board = self._connect(record, Session(), room)
        elif board.room is room:
            return
        else:
            self._leave(board)
            board.room, board.turned, room.members[board_id] = room, None, board
        room.record.left_over &= board_id == HOST_BOARD
        room.save()
        board.go_to_start()

    def deal(self, boards: list[Board], rooms: list[Room]) -> None:
        left = {board.room for board in boards}
        for board in in_dealing_order(boards):
            self.move(board, smallest(rooms))
        for room in left:
            if not players(room) and not room.record.owner and room is not self._rooms.main:
                room.record.left_over = True
                room.save()

    def take_out(self, board_id: str, back_to: str | None = None) -> None:
        """Out of its room, if it is in one."""
        if board := self.by_id.pop(board_id, None):
            self._leave(board)
        record = self.records[board_id]
        record.room, record.back_to = None, back_to
        self._save(record)

    def erase(self, board_id: str) -> None:
        self.take_out(board_id)
        del self.records[board_id]
        self._store.delete(BoardRecord, board_id)
        self._store.delete(Session, board_id)

    def _save(self, record: BoardRecord) -> None:
        self._store.save(record.id, record)
        self._listing.bump()

    def _connect(self, record: BoardRecord, session: Session, room: Room) -> Board:
        board = self.by_id[record.id] = room.members[record.id] = Board(record, session, room)
        return board

    def _leave(self, board: Board) -> None:
        board.let_go()
        del board.room.members[board.id]
        board.room.members_changed()


def players(room: Room) -> list[str]:
    return [board_id for board_id in room.members if board_id != HOST_BOARD]


def smallest(rooms: Iterable[Room]) -> Room:
    return min(rooms, key=lambda room: len(players(room)))


def in_dealing_order(boards: Iterable[Board]) -> list[Board]:
    """At random. Those who are online go first, so that no team is made of absent people."""
    return sorted(boards, key=lambda board: (not board.online, random.random()))
