"""Ending one class, and beginning the next."""

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.contests import ClassContests
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import FIRST_CHALLENGE, Boards, Rooms, Setups, set_up
from knobnet_service.runtime import Feature, Signal, handles
from knobnet_shared.commands.classroom import NewClass
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM


class ClassChange(Feature):
    def __init__(
        self, classes: Classes, roster: Roster, rooms: Rooms, boards: Boards, setups: Setups, contests: ClassContests
    ) -> None:
        self.erasing_names: Signal[[]] = Signal()
        self._classes, self._roster, self._rooms, self._boards = classes, roster, rooms, boards
        self._setups, self._contests = setups, contests
        if MAIN_ROOM not in rooms.by_id:
            task = setups.read_now(FIRST_CHALLENGE)
            roster.add_board(HOST_BOARD, "Host", rooms.add(MAIN_ROOM, "Main", set_up(task, task.start())), True)

    @handles
    async def new_class(self, command: NewClass) -> None:
        setup = await self._setups.fresh(await self._setups.read(FIRST_CHALLENGE))
        self._contests.end_class()
        for board in self._boards.of_players():
            if board.record.on_screen:
                self._roster.remove(board)
        self._classes.begin_next()
        self._rooms.open_class(self._classes.present)
        main = self._rooms.add(MAIN_ROOM, "Main", setup)
        for board in self._boards:
            self._boards.move(board, main)
        if command.erase_names:  # all that a student can have typed, or been called, in any class
            self._roster.erase_names()
            self._rooms.erase_names()
            self._contests.erase_names()
            self.erasing_names.emit()
