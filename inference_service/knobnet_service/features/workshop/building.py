"""Reshaping a room's network, and taking that back. Each change begins a run, whose parent is the one before."""

import asyncio
import math
import random
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from knobnet_service.features.workshop.building_share import BuildingShare
from knobnet_service.features.workshop.carrying import Carrying, Frozen
from knobnet_service.features.workshop.training import Trainers
from knobnet_service.network import Network
from knobnet_service.rooms import Parent, Room, RoomContext, Rooms, Run, Setup, Setups
from knobnet_service.rooms.opening import read_stored_run
from knobnet_service.runtime import Caller, Feature, Jobs, Signal, Source, handles
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Challenge, variant, with_cases
from knobnet_service.tasks.challenges.cases import shares
from knobnet_service.tasks.challenges.settings import Settings, changes_to, settings_of
from knobnet_service.tasks.challenges.spec import PLANES
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared import feeds
from knobnet_shared.allowance import Permit
from knobnet_shared.building_views import Building
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.building import FreshWeights, UndoBuild
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import BuildNetwork
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit

UNDO_DEPTH = 20
LEAST_TEST_SHARE = 0.05  # that a player leaves of a test set, so that learning by heart still shows

# Each build is stored for good, so a room's players get only so many. A large network counts for several.
BUILDS_AT_ONCE = 300
SECONDS_PER_BUILD = 10
_PARAMETERS_PER_BUILD = 1000
_MOST_FOR_ONE_BUILD = 10
_FOR_A_TRY = 0.1
_LIGHT_WORK = 2_000_000  # parameters × cases


@dataclass(frozen=True)
class Step:
    """A change that can be taken back."""

    run: int  # the one before it
    frozen: Frozen  # in that run
    permit: Permit | None  # with which a player made it; None if the host did
    account: str  # of that permit's allowance
    by_host_after: Frozen  # what the host had frozen right after it


@dataclass
class BuildRecord:
    """Stored under its room's key."""

    KIND: ClassVar[str] = "builds"

    run: int  # the room's, after the last step
    steps: list[Step]


