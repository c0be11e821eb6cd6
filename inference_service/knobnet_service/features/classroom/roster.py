"""Who is who: students, their seats, and the wired boards' accounts."""

import itertools

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.records import AccountRecord, SeatRecord, StudentRecord, new_key, new_token
from knobnet_service.rooms import Board, Boards, Room
from knobnet_service.rooms.records import BoardRecord
from knobnet_service.store import Store
from knobnet_shared import limits
from knobnet_shared.passwords import new_password
from knobnet_shared.settings import Account


class Roster:
    def __init__(self, classes: Classes, boards: Boards, store: Store) -> None:
        self._classes, self._boards, self._store = classes, boards, store
        self._students = store.load(StudentRecord)  # of all classes
        self._student_at = {student.board: student for student in self._students.values()}
        self._seats = store.load(SeatRecord)
        self._accounts = store.load(AccountRecord)

    def learner(self, board: str) -> str:
        """Whose progress a board's work counts for: its student's, or else its own within the present class."""
        student = self._student_at.get(board)
        return student.key if student else f"{self._classes.present.key}/{board}"

    def seats(self) -> dict[str, str]:
        """The board that each token tunes with."""
        return {token: self._students[seat.student].board for token, seat in self._seats.items()}

    def seated_through(self, link: str) -> list[Board]:
        students = (self._students[seat.student] for seat in self._seats.values() if seat.link == link)
        return [self._boards.get(student.board) for student in students]

    def account(self, board: str) -> Account:
        return Account(board, self._accounts[board].password)

    def accounts(self) -> list[Account]:
        """Those that the broker should let in now."""
        return [self.account(board) for board in self._accounts if self._boards.get(board).guard.cut_off_until is None]

    def add_board(self, board_id: str, name: str, room: Room, on_screen: bool) -> Board:
        site = self._classes.site
        board = self._boards.add(BoardRecord(board_id, site.boards_made, name, room.id, on_screen), room)
        site.boards_made += 1
        self._classes.save()
        return board

    def add_wired(self, board_id: str, room: Room) -> None:
        self.add_board(board_id, board_id, room, on_screen=False)
        self._accounts[board_id] = AccountRecord(new_password())
        self._store.save(board_id, self._accounts[board_id])

    def add_student(self, board_id: str, name: str, room: Room, link: str | None) -> str:
        """Gives the token of the student's seat."""
        self.add_board(board_id, name, room, on_screen=True)
        student, token = StudentRecord(new_key(), self._classes.present.key, name, board_id), new_token()
        self._students[student.key] = self._student_at[board_id] = student
        self._seats[token] = SeatRecord(student.key, link)
        self._store.save(student.key, student)
        self._store.save(token, self._seats[token])
        return token

    def unused_name(self, name: str, own: Board | None = None) -> str:
        """A second Sam becomes Sam 2."""
        taken = {board.name.casefold() for board in self._boards if board is not own}
        numbered = (f"{name[: limits.NAME_LENGTH - 5]} {number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], numbered) if each.casefold() not in taken)

    def rename(self, board: Board, name: str) -> None:
        board.record.name = self.unused_name(name, board)
        board.save()
        if student := self._student_at.get(board.id):
            self._follow_board(student)

    def remove(self, board: Board) -> None:
        """Ends its seats or its account."""
        self._boards.remove(board)
        for token in [token for token, seated in self.seats().items() if seated == board.id]:
            del self._seats[token]
            self._store.delete(SeatRecord, token)
        if self._accounts.pop(board.id, None):
            self._store.delete(AccountRecord, board.id)

    def erase_names(self) -> None:
        self._boards.erase_names()
        for student in self._students.values():
            self._follow_board(student)

    def _follow_board(self, student: StudentRecord) -> None:
        student.name = self._boards.name_of(student.board)
        self._store.save(student.key, student)
