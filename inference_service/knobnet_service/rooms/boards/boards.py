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
        self.records = context.store.load(BoardRecord)  # removed ones too
        self._store = context.store
        sessions = context.store.load(Session)
        for record in sorted(self.records.values(), key=lambda record: record.number):
            if record.room is not None:
                self._connect(record, sessions.get(record.id) or Session(), rooms.by_id[record.room])

    def __iter__(self) -> Iterator[Board]:
        return iter(self.by_id.values())

    def get(self, board_id: str) -> Board:
        if board_id not in self.by_id:
            raise KnobnetError(f"There is no board {board_id[:60]!r}.")
        return self.by_id[board_id]

    def inside(self, room: Room) -> list[Board]:
        return [self.by_id[board_id] for board_id in room.members]

    def of_players(self) -> list[Board]:
        """All but the host's."""
        return [board for board in self if board.id != HOST_BOARD]

    def name_of(self, board_id: str) -> str:
        return self.records[board_id].name if board_id in self.records else ""

    def check_space(self) -> None:
        if len(self.by_id) >= MOST_BOARDS:
            raise KnobnetError(f"There can be at most {MOST_BOARDS} boards. Remove some, or start a new class.")

    def add(self, record: BoardRecord, room: Room) -> Board:
        self.check_space()
        self.records[record.id] = record
        board = self._connect(record, Session(), room)
        board.save()
        board.go_to_start()
        return board

    def move(self, board: Board, room: Room) -> None:
        if room is board.room:
            return
        room.check_unlocked("members")
        if board.id != HOST_BOARD:
            board.room.check_unlocked("members")
        self._leave(board)
        board.room, board.record.room, board.turned = room, room.id, None
        room.members[board.id] = board
        board.save()
        room.members_changed()
        board.go_to_start()

    def deal(self, boards: Iterable[Board], rooms: list[Room]) -> None:
        for board in in_dealing_order(boards):
            self.move(board, smallest(rooms))

    def remove(self, board: Board) -> None:
        self._leave(board)
        del self.by_id[board.id]
        board.record.room = None
        board.save()

    def erase_names(self) -> None:
        for record in self.records.values():
            if record.id != HOST_BOARD:
                record.name = record.id if record.id in self.by_id else f"Player {record.number}"
                self._store.save(record.id, record)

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
