"""What the host does to the whole class at once."""

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.grouping import plan
from knobnet_service.features.classroom.records import new_code
from knobnet_service.rooms import Boards, Room, Rooms, Setups
from knobnet_service.runtime import Feature, handles
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.classroom import Grouping, SendClass, SetClass, SetPermits
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import MAIN_ROOM, Joining

_JOINING: dict[Grouping, Joining] = {"alone": "alone", "together": "together", "teams": "deal"}


class WholeClass(Feature):
    def __init__(self, classes: Classes, rooms: Rooms, boards: Boards, setups: Setups) -> None:
        self._classes, self._rooms, self._boards, self._setups = classes, rooms, boards, setups

    @handles
    async def set_class(self, command: SetClass) -> None:
        record = self._classes.present
        record.locked = record.locked if command.locked is None else command.locked
        record.joining = command.joining or record.joining
        record.code = new_code() if command.new_code else record.code
        self._classes.save()

    @handles
    async def set_hints(self, command: SetHints) -> None:
        if command.room is None:
            self._classes.present.hints = command.hints
            self._classes.save()
        else:
            self._rooms.get(command.room).check_unlocked("hints")
        for room in self._rooms if command.room is None else [self._rooms.get(command.room)]:
            room.record.hints = command.hints
            room.save()

    @handles
    async def set_permits(self, command: SetPermits) -> None:
        if command.room is None:
            self._classes.present.permits = frozenset(command.permits)
            self._classes.save()
        else:
            room = self._rooms.get(command.room)
            room.record.permits = frozenset(command.permits)
            room.save()

    @handles
    async def send_class(self, command: SendClass) -> None:
        await self.send(await self._setups.read(command.challenge), command.grouping, command.team_size)

    async def send(self, task: Task, grouping: Grouping, team_size: int) -> list[Room]:
        """Gives the rooms that were sent. Main always is, since late arrivals and the host's own page follow it."""
        rooms, boards = self._rooms, self._boards
        if team_size < 1:
            raise KnobnetError("A team has at least one member.")
        names, homes = plan(grouping, team_size, rooms, boards.of_players())
        names.setdefault(MAIN_ROOM, "")
        self._check_free(names)
        setups = await self._setups.several(task, len(names))
        self._check_free(names)
        for (room_id, name), setup in zip(names.items(), setups, strict=True):
            if room_id in rooms.by_id:
                rooms.switch(rooms.get(room_id), setup)
            else:
                rooms.add(room_id, name, setup, personal=grouping == "alone")
        for board in boards.of_players():
            boards.move(board, rooms.get(homes.get(board.id, board.room.id)))
        self._classes.present.joining = _JOINING.get(grouping, self._classes.present.joining)
        self._classes.save()
        return [rooms.get(room_id) for room_id in names]

    def _check_free(self, names: dict[str, str]) -> None:
        self._rooms.check_space_for(len(names.keys() - self._rooms.by_id.keys()))
        for room in self._rooms:
            room.check_unlocked("run")
