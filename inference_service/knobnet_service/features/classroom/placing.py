"""Finds students their room: with the class, wherever that is by now, or on their own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.contests import ClassContests
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.records import StudentRecord
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import Boards, Room, RoomContext, Rooms, Setup, Setups, players, smallest
from knobnet_service.runtime import Feature, Jobs
from knobnet_shared.errors import KnobnetError


@dataclass
class Placing(Feature):
    classes: Classes
    roster: Roster
    own_rooms: OwnRooms
    rooms: Rooms
    boards: Boards
    setups: Setups
    contests: ClassContests
    context: RoomContext
    jobs: Jobs
    will_return: Callable[[Room, Room], bool]  # an own room, to its earlier work on the other room's lesson
    _looked_at: int = -1

    def tick(self) -> None:
        if self._looked_at != self.context.listing.number and not self.context.store.problem:
            self._looked_at = self.context.listing.number
            for student in self.waiting():
                self.jobs.spawn(self._try_again(student))

    def waiting(self) -> list[StudentRecord]:
        """Those of the present class who have come, and are in no room."""
        unplaced = set(self.roster.seats().values()) - self.boards.by_id.keys()
        return [student for student in self.roster.students(self.classes.present.key) if student.board in unplaced]

    def joinable_rooms(self) -> list[Room]:
        """Where the join code leads: to a contest's teams, nowhere during its rounds, else to the class's rooms."""
        if competing := self.contests.unfinished_teams():
            return [room for room in competing if not room.locked("newcomers")]
        main = self.rooms.main
        teams = [room for room in self.rooms.of_class() if not room.record.owner and room is not main]
        in_use = [room for room in teams if not self.contests.is_team(room) and (players(room) or _is_new(room))]
        if self.classes.present.joining in ("together", "alone") or not in_use:
            return [main]
        return [main, *in_use] if players(main) else in_use

    async def prepare(self) -> Setup | None:
        """What `place` needs while each student works alone: a start on the task that main has on return."""
        while self.classes.present.joining == "alone" and not self.contests.unfinished_teams():
            run = self.rooms.main.run
            setup = await self.setups.like(run.task)
            if run is self.rooms.main.run and self.classes.present.joining == "alone":
                return setup
        return None

    def place(self, student: StudentRecord, setup: Setup | None) -> None:
        """Into the room that the student left or asked for, else as a newcomer. During a round, into none yet."""
        board, offered = student.board, self.joinable_rooms()
        room = self.rooms.by_id.get(self.boards.records[board].back_to or "")
        if room is None or room.record.left_over:
            if setup is not None and not self.contests.unfinished_teams():
                return self._place_alone(board, setup)
            room = smallest(offered) if offered else None
        if room and not room.locked("newcomers"):
            self.boards.put(board, room)
        elif board in self.boards.by_id:
            self.boards.take_out(board, room.id if room else None)
        return None

    def _place_alone(self, board: str, setup: Setup) -> None:
        room = self.own_rooms.find(board, self.classes.present)
        if room is None:
            self.boards.check_space()
            room = self.own_rooms.make(board, self.classes.present, setup)
        elif not self.will_return(room, self.rooms.main):
            self.rooms.switch(room, setup)
        self.boards.put(board, room)
        self.roster.room_made.emit(room, self.rooms.main)

    async def _try_again(self, student: StudentRecord) -> None:
        with suppress(KnobnetError):  # such as a limit: the host sees who is still waiting
            setup = await self.prepare()
            if student in self.waiting():
                self.place(student, setup)


def _is_new(room: Room) -> bool:
    return not room.run.count and not room.record.left_over