class Builder(Feature):
    def __init__(
        self,
        rooms: Rooms,
        setups: Setups,
        trainers: Trainers,
        tasks: TaskStore,
        context: RoomContext,
        jobs: Jobs,
    ) -> None:
        self._rooms, self._setups, self._trainers, self._tasks, self._jobs = rooms, setups, trainers, tasks, jobs
        self._store = context.store
        self._records = self._store.load(BuildRecord)
        self._turns: WeakKeyDictionary[Room, asyncio.Lock] = WeakKeyDictionary()
        self._share = BuildingShare(context.clock)
        self._rations = RateLimit(1 / SECONDS_PER_BUILD, BUILDS_AT_ONCE, lambda: context.clock.now)
        self.built: Signal[[Room]] = Signal()
        rooms.erasing.listen(self._forget)

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.BUILDING, self._view, lambda room: (room.allowance, len(self._steps(room))), 0.1)

    def tick(self) -> None:
        self._share.tick()

    @handles
    async def build(self, command: BuildNetwork, caller: Caller) -> Replaced:
        async with self._turn(command, caller) as room:
            run, base = room.run, with_cases(room.run.task)
            wanted = Settings(**{each.name: getattr(command, each.name) for each in fields(Settings)})
            changes = changes_to(base, wanted)
            if changes == Settings():
                return Replaced(run.id, base.name)
            _check_data(room, base, changes, caller)
            budget = room.budget_for(caller.is_guest)
            most = budget.parameters if budget else None
            order = _Order(base, changes, most, Frozen.of(room), caller.is_guest, command.drop)
            built = None if order.is_light else await self._jobs.run("slow", _build, self._tasks, order)
            async with self._share.turn():
                task, carrying = built or await self._jobs.run("thread", _build, self._tasks, order)
                setup = await self._setups.child(task, run.mutes.all_back(), Parent(run.id, run.count))
            room = self._room(command, run)
            _check_drops(carrying, replace(order, frozen=Frozen.of(room)))
            return self._take_step(room, caller, "build", setup, carrying.frozen(Frozen.of(room)))

    @handles
    async def fresh_weights(self, command: FreshWeights, caller: Caller) -> Replaced:
        async with self._turn(command, caller) as room, self._share.turn():
            run = self._room(command).run
            network = await self._jobs.run("thread", run.task.start, random.getrandbits(32))
            if network.places.blocks != run.places.blocks:
                raise KnobnetError("This network has no random start.")
            self._room(command, run)
            network.load_vector(np.where(room.freeze.mask(), run.network.vector(), network.vector()))
            if np.array_equal(network.vector(), run.network.vector()):
                return Replaced(run.id, run.task.name)
            setup = await self._setups.exactly(run.task, network, Parent(run.id, run.count))
            return self._take_step(self._room(command, run), caller, "train", setup, Frozen.of(room))

    @handles
    async def undo(self, command: UndoBuild, caller: Caller) -> Replaced:
        async with self._turn(command, caller) as room, self._share.turn():
            run, step = self._room(command).run, self._last_step(room, caller)
            if run.count and not command.drop:
                raise KnobnetError("This drops the tuning and training since that change.", "unconfirmed")
            await self._jobs.committed()
            setup = await self._jobs.run("thread", _read_back, self._store.path, self._tasks, room.record.key, step.run)
            self._last_step(self._room(command, run), caller)
            setup = replace(setup, parent=Parent(run.id, run.count))
            return self._go_on(room, caller, setup, step.frozen, self._steps(room)[:-1])

    def _room(self, command: ReplacesRun[Any], still_on: Run | None = None) -> Room:
        """Ask again after every wait."""
        room = self._rooms.as_seen(replace(command, seen=still_on.id) if still_on else command)
        room.check_unlocked("design")
        return room

    @asynccontextmanager
    async def _turn(self, command: ReplacesRun[Any], caller: Caller) -> AsyncIterator[Room]:
        """A room makes one change at a time, so those that were meant for the run before cost nothing."""
        async with self._turns.setdefault(self._room(command), asyncio.Lock()):
            room = self._room(command)
            if caller.is_guest:
                if wait := self._rations.wait(room.record.key):
                    raise KnobnetError(f"That was a lot of changes. Go on in {math.ceil(wait)} seconds.", "busy")
                self._rations.spend(room.record.key, _FOR_A_TRY)
            yield room

    def _take_step(self, room: Room, caller: Caller, permit: Permit, setup: Setup, frozen: Frozen) -> Replaced:
        own = permit if caller.is_guest else None
        step = Step(room.run.id, Frozen.of(room), own, room.allowance.account, frozen.by_host)
        return self._go_on(room, caller, setup, frozen, [*self._steps(room), step][-UNDO_DEPTH:])

    def _go_on(self, room: Room, caller: Caller, setup: Setup, frozen: Frozen, steps: list[Step]) -> Replaced:
        key = room.record.key
        self._trainers.pause(room)
        self._rooms.begin(room, setup, room.run.info.resumable)
        frozen.put_on(room)
        record = self._records[key] = BuildRecord(room.run.id, steps)
        self._store.save(key, record)
        self._rooms.switched.emit(room)
        self.built.emit(room)
        if caller.is_guest:
            size = math.ceil(setup.network.size / _PARAMETERS_PER_BUILD)
            self._rations.spend(key, min(size, _MOST_FOR_ONE_BUILD) - _FOR_A_TRY)
        return Replaced(room.run.id, setup.task.name)

    def _steps(self, room: Room) -> list[Step]:
        record = self._records.get(room.record.key)
        return record.steps if record and record.run == room.run.id else []

    def _last_step(self, room: Room, caller: Caller) -> Step:
        if not (steps := self._steps(room)):
            raise KnobnetError("There is no change of the network to undo.")
        if caller.is_guest and not _is_the_players(room, steps[-1]):
            raise KnobnetError("Only the host can undo that change.", "forbidden")
        if caller.is_guest and Frozen.of(room).by_host != steps[-1].by_host_after:
            raise KnobnetError("The host has frozen or thawed parameters since, so only the host can undo.", "frozen")
        return steps[-1]

    def _forget(self, room_keys: list[str]) -> None:
        for key in room_keys:
            if self._records.pop(key, None):
                self._store.delete(BuildRecord, key)

    def _view(self, room: Room) -> Building:
        task, steps = room.run.task, self._steps(room)
        view = Building(room.run.id, bool(steps), bool(steps) and _is_the_players(room, steps[-1]))
        if not isinstance(task, Challenge):
            return view
        present, split = settings_of(task), shares(task.cases, task.spec.data)
        return replace(
            view,
            hidden=present.hidden or (),
            activation=present.activation or "",
            output=present.output or "",
            noise=present.noise if task.spec.data.source in PLANES else None,
            test_share=split.test,
            hidden_share=split.hidden,
            training_cases=len(task.train),
            test_cases=len(task.test or ()),
        )


