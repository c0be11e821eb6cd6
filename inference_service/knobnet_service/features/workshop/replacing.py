"""Giving a room other weights or another run. It says what that did to the trainer and to frozen parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knobnet_service.features.workshop.carrying import Frozen
from knobnet_service.features.workshop.training import FROZEN_KEPT, Trainers
from knobnet_service.rooms import Parent, Room, Rooms, SetAll, Setup, Setups
from knobnet_service.runtime import Feature, Signal, handles
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.rooms import Replaced, StartOver, SwitchChallenge
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import How, Notice

_PAUSED = Notice("trainer-paused", "The trainer was paused, so that it does not overwrite these weights.")
_THAWED = Notice("thawed", "This is another network, and nothing in it is frozen.")


class Replacer(Feature):
    def __init__(self, rooms: Rooms, setups: Setups, trainers: Trainers) -> None:
        self._rooms, self._setups, self._trainers = rooms, setups, trainers
        self.started_over: Signal[[Room, int]] = Signal()  # with the id of the run that it has left

    @handles
    async def switch_challenge(self, command: SwitchChallenge) -> Replaced:
        run = self._rooms.as_seen(command).run
        origin = None if run.task.problem else run.task.origin
        if command.if_different and origin and origin.name == command.challenge:
            return Replaced(run.id, run.task.name)
        self.room(command)
        if command.seed is not None and command.seed < 0:
            raise KnobnetError("A seed must not be negative.")
        setup = await self._setups.fresh(await self._setups.read(command.challenge), command.seed)
        if command.keep_weights:
            if run.places.blocks != setup.network.places.blocks:
                raise KnobnetError(f"The weights cannot be kept: {command.challenge} has a network of another shape.")
            setup.network.load_vector(run.mutes.all_back().vector())
            setup = await self._setups.exactly(setup.task, setup.network, Parent(run.id, run.count))
        return self.switch(command, setup)

    @handles
    async def start_over(self, command: StartOver) -> Replaced:
        setup = await self._setups.fresh(self.room(command).run.task)

        def change(room: Room) -> None:
            left = room.run.id
            self._rooms.switch(room, setup)
            self.started_over.emit(room, left)

        return self.replace(command, change)

    def room(self, command: ReplacesRun[Any]) -> Room:
        """The command's room. Raises if its run has changed or is locked."""
        room = self._rooms.as_seen(command)
        room.check_unlocked("run")
        return room

    def replace(self, command: ReplacesRun[Any], change: Callable[[Room], int | None]) -> Replaced:
        """`change` says how many frozen parameters it had to leave as they were."""
        room = self.room(command)
        had_frozen = room.freeze.covers_any
        notices = [_PAUSED] * self._trainers.pause(room)
        notices += [FROZEN_KEPT] * bool(change(room))
        notices += [_THAWED] * (had_frozen and not room.freeze.covers_any)
        if notices:
            self._trainers.tell(room, notices[0])
        return Replaced(room.run.id, room.run.task.name, notices)

    def switch(self, command: ReplacesRun[Any], setup: Setup, how: How = "replay") -> Replaced:
        """A run that goes on from earlier weights keeps what is frozen."""
        if setup.parent is None:
            return self.replace(command, lambda room: self._rooms.switch(room, setup))
        return self.keeping_frozen(command, lambda room: self._rooms.switch(room, setup), how)

    def keeping_frozen(self, command: ReplacesRun[Any], go_on: Callable[[Room], None], how: How) -> Replaced:
        """If `go_on` leads to a network of the same shape, its frozen parameters keep their present values."""

        def change(room: Room) -> int:
            old, frozen = room.run, room.freeze.mask()
            freezes = Frozen.of(room)
            go_on(room)
            if old.places.blocks != room.run.places.blocks:
                return 0
            taken = room.run.network.vector()
            weights = np.where(frozen, old.network.vector(), taken)
            if kept_back := int(np.count_nonzero(weights != taken)):
                room.change(SetAll(how, weights))
            freezes.put_on(room)
            return kept_back

        return self.replace(command, change)
