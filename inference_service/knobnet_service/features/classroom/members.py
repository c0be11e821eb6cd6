"""Adding wired boards; renaming, moving and removing anyone; deleting the rooms that they leave empty."""

from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.roster import HasMarks, Roster
from knobnet_service.rooms import Boards, Rooms, Setups, players
from knobnet_service.runtime import Caller, Feature, handles
from knobnet_shared.commands.classroom import AddBoard, DeleteRoom, MoveBoard, RemoveBoard, RenameBoard
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.names import clean_name
from knobnet_shared.settings import Account
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM


@dataclass
class Members(Feature):
    classes: Classes
    roster: Roster
    own_rooms: OwnRooms
    rooms: Rooms
    boards: Boards
    setups: Setups
    has_marks: HasMarks

    @handles
    async def add_board(self, command: AddBoard) -> Account:
        rooms, board_id = self.rooms, check_id(command.board, "board")
        if board_id in self.boards.records and self.boards.records[board_id].on_screen:
            raise KnobnetError(f"The id {board_id} belongs to an on-screen board. Choose another.")
        room_id = MAIN_ROOM if command.room is None else check_id(command.room, "room")
        if room_id not in rooms.by_id:
            setup = await self.setups.like(rooms.main.run.task)
            if room_id not in rooms.by_id:
                rooms.add(room_id, room_id, setup)
        room = rooms.in_class(room_id)
        if board_id not in self.boards.by_id:
            room.check_unlocked("members")
            self.roster.add_wired(board_id, room)
        elif command.room is not None:
            self.boards.move(self.boards.get(board_id), room)
        return self.roster.account(board_id)

    @handles
    async def rename(self, command: RenameBoard, caller: Caller) -> None:
        classroom = self.classes.by_key[self._class_of(command.board)]
        if caller.is_guest and caller.board != command.board:
            raise KnobnetError("You can change only your own name.", "forbidden")
        if caller.is_guest and classroom.locked:
            raise KnobnetError("The host has locked the class, and the names with it.", "forbidden")
        self.roster.rename(command.board, clean_name(command.name))
        self.own_rooms.follow_name(command.board, classroom.key)

    @handles
    async def move(self, command: MoveBoard) -> None:
        self._check_present(command.board)
        room = self.rooms.in_class(command.room)
        if command.board in self.boards.by_id:
            self.boards.move(self.boards.get(command.board), room)
        else:
            room.check_unlocked("members")
            self.boards.put(command.board, room)

    @handles
    async def remove_board(self, command: RemoveBoard) -> None:
        if command.board == HOST_BOARD:
            raise KnobnetError("The host's own board cannot be removed.")
        self._check_present(command.board)
        self.remove(command.board)

    @handles
    async def delete_room(self, command: DeleteRoom) -> None:
        room = self.rooms.in_class(command.room)
        if room.id == MAIN_ROOM:
            raise KnobnetError("The main room cannot be deleted.")
        if players(room):
            raise KnobnetError(f"{room.record.name} is not empty. Move its people first.")
        room.check_unlocked("run")
        self.own_rooms.delete(room)

    def remove(self, board: str) -> None:
        self.roster.remove(board, self.has_marks)
        self.own_rooms.give_up(board)

    def shut_out(self, board: str) -> None:
        """A student who has marks keeps them, and their place on the list. Any other is removed."""
        student = self.roster.student(board)
        if self.has_marks(student.classroom, self.roster.learner_in(student.classroom, board)):
            self.roster.shut_out(student)
        else:
            self.remove(board)

    def _class_of(self, board: str) -> str:
        if student := self.roster.student_at(board):
            return student.classroom
        return self.boards.get(board).room.record.classroom

    def _check_present(self, board: str) -> None:
        if self._class_of(board) != self.classes.present.key:
            raise KnobnetError("That student is in another class. Open it first.")
