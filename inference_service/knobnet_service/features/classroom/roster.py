"""Who is who: the students of all classes, their seats, and the wired boards' accounts."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.personal_codes import is_typed, new_personal_code
from knobnet_service.features.classroom.records import AccountRecord, SeatRecord, StudentRecord, new_key, new_token
from knobnet_service.rooms import Boards, Room
from knobnet_service.rooms.records import BoardRecord
from knobnet_service.runtime import Signal
from knobnet_service.store import Store
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import new_id
from knobnet_shared.passwords import new_password
from knobnet_shared.settings import Account
from knobnet_shared.views import HOST_BOARD

MOST_STUDENTS = 5000  # of all classes


@dataclass(frozen=True)
class Learner:
    """A student, or a wired board within one class."""

    key: str
    name: str
    boards: list[str]  # all that ever were theirs; the present one first


HasMarks = Callable[[str, Learner], bool]  # any progress or contest result, in the class with this key


class Roster:
    def __init__(self, classes: Classes, boards: Boards, store: Store) -> None:
        self.merged: Signal[[str, str]] = Signal()  # the keys of the learner who is kept, and of the twin
        self.erasing: Signal[[str, list[str]]] = Signal()  # a class's key and its learners', while all is still there
        self.room_made: Signal[[Room, Room | None]] = Signal()  # for one student, who is in it; and its model
        self._classes, self._boards, self._store = classes, boards, store
        self._students = store.load(StudentRecord)  # removed ones too
        self._student_at = {board: student for student in self._students.values() for board in student.boards}
        self._seats = store.load(SeatRecord)
        self._accounts = store.load(AccountRecord)

    def learner(self, board: str) -> str:
        """Whose progress a board's work counts for: its student's, or else its own within the present class."""
        student = self._student_at.get(board)
        return student.key if student else f"{self._classes.present.key}/{board}"

    def learners(self, classroom: str) -> list[Learner]:
        """In the order of joining, with those who are listed but never came."""
        record = self._classes.by_key[classroom]
        boards = [each.board for each in self.students(classroom)]
        boards += [each for each in record.wired if each not in record.unlisted]
        found = [self.learner_in(classroom, board) for board in boards]
        return sorted(found, key=lambda learner: self._boards.records[learner.boards[0]].number)

    def learner_in(self, classroom: str, board: str) -> Learner:
        student, name = self._student_at.get(board), self.name_in(classroom, board)
        return Learner(student.key, name, student.boards) if student else Learner(f"{classroom}/{board}", name, [board])

    def name_in(self, classroom: str, board: str) -> str:
        """The wired boards and the host's serve all classes, and have a name in each."""
        if board in self._student_at or board not in self._boards.records:
            return self._boards.name_of(board)
        return self._classes.by_key[classroom].names.get(board, "Host" if board == HOST_BOARD else board)

    def follow_class(self) -> None:
        """Another class is on: the boards that serve all classes take their names in it."""
        present = self._classes.present
        present.unlisted = present.unlisted.difference(self._accounts)
        for board in self._boards.records.keys() - self._student_at.keys():
            self._boards.rename(board, self.name_in(present.key, board))
        self._classes.save()

    def students(self, classroom: str | None = None) -> list[StudentRecord]:
        """Of one class, or of all."""
        return [each for each in self._students.values() if not each.removed and classroom in (None, each.classroom)]

    def student_at(self, board: str | None) -> StudentRecord | None:
        student = self._student_at.get(board or "")
        return student if student and student.board == board and not student.removed else None

    def student(self, board: str | None) -> StudentRecord:
        if student := self.student_at(board):
            return student
        raise KnobnetError("There is no such student. They may have been merged or removed just now.")

    def is_removed(self, board: str) -> bool:
        return board in self._student_at and self._student_at[board].removed

    def with_code(self, typed: str) -> StudentRecord | None:
        return next((each for each in self.students() if any(is_typed(code, typed) for code in each.codes)), None)

    def seats(self) -> dict[str, str]:
        """The board that each token tunes with."""
        return {token: self._students[seat.student].board for token, seat in self._seats.items()}

    def seated_through(self, link: str) -> list[str]:
        return [self._students[seat.student].board for seat in self._seats.values() if seat.link == link]

    def seat(self, student: StudentRecord, link: str | None = None) -> str:
        """The token, which all of a student's browsers share."""
        if tokens := self._tokens(student):
            return tokens[0]
        self._put_seat(token := new_token(), SeatRecord(student.key, link))
        return token

    def account(self, board: str) -> Account:
        return Account(board, self._accounts[board].password)

    def accounts(self) -> list[Account]:
        """Those that the broker should let in now."""
        return [self.account(board) for board in self._accounts if self._boards.get(board).guard.cut_off_until is None]

    def add_board(self, board_id: str, name: str, on_screen: bool) -> None:
        """It is in no room yet."""
        site = self._classes.site
        self._boards.add(BoardRecord(board_id, site.boards_made, name, None, on_screen))
        site.boards_made += 1
        self._classes.save()

    def add_wired(self, board_id: str, room: Room) -> None:
        self._boards.check_space()
        self.add_board(board_id, board_id, on_screen=False)
        self._boards.put(board_id, room)
        present = self._classes.present
        present.wired[board_id], present.unlisted = room.id, present.unlisted - {board_id}
        present.names.pop(board_id, None)
        self._accounts[board_id] = AccountRecord(new_password())
        self._store.save(board_id, self._accounts[board_id])

    def check_space_for(self, count: int) -> None:
        if len(self.students()) + count > MOST_STUDENTS:
            raise KnobnetError(f"All classes together can have at most {MOST_STUDENTS} students. Erase a class.")

    def add_student(self, name: str) -> StudentRecord:
        """To the present class, with no seat and in no room."""
        self.check_space_for(1)
        present = self._classes.present
        board = new_id(f"seat-{self._classes.site.boards_made}", self._boards.records, "seat")
        self.add_board(board, self._unused_name(name, present.key), on_screen=True)
        student = StudentRecord(new_key(), present.key, [board], [new_personal_code()])
        self._students[student.key] = self._student_at[board] = student
        self.save(student)
        return student

    def rename(self, board: str, name: str) -> None:
        student = self.student_at(board)
        name = self._unused_name(name, student.classroom if student else self._classes.present.key, board)
        for each in student.boards if student else [board]:
            self._boards.rename(each, name)
        if student is None:
            self._classes.present.names[board] = name
            self._classes.save()

    def replace_code(self, student: StudentRecord) -> None:
        """Whoever had the old one may have taken a seat with it, so the seats end too."""
        student.codes = [new_personal_code()]
        self._end_seats(student)
        self.save(student)

    def merge(self, kept: StudentRecord, twin: StudentRecord, board: str) -> None:
        """The seats and codes of both lead to `kept` from now on, who tunes with `board`."""
        name = self._boards.name_of(kept.board)
        for token in self._tokens(kept) + self._tokens(twin):
            self._put_seat(token, SeatRecord(kept.key, None))
        kept.boards = sorted(kept.boards + twin.boards, key=lambda each: each != board)
        kept.codes += twin.codes
        for each in kept.boards:
            self._student_at[each] = kept
            self._boards.rename(each, name)
        del self._students[twin.key]
        self._store.delete(StudentRecord, twin.key)
        self.save(kept)
        self.merged.emit(kept.key, twin.key)

    def shut_out(self, student: StudentRecord) -> None:
        """They stay listed, with a new code that only the host can hand out."""
        self._boards.take_out(student.board)
        self.replace_code(student)

    def remove(self, board: str, has_marks: HasMarks) -> None:
        """Ends its seats and codes, or its account. A wired board stays listed in other classes where it has marks."""
        self._boards.take_out(board)
        if student := self.student_at(board):
            student.removed, student.codes = True, []
            self._end_seats(student)
            self.save(student)
        if self._accounts.pop(board, None):
            self._store.delete(AccountRecord, board)
            for each in (each for each in self._classes if board in each.wired):
                if each is self._classes.present or not has_marks(each.key, self.learner_in(each.key, board)):
                    each.unlisted |= {board}
                    self._store.save(each.key, each)

    def erase_class(self, classroom: str) -> None:
        """It is not the present one, so the boards that it shares with other classes bear none of its names."""
        wired = self._classes.by_key[classroom].wired
        students = [each for each in self._students.values() if each.classroom == classroom]
        others = {board for each in self._classes if each.key != classroom for board in each.wired}
        shared = [f"{classroom}/{board}" for board in (HOST_BOARD, *wired)]
        self.erasing.emit(classroom, [student.key for student in students] + shared)
        for student in students:
            self._end_seats(student)
            del self._students[student.key]
            self._store.delete(StudentRecord, student.key)
            for board in student.boards:
                del self._student_at[board]
                self._boards.erase(board)
        for board in wired:
            if board not in others and board not in self._accounts:
                self._boards.erase(board)

    def save(self, student: StudentRecord) -> None:
        self._store.save(student.key, student)
        self._classes.save()

    def _unused_name(self, name: str, classroom: str, own: str | None = None) -> str:
        """A second Sam becomes Sam 2."""
        boards = {HOST_BOARD, *self._accounts, *(student.board for student in self.students(classroom))} - {own or ""}
        taken = {self.name_in(classroom, board).casefold() for board in boards}
        numbered = (f"{name[: limits.NAME_LENGTH - 5]} {number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], numbered) if each.casefold() not in taken)

    def _tokens(self, student: StudentRecord) -> list[str]:
        return [token for token, seat in self._seats.items() if seat.student == student.key]

    def _put_seat(self, token: str, seat: SeatRecord) -> None:
        self._seats[token] = seat
        self._store.save(token, seat)
        self._classes.save()

    def _end_seats(self, student: StudentRecord) -> None:
        for token in self._tokens(student):
            del self._seats[token]
            self._store.delete(SeatRecord, token)
