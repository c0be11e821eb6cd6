"""Trainers in a room. A worker process trains a slice at a time, and the knobs stay live in between."""

import asyncio
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from pydantic_core import to_json

from knobnet_service.features.workshop.slices import SLICES_AT_ONCE, Slice, Trained, slice_seconds, train_slice
from knobnet_service.features.workshop.training_record import Stretch, TrainingRecord, read_stretch
from knobnet_service.network import Array
from knobnet_service.rooms import Room, RoomContext, Rooms, Run, SetAll
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.runtime import Feature, Jobs, Source, handles
from knobnet_service.runtime.parsing import parse
from knobnet_service.training import Recipe, State
from knobnet_shared import feeds
from knobnet_shared.commands.workshop import Race, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import Notice, Training

FROZEN_KEPT = Notice("frozen-kept", "Frozen parameters stayed as they were.")
_INTERRUPTED = Notice(
    "trainer-interrupted",
    "Training was interrupted by a restart or a change of class. Play trains on from these weights.",
)
_SLICES_PER_SECOND = 10  # at most, so that a small network can be watched as it learns
_UNDO_DEPTH = 20

# After a move by hand, the trainer's weights are a new move, with a checkpoint. So that these do not fill the disk,
# it works ahead unseen until the last one has been paid for. The room only ever shows weights that are stored.
STORED_BYTES_PER_SECOND = 55_000
LONGEST_UNSEEN_SECONDS = 30


@dataclass(frozen=True)
class _Unseen:
    sent: Array  # the room's weights that this has taken in
    trained: Trained


@dataclass
class _Trainer:
    record: TrainingRecord
    notice: Notice | None = None
    state: State | None = None
    busy: bool = False
    due: float = 0.0
    interruptions: int = 0  # a slice from before the latest one is thrown away
    in_stretch: bool = False  # further slices add to the last of `record.undoable`
    unseen: _Unseen | None = None
    next_move: float = 0.0  # when it may begin another move
    picture: object | None = None


