"""How students join, come back, and stay one person."""

from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.name_list import read_names
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.placing import Placing
from knobnet_service.features.classroom.records import StudentRecord
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import Boards, Rooms
from knobnet_service.runtime import Feature, handles
from knobnet_shared.commands import classroom as commands
from knobnet_shared.commands.classroom import Listed, PersonalCodes, Seated
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name
from knobnet_shared.views import MAIN_ROOM

MOST_PASTED = 500


@dataclass
class Students(Feature):
    classes: Classes
    roster: Roster
    placing: Placing
    own_rooms: OwnRooms
    rooms: Rooms
    boards: Boards

    @handles
    async def take_seat(self, command: commands.TakeSeat) -> Seated:
        name, present = clean_name(command.name) if command.name.strip() else None, self.classes.present
        setup = None if command.link else await self.placing.prepare()
        if present is not self.classes.present:
            raise KnobnetError("The host has gone on to another class. Look at the host's screen.", "closed")
        if present.locked:
            raise KnobnetError("The host has locked the class. Ask to be let in.", "closed")
        wish = self._room_of_link(command.link) if command.link else self._picked(command.room)
        self.boards.check_space()
        self.rooms.check_space_for(1 if setup else 0)
        student = self.roster.add_student(name or f"Player {present.seats_taken + 1}")
        present.seats_taken += 1
        student.link, self.boards.records[student.board].back_to = command.link, wish
        self.placing.place(student, setup)
        return self._seated(student, command.link)

    @handles
    async def come_back(self, command: commands.ComeBack) -> Seated:
        setup, student = await self.placing.prepare(), self.roster.with_code(command.code)
        if student is None:
            raise KnobnetError("That is nobody's code. If it was replaced, ask for the new one.", "forbidden")
        if student.classroom == self.classes.present.key and student.board not in self.boards.by_id:
            self.placing.place(student, setup)
        return self._seated(student)

    @handles
    async def follow_link(self, command: commands.FollowLink) -> None:
        student, room = self._in_class(command.board), self.rooms.get(self._room_of_link(command.link))
        board = self.boards.by_id.get(student.board)
        held = room.record.left_over or room.locked("newcomers") or (board and board.room.locked("run"))
        if command.link != student.link and room.id != MAIN_ROOM and not held and not self.classes.present.locked:
            student.link = command.link
            self.roster.save(student)
            self.boards.put(student.board, room)

    @handles
    async def add(self, command: commands.AddStudents) -> Listed:
        names = read_names(command.names)
        if not 0 < len(names) <= MOST_PASTED:
            raise KnobnetError(f"Paste from 1 to {MOST_PASTED} names, one on each line.")
        known = {learner.name.casefold() for learner in self.roster.learners(self.classes.present.key)}
        listed = Listed([], [])
        for name in names:
            (listed.repeated if name.casefold() in known else listed.added).append(name)
            known.add(name.casefold())
        self.roster.check_space_for(len(listed.added))
        for name in listed.added:
            self.roster.add_student(name)
        return listed

    @handles
    async def codes(self, command: commands.ListCodes) -> PersonalCodes:
        roster = self.roster
        students = [roster.student(command.board)] if command.board else roster.students(self.classes.present.key)
        return PersonalCodes({student.board: student.codes[0] for student in students})

    @handles
    async def replace_code(self, command: commands.ReplaceCode) -> None:
        self.roster.replace_code(self._in_class(command.board))

    @handles
    async def merge(self, command: commands.MergeStudents) -> None:
        kept, twin, present = self._in_class(command.kept), self._in_class(command.twin), self.classes.present
        if kept is twin:
            raise KnobnetError("Pick two different students.")
        stays, goes = sorted((kept.board, twin.board), key=self._presence, reverse=True)
        own = [room for each in (kept, twin) if (room := self.own_rooms.find(each.board, present))]
        if len(own) == 2 and stays in own[1].members:
            self.boards.move(self.boards.get(stays), own[0], self.boards.records[stays].back_to)
        self.boards.take_out(goes)
        for room, owner in zip(own, (stays, goes), strict=False):
            room.record.owner = owner
        self.own_rooms.give_up(goes)
        self.roster.merge(kept, twin, stays)
        self.own_rooms.follow_name(stays, present.key)

    def _presence(self, board_id: str) -> tuple[bool, bool]:
        board = self.boards.by_id.get(board_id)
        return bool(board and board.online), board is not None

    def _in_class(self, board: str) -> StudentRecord:
        student = self.roster.student(board)
        if student.classroom != self.classes.present.key:
            raise KnobnetError("That student is in another class. Open it first.")
        return student

    def _room_of_link(self, token: str) -> str:
        link = next((each for each in self.classes.present.links if each.token == token), None)
        if link is None or link.role != "player" or link.room is None:
            raise KnobnetError("This link no longer works. Ask the host for a new one.", "forbidden")
        return link.room

    def _picked(self, room: str | None) -> str | None:
        if room is None or self.classes.present.joining != "pick":
            return None
        if room not in {each.id for each in self.placing.joinable_rooms()}:
            raise KnobnetError("That team cannot be joined now. Pick another.")
        return room

    def _seated(self, student: StudentRecord, link: str | None = None) -> Seated:
        room = self.boards.records[student.board].room
        return Seated(self.roster.seat(student, link), student.board, room, student.classroom)
