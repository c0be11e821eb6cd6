"""What the host does to the whole class at once."""

from typing import Protocol

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.grouping import Plan, plan
from knobnet_service.features.classroom.own_rooms import OwnRooms
from knobnet_service.features.classroom.records import ClassRecord, new_code
from knobnet_service.rooms import Boards, Room, Rooms, Setup, Setups
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.runtime import Feature, handles
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.classroom import Grouping, SendClass, SetClass, SetPermits
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import MAIN_ROOM, Joining

_JOINING: dict[Grouping, Joining] = {"alone": "alone", "together": "together", "teams": "deal"}


class Returning(Protocol):
    """Rooms that go back to an earlier run, and so get no fresh one."""

    async def catch_up(self, rooms: list[Room]) -> bool:
        """Reads what these rooms may need. True if that took a wait."""

    def claim(self, room: Room, people: list[str]) -> bool:
        """Whether the room goes back, given who will be in it."""


class WholeClass(Feature):
    def __init__(self, classes: Classes, own_rooms: OwnRooms, rooms: Rooms, boards: Boards, setups: Setups) -> None:
        self._classes, self._rooms, self._boards, self._setups = classes, rooms, boards, setups
        self._own_rooms = own_rooms

    @handles
    async def set_class(self, command: SetClass) -> None:
        record = self._classes.present
        if command.name is not None:
            self._classes.rename(command.name)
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
        for room in self._rooms.of_class() if command.room is None else [self._rooms.get(command.room)]:
            room.record.hints = command.hints
            room.save()

    @handles
    async def set_permits(self, command: SetPermits) -> None:
        def give(record: ClassRecord | RoomRecord) -> None:
            record.permits = record.permits.difference(command.among).union(command.permits)
            record.budget = command.budget or record.budget

        if command.room is None:
            give(self._classes.present)
            self._classes.save()
        for room in self._rooms.of_class() if command.room is None else [self._rooms.get(command.room)]:
            give(room.record)
            room.record.budgets_given += command.budget is not None
            room.save()

    @handles
    async def send_class(self, command: SendClass) -> None:
        await self.send(await self._setups.read(command.challenge), command.grouping, command.team_size)

    async def send(
        self, task: Task, grouping: Grouping, team_size: int, returning: Returning | None = None
    ) -> list[Room]:
        """Gives the rooms that were sent. Main always is, since late arrivals and the host's own page follow it."""
        rooms, boards, present = self._rooms, self._boards, self._classes.present
        if team_size < 1:
            raise KnobnetError("A team has at least one member.")
        setups: list[Setup] = []
        while True:  # someone may join during the wait
            if present is not self._classes.present:
                raise KnobnetError("Nobody was sent: another class has been opened meanwhile.", "stale")
            planned = self._plan(grouping, team_size)
            existing = [rooms.get(room_id) for room_id in planned.names if room_id in rooms.by_id]
            if (missing := len(planned.names) + len(planned.roomless) - len(setups)) > 0:
                setups += await self._setups.several(task, missing)
            elif not (returning and await returning.catch_up(existing)):
                break
        for room in rooms.of_class():
            if not room.record.owner and room.id not in planned.names:
                room.record.left_over = True
                room.save()
        people = planned.people()
        for room_id, name in planned.names.items():
            if room_id not in rooms.by_id:
                rooms.add(room_id, name, setups.pop())
            elif not (returning and returning.claim(rooms.get(room_id), people.get(room_id, []))):
                rooms.switch(rooms.get(room_id), setups.pop())
        made = {board: self._own_rooms.make(board, present, setups.pop()).id for board in planned.roomless}
        for board, room_id in (planned.homes | made).items():
            boards.put(board, rooms.get(room_id))
        present.joining = _JOINING.get(grouping, present.joining)
        self._classes.save()
        return [rooms.get(room_id) for room_id in (*planned.names, *made.values())]

    def _plan(self, grouping: Grouping, team_size: int) -> Plan:
        planned = plan(grouping, team_size, self._rooms, self._boards.of_players())
        planned.names.setdefault(MAIN_ROOM, "")
        self._rooms.check_space_for(len(planned.names.keys() - self._rooms.by_id.keys()) + len(planned.roomless))
        for room in self._rooms:
            room.check_unlocked("run")
        return planned
