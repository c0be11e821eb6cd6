"""Making a class, going from one to another, and erasing one."""

import shutil
from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.contests import ClassContests
from knobnet_service.features.classroom.records import ClassRecord
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import FIRST_CHALLENGE, Boards, Rooms, Setup, Setups, set_up
from knobnet_service.runtime import Feature, Jobs, handles
from knobnet_shared.commands.classroom import EraseClass, NewClass, OpenClass
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM


@dataclass
class ClassChange(Feature):
    classes: Classes
    roster: Roster
    rooms: Rooms
    boards: Boards
    setups: Setups
    contests: ClassContests
    data: DataFolder
    jobs: Jobs

    def __post_init__(self) -> None:
        if MAIN_ROOM not in self.rooms.by_id:
            task = self.setups.read_now(FIRST_CHALLENGE)
            self.roster.add_board(HOST_BOARD, "Host", on_screen=True)
            self.boards.put(HOST_BOARD, self.rooms.add(MAIN_ROOM, "Main", set_up(task, task.start())))

    @handles
    async def new_class(self, command: NewClass) -> None:
        setup = await self._first_setup()
        record = self.classes.add(command.name)
        record.hints = self.classes.present.hints
        self._switch_to(record, setup)

    @handles
    async def open_class(self, command: OpenClass) -> None:
        setup, record = await self._first_setup(), self.classes.find(command.classroom)
        if record is not self.classes.present:
            self._switch_to(record, setup)

    @handles
    async def erase_class(self, command: EraseClass) -> None:
        self.classes.find(command.classroom)
        if command.delete_copies:
            await self.jobs.run("thread", _delete_copies, self.data)
        setup, record = await self._first_setup(), self.classes.find(command.classroom)
        if record is self.classes.present:
            others = [each for each in self.classes if each is not record]
            self._switch_to(others[-1] if others else self.classes.add(), setup)
        self.roster.erase_class(record.key)
        self.contests.erase_class(record.key)
        self.rooms.erase_class(record.key)
        self.classes.erase(record)

    async def _first_setup(self) -> Setup:
        """For the main room of a class that has none yet."""
        return await self.setups.fresh(await self.setups.read(FIRST_CHALLENGE))

    def _switch_to(self, record: ClassRecord, setup: Setup) -> None:
        rooms, boards = self.rooms, self.boards
        self.contests.put_away()
        self._send_home()
        self.classes.open(record)
        self.roster.follow_class()
        rooms.open_class(record)
        main = rooms.by_id.get(MAIN_ROOM) or rooms.add(MAIN_ROOM, "Main", setup)
        self.contests.bring_back()
        boards.put(HOST_BOARD, main)
        for board in [board for board in boards if not board.record.on_screen]:
            boards.put(board.id, rooms.by_id.get(record.wired.setdefault(board.id, MAIN_ROOM), main))
        for student in self.roster.students(record.key):
            at_work = student.board in boards.by_id and boards.get(student.board).online
            room = rooms.by_id.get(boards.records[student.board].back_to or "")
            if room and not room.record.left_over and (not at_work or student.board in room.members):
                boards.put(student.board, room)

    def _send_home(self) -> None:
        """The present class's boards remember their rooms. Students who are in their own go on working there."""
        for board in self.boards.of_players():
            room, back_to = board.room, board.record.back_to
            place = room.id if back_to is None else back_to
            if not board.record.on_screen:
                self.classes.present.wired[board.id] = place
            elif room.record.owner == board.id and room.record.stands_alone:
                self.boards.put(board.id, room, place)
            else:
                self.boards.take_out(board.id, place)
        self.classes.save()


def _delete_copies(data: DataFolder) -> None:
    """Those that hold a database, which an upgrade or a restore left. Removed challenge files stay."""
    for folder in {path.parent for path in data.replaced.glob(f"*/{data.database.name}*")}:
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise KnobnetError(f"The class was not erased, since {folder} cannot be deleted: {error}.") from None