class Trainers(Feature):
    def __init__(self, rooms: Rooms, context: RoomContext, jobs: Jobs) -> None:
        self._rooms, self._jobs, self._clock, self._store = rooms, jobs, context.clock, context.store
        self._records = self._store.load(TrainingRecord)
        self._trainers: WeakKeyDictionary[Run, _Trainer] = WeakKeyDictionary()
        self._turns = asyncio.Semaphore(SLICES_AT_ONCE)
        rooms.switched.listen(lambda room: self._forget([room.record.key]))
        rooms.erasing.listen(self._forget)

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.TRAINING, self._view, self._view, 0.1)

    def tick(self) -> None:
        for room, trainer in self._playing():
            if not trainer.busy and self._clock.now >= trainer.due:
                trainer.busy, trainer.due = True, self._clock.now + 1 / _SLICES_PER_SECOND
                self._jobs.spawn(self._play(room, room.run, trainer))

    def pause(self, room: Room) -> bool:
        """Before the weights or the run are replaced. True if the trainer was playing."""
        trainer = self._of(room)
        was_playing, trainer.state = trainer.record.playing, None
        self._interrupt(room, playing=False)
        return was_playing

    def picture(self, room: Room) -> object | None:
        """What the room's trainer tried last, while it plays."""
        trainer = self._of(room)
        return trainer.picture if trainer.record.playing else None

    def tell(self, room: Room, notice: Notice) -> None:
        self._of(room).notice = notice
        room.changed()

    @handles
    async def train(self, command: Train) -> None:
        room = self._rooms.get(command.room)
        if refusal := room.closed("train"):
            raise refusal
        trainer, run = self._of(room), room.run
        recipe = _changed(trainer.record.recipe, command.recipe)
        if recipe.method != trainer.record.recipe.method:
            trainer.state, trainer.unseen, trainer.interruptions = None, None, trainer.interruptions + 1
        trainer.record.recipe = recipe
        self._save(room)
        if command.action == "undo":
            await self._undo(room, run, trainer)
        elif command.action != "set":
            self._interrupt(room, playing=command.action == "play")
        if command.action == "step":
            await self._train_slice(room, run, trainer, seconds=None)
            run.end_training_move()

    @handles
    async def race(self, command: Race) -> None:
        room = self._rooms.get(command.room)
        room.check_unlocked("rival")
        run = room.run
        curve = await self._jobs.run("slow", descend, run.task, run.start) if command.on else None
        run.rival = Rival(curve, self._clock.now) if curve else None
        room.changed()

    def _of(self, room: Room) -> _Trainer:
        run = room.run
        if run not in self._trainers:
            record = self._records.get(room.record.key)
            if record is None or record.run != run.id:
                record = TrainingRecord(run.id, run.task.recipe)
            self._trainers[run] = _Trainer(record, _INTERRUPTED if record.playing else None)
            record.playing = False
        return self._trainers[run]

    def _playing(self) -> list[tuple[Room, _Trainer]]:
        trainers = ((room, self._trainers.get(room.run)) for room in (self._rooms if self._records else ()))
        return [(room, trainer) for room, trainer in trainers if trainer and trainer.record.playing]

    def _is_on(self, room: Room, run: Run) -> bool:
        return self._rooms.by_id.get(room.id) is room and room.run is run

    def _save(self, room: Room) -> None:
        record = self._records[room.record.key] = self._of(room).record
        self._store.save(room.record.key, record)
        room.changed()

    def _forget(self, room_keys: list[str]) -> None:
        for key in room_keys:
            if self._records.pop(key, None):
                self._store.delete(TrainingRecord, key)

    def _view(self, room: Room) -> Training:
        trainer, run = self._of(room), room.run
        steps, record = trainer.state.steps if trainer.state else 0, trainer.record
        recipe, can_undo = vars(record.recipe), bool(record.undoable)
        return Training(run.id, record.playing, steps, recipe, can_undo, bool(run.rival), trainer.notice)

    def _interrupt(self, room: Room, playing: bool) -> None:
        trainer = self._of(room)
        trainer.record.playing, trainer.in_stretch, trainer.unseen, trainer.notice = playing, False, None, None
        trainer.interruptions += 1
        room.run.end_training_move()
        self._save(room)

    async def _undo(self, room: Room, run: Run, trainer: _Trainer) -> None:
        """Whatever was turned by hand since stays as the hand left it."""
        while True:  # another command may come during the wait
            self.pause(room)
            if not trainer.record.undoable:
                raise KnobnetError("There is no training to undo. The replay can go back to any earlier move.")
            stretch = trainer.record.undoable[-1]
            await self._jobs.committed()
            before, after = await self._jobs.run("thread", read_stretch, self._store.path, run.id, stretch)
            if not self._is_on(room, run):
                raise KnobnetError("Nothing was undone: the room has gone on to another run meanwhile.", "stale")
            if not trainer.record.playing and trainer.record.undoable[-1:] == [stretch]:
                break
        present = run.network.vector()
        kept_back = room.change(SetAll("replay", np.where(present == after, before, present)))
        trainer.record.undoable.pop()
        self.pause(room)
        trainer.notice = FROZEN_KEPT if kept_back else None

    async def _play(self, room: Room, run: Run, trainer: _Trainer) -> None:
        try:
            async with self._turns:
                if trainer.record.playing and self._is_on(room, run):
                    await self._train_slice(room, run, trainer, slice_seconds(len(self._playing())))
        except KnobnetError as error:
            if self._is_on(room, run):
                self._interrupt(room, playing=False)
                trainer.notice = Notice("trainer-failed", str(error))
        finally:
            trainer.busy = False

    async def _train_slice(self, room: Room, run: Run, trainer: _Trainer, seconds: float | None) -> None:
        """Whatever is turned by hand meanwhile stays as the hand left it."""
        sent, interruptions = run.network.vector(), trainer.interruptions
        weights, state = sent.copy(), trainer.state
        if unseen := trainer.unseen:
            weights, state = np.where(sent == unseen.sent, unseen.trained.weights, sent), unseen.trained.state
        network, frozen = run.network.viewing(weights), room.freeze.mask()
        job = Slice(run.task, network, trainer.record.recipe, frozen, state, seconds)
        trained = await self._jobs.run("slow", train_slice, job)
        if not self._is_on(room, run) or trainer.interruptions != interruptions:
            return
        begins_move = trainer.in_stretch and trainer.record.undoable[-1].last != run.count
        if begins_move and not trained.done and self._clock.now < trainer.next_move:
            trainer.unseen = _Unseen(sent, trained)
            return
        self._show(room, trainer, sent, trained)
        if begins_move:
            wait = min(run.checkpoint_bytes / STORED_BYTES_PER_SECOND, LONGEST_UNSEEN_SECONDS)
            trainer.next_move = self._clock.now + wait

    def _show(self, room: Room, trainer: _Trainer, sent: Array, trained: Trained) -> None:
        run, record = room.run, trainer.record
        present = run.network.vector()
        untouched = present == sent
        known = trained.score if untouched.all() else None
        room.change(SetAll("train", np.where(untouched, trained.weights, present), known))
        first = record.undoable.pop().first if trainer.in_stretch else run.count
        record.undoable = [*record.undoable[1 - _UNDO_DEPTH :], Stretch(first, run.count)]
        trainer.in_stretch, trainer.state, trainer.unseen = True, trained.state, None
        trainer.picture = trained.picture
        if trained.done:
            record.playing, trainer.state = False, None
            run.end_training_move()
        self._save(room)


def _changed(base: Recipe, changes: dict[str, Any]) -> Recipe:
    if unknown := changes.keys() - asdict(base).keys():
        raise KnobnetError(f"A trainer has no setting {min(unknown)[:40]!r}. It has: {', '.join(asdict(base))}.")
    return parse(Recipe, to_json(asdict(base) | changes))
