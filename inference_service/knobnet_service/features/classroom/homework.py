"""A student of any class goes to their own room, and back."""

from dataclasses import dataclass, field

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.placing import Placing
from knobnet_service.features.classroom.records import StudentRecord
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import FIRST_CHALLENGE, Boards, Room, RoomContext, Rooms, Setups
from knobnet_service.runtime import Caller, Feature, handles
from knobnet_shared.commands.classroom import SetHomework
from knobnet_shared.errors import KnobnetError

IDLE_SECONDS = 1800.0  # after this, an empty room of a class that is not the present one leaves the memory


@dataclass
class Homework(Feature):
    classes: Classes
    roster: Roster
    placing: Placing
    own_rooms: OwnRooms
    rooms: Rooms
    boards: Boards
    setups: Setups
    context: RoomContext
    _used_at: dict[Room, float] = field(default_factory=dict)

    def tick(self) -> None:
        now, present = self.context.clock.now, self.classes.present.key
        self._used_at = {
            room: now if any(member.online for member in room.members.values()) else self._used_at.get(room, now)
            for room in self.rooms
            if room.record.classroom != present
        }
        for room, used_at in self._used_at.items():
            if now - used_at > IDLE_SECONDS and not self.context.store.problem:
                for board in self.boards.inside(room):
                    self.boards.take_out(board.id, board.record.back_to)
                self.rooms.close(room)

    @handles
    async def set_homework(self, command: SetHomework, caller: Caller) -> None:
        await (self._go_alone if command.on else self._rejoin)(caller.board)

    async def _go_alone(self, board_id: str | None) -> None:
        student, setup = self.roster.student(board_id), None
        model = self._model(student)
        if not self.own_rooms.record(student.board, student.classroom):
            run = model and model.run
            setup = await self.setups.like(run.task if run else await self.setups.read(FIRST_CHALLENGE))
            if model is not self._model(self.roster.student(board_id)) or (model and model.run is not run):
                return await self._go_alone(board_id)
        record, classroom = self.boards.records[student.board], self.classes.by_key[student.classroom]
        if board := self.boards.by_id.get(student.board):
            if board.room.record.owner == board.id:
                return None
            if board.room.locked("run"):
                raise KnobnetError("You are in a contest. You can work on your own once it is over.", "closed")
        else:
            self.boards.check_space()
        back_to = record.room or record.back_to or ""
        if room := self.own_rooms.find(student.board, classroom):
            room.check_unlocked("run")
            self.boards.put(student.board, room, back_to)
        elif setup:
            room = self.own_rooms.make(student.board, classroom, setup)
            self.boards.put(student.board, room, back_to)
            self.roster.room_made.emit(room, model)
        return None

    async def _rejoin(self, board_id: str | None) -> None:
        setup, student = await self.placing.prepare(), self.roster.student(board_id)
        if student.classroom != self.classes.present.key:
            raise KnobnetError("Your class is not on just now.", "closed")
        if (board := self.boards.by_id.get(student.board)) and board.record.back_to is not None:
            board.room.check_unlocked("members")
            self.placing.place(student, setup)

    def _model(self, student: StudentRecord) -> Room | None:
        """A first own room begins with what the student was doing in class, unless that was a contest."""
        board = self.boards.by_id.get(student.board)
        return board.room if board and not board.room.imposed else None
