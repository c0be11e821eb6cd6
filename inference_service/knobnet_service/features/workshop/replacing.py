"""Giving a room other weights or another run, which pauses its trainer and says so."""

from collections.abc import Callable
from typing import Any

from knobnet_service.features.workshop.training import FROZEN_KEPT, Trainers
from knobnet_service.network import Network
from knobnet_service.rooms import Parent, Room, Rooms, SetAll, Setup, Setups
from knobnet_service.rooms.archive import RunInfo
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.views import How, Notice

_PAUSED = Notice("trainer-paused", "The trainer was paused, so that it does not overwrite these weights.")


class Replacer:
    def __init__(self, rooms: Rooms, setups: Setups, trainers: Trainers) -> None:
        self._rooms, self._setups, self._trainers = rooms, setups, trainers

    def room(self, command: ReplacesRun[Any]) -> Room:
        """Ask before slow work too, to refuse quickly."""
        room = self._rooms.as_seen(command)
        room.check_unlocked("run")
        return room

    def replace(self, command: ReplacesRun[Any], change: Callable[[Room], int | None]) -> Replaced:
        """`change` says how many frozen parameters it had to leave."""
        room = self.room(command)
        notices = [_PAUSED] * self._trainers.pause(room)
        notices += [FROZEN_KEPT] * bool(change(room))
        if notices:
            self._trainers.tell(room, notices[0])
        return Replaced(room.run.id, room.run.task.name, notices)

    def switch(self, command: ReplacesRun[Any], setup: Setup) -> Replaced:
        return self.replace(command, lambda room: self._rooms.switch(room, setup))

    async def go_back(
        self, command: ReplacesRun[Any], how: How, info: RunInfo, move: int | None, network: Network
    ) -> Replaced:
        """Take up earlier weights: as a move if they are of this task and shape, else as a new run."""
        present = self.room(command).run.info
        if (info.task, info.architecture) == (present.task, present.architecture):
            return self.replace(command, lambda room: room.change(SetAll(how, network.vector())))
        task = await self._setups.stored(info.task)
        return self.switch(command, await self._setups.child(task, network, Parent(info.id, move), network))