def _is_the_players(room: Room, step: Step) -> bool:
    allowance = room.allowance
    return step.permit in allowance.permits and step.account == allowance.account


def _check_data(room: Room, base: Challenge, changes: Settings, caller: Caller) -> None:
    if changes.are_about_data and room.allowance.fixed_data and room.budget_for(caller.is_guest):
        raise KnobnetError("The noise, the share of training cases and the loss are fixed here.", "forbidden")
    if caller.is_guest and base.test and changes.split is not None and changes.split < LEAST_TEST_SHARE - 1e-9:
        raise KnobnetError(f"Keep at least {LEAST_TEST_SHARE:.0%} of the cases for testing.")


@dataclass(frozen=True)
class _Order:
    """All that it takes to build, or to refuse before anything is stored."""

    base: Challenge
    changes: Settings
    most_parameters: int | None
    frozen: Frozen
    by_guest: bool
    may_drop: bool

    @property
    def least_size(self) -> int:
        """The parameters within the hidden layers, which are known before anything is made."""
        hidden = self.changes.hidden or ()
        return sum(hidden) + sum(one * other for one, other in pairwise(hidden))

    @property
    def is_light(self) -> bool:
        """Then it is done in milliseconds, and need not wait for a worker process, which training may keep busy."""
        first_layer = len(self.base.input_names) * max(self.changes.hidden or (0,))
        return (self.base.resolved.network.size + first_layer + self.least_size) * self.base.rows <= _LIGHT_WORK


def _build(tasks: TaskStore, order: _Order) -> tuple[Task, Carrying]:
    old = order.base.resolved.network
    _check_size(order, old, order.least_size, "over ")
    task = variant(order.base, **asdict(order.changes))
    _check_size(order, old, task.resolved.network.size)
    carrying = Carrying(old, task.resolved.network)
    _check_drops(carrying, order)
    return tasks.keep(task), carrying


def _check_size(order: _Order, old: Network, size: int, about: str = "") -> None:
    """A network that came with more than the budget may still be changed, as long as it does not grow."""
    if order.most_parameters is not None and size > max(order.most_parameters, old.size):
        raise KnobnetError(f"That takes {about}{size:,} parameters, and the budget is {order.most_parameters:,}.")


def _check_drops(carrying: Carrying, order: _Order) -> None:
    by_host = order.frozen.by_host
    if order.by_guest and len(carrying.frozen(by_host)) < len(by_host):
        raise KnobnetError("That would drop parameters that the host has frozen.", "frozen")
    if not order.may_drop and (drops := carrying.drops(order.frozen)):
        raise KnobnetError(drops, "unconfirmed")


def _read_back(database: Path, tasks: TaskStore, room_key: str, run: int) -> Setup:
    """A run's last weights, as the start of a new one."""
    with open_for_reading(database) as connection:
        setup = read_stored_run(connection, tasks, room_key, run).as_start()
    if setup.task.problem:
        raise KnobnetError(setup.task.problem)
    return setup
