"""Trainers in rooms: their commands and feeds. Workers train a slice at a time, and the knobs stay live in between."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from pydantic_core import to_json

from knobnet_service.features.workshop.room_trainer import Books, RoomTrainer
from knobnet_service.features.workshop.training_budget import Spending
from knobnet_service.features.workshop.training_log import TrainingLog, read_best_weights
from knobnet_service.features.workshop.training_record import TrainingRecord, read_stretch
from knobnet_service.features.workshop.training_space import Space
from knobnet_service.features.workshop.training_turns import Turns
from knobnet_service.rooms import Room, RoomContext, Rooms, SetAll
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.runtime import Caller, Feature, Jobs, Source, handles
from knobnet_service.runtime.parsing import parse
from knobnet_service.tasks.task import Task
from knobnet_service.tasks.worlds.search import Population
from knobnet_service.training import Recipe
from knobnet_shared import feeds
from knobnet_shared.commands.workshop import Race, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.training_views import EarlierRuns, Epochs, TrainingRun
from knobnet_shared.views import Notice, Training

FROZEN_KEPT = Notice("frozen-kept", "Frozen parameters stayed as they were.")


class Trainers(Feature):
    def __init__(self, rooms: Rooms, context: RoomContext, jobs: Jobs) -> None:
        self._rooms, self._jobs, self._clock, self._store = rooms, jobs, context.clock, context.store
        self._records = self._store.load(TrainingRecord)
        self._log = TrainingLog(self._store)
        self._books = Books(self._log, Spending(self._store), Space(self._store.path, self._clock))
        self._trainers: dict[Room, RoomTrainer] = {}
        self._turns = Turns(jobs, self._clock)
        self._replacing: tuple[Room, int] | None = None  # the room that was paused last, and in which batch
        rooms.switched.listen(self._switched)
        rooms.erasing.listen(self._erase)

    def sources(self) -> Iterator[Source[Any, Any]]:
        source = self._rooms.source
        yield source(feeds.TRAINING, self._view, self._view, lambda room: 0.25 if self._of(room).is_playing else 0.05)
        yield source(feeds.EPOCHS, self._epochs, self._epochs, 0.2, 2000, thins_first=True)
        yield source(feeds.EARLIER_RUNS, self._earlier, self._log.earlier, 0.2, thins_first=True)

    def tick(self) -> None:
        for room in [room for room, trainer in self._trainers.items() if not trainer.is_current]:
            del self._trainers[room]
        playing = [trainer for trainer in self._trainers.values() if trainer.record.playing]
        for trainer in playing:
            trainer.tick()
        self._turns.deal([trainer for trainer in playing if trainer.record.playing])

    def pause(self, room: Room) -> bool:
        """Before the weights or the run are replaced. True if the trainer was playing."""
        trainer, self._replacing = self._of(room), (room, self._clock.batch)
        was_playing, trainer.state = trainer.record.playing, None
        trainer.stop()
        self._log.end(room)
        return was_playing

    def runs(self, room: Room) -> list[TrainingRun]:
        """The room's latest training runs on its present challenge, oldest first."""
        return self._log.runs(room)

    def picture(self, room: Room) -> object | None:
        """What the room's trainer tried last, while it plays. Generations count through the whole training run."""
        trainer = self._of(room)
        tried = trainer.picture if trainer.record.playing else None
        return replace(tried, generation=self._log.epoch(room)) if isinstance(tried, Population) else tried

    def tell(self, room: Room, notice: Notice) -> None:
        self._of(room).notice = notice
        room.changed()

    @handles
    async def train(self, command: Train, caller: Caller) -> None:
        room = self._rooms.get(command.room)
        if refusal := room.closed("train"):
            raise refusal
        trainer = self._of(room)
        trainer.set_recipe(_changed(room.run.task, trainer.record.recipe, command.recipe))
        match command.action:
            case "play" if not trainer.record.playing:
                trainer.start(playing=True, by_guest=caller.is_guest)
            case "pause":
                trainer.stop()
            case "step":
                trainer.start(playing=False, by_guest=caller.is_guest)
                await self._turns.step(trainer)
                trainer.run.end_training_move()
            case "undo":
                await self._undo(trainer)
            case "best":
                await self._return_to_best(trainer, caller)

    @handles
    async def race(self, command: Race) -> None:
        room = self._rooms.get(command.room)
        room.check_unlocked("rival")
        run = room.run
        curve = await self._jobs.run("slow", descend, run.task, run.start) if command.on else None
        run.rival = Rival(curve, self._clock.now) if curve else None
        room.changed()

    def _of(self, room: Room) -> RoomTrainer:
        trainer, key = self._trainers.get(room), room.record.key
        if trainer is None or trainer.run is not room.run:
            if key not in self._records or self._records[key].run != room.run.id:
                self._records[key] = TrainingRecord(room.run.id, room.run.task.recipe)
            trainer = self._trainers[room] = RoomTrainer(room, self._records[key], self._rooms, self._books)
        return trainer

    def _switched(self, room: Room) -> None:
        """Building and starting over keep the settings that were changed. A lesson or a contest begins with its own."""
        old, task = self._trainers.pop(room, None), room.run.task
        self._forget(room.record.key)
        if old and self._replacing == (room, self._clock.batch) and old.run.task.family == task.family:
            usual = vars(old.run.task.recipe)
            if changes := {name: value for name, value in vars(old.record.recipe).items() if value != usual[name]}:
                self._of(room).set_recipe(replace(task.recipe, **changes))

    def _forget(self, room_key: str) -> None:
        if self._records.pop(room_key, None):
            self._store.delete(TrainingRecord, room_key)

    def _erase(self, room_keys: list[str]) -> None:
        for key in room_keys:
            self._forget(key)
            self._log.erase(key)
            self._books.spending.erase(key)

    def _view(self, room: Room) -> Training:
        trainer, run = self._of(room), room.run
        return Training(
            run=run.id,
            playing=trainer.record.playing,
            steps=trainer.state.steps if trainer.state else 0,
            methods=run.task.methods,
            recipe=vars(trainer.record.recipe),
            usual=vars(run.task.recipe),
            can_undo=bool(trainer.record.undoable),
            racing=bool(run.rival),
            notice=trainer.notice,
            budget=self._books.spending.view(room),
        )

    def _epochs(self, room: Room) -> Epochs:
        return Epochs(room.run.id, self._log.newest(room), self._log.can_return(room))

    def _earlier(self, room: Room) -> EarlierRuns:
        return EarlierRuns(room.run.id, self._log.earlier(room))

    async def _undo(self, trainer: RoomTrainer) -> None:
        """Whatever was turned by hand since stays as the hand left it."""
        room, run, record = trainer.room, trainer.run, trainer.record
        while True:  # another command may come during the wait
            trainer.stop()
            if not record.undoable:
                raise KnobnetError("There is no training to undo. The replay can go back to any earlier move.")
            stretch = record.undoable[-1]
            await self._jobs.committed()
            before, after = await self._jobs.run("thread", read_stretch, self._store.path, run.id, stretch)
            _require_current(trainer)
            if not record.playing and record.undoable[-1:] == [stretch]:
                break
        present = run.network.vector()
        kept_back = room.change(SetAll("replay", np.where(present == after, before, present)))
        record.undoable.pop()
        trainer.state = None
        trainer.stop(FROZEN_KEPT if kept_back else None)
        self._log.undone(room, stretch.first)

    async def _return_to_best(self, trainer: RoomTrainer, caller: Caller) -> None:
        room = trainer.room
        while True:  # another command may come during the wait
            newest = self._log.newest(room)
            if newest is None or newest.run != trainer.run.id or newest.best is None:
                raise KnobnetError("There is no best epoch to return to. It takes training, and cases to test on.")
            trainer.stop()
            if not self._log.can_return(room):
                return
            await self._jobs.committed()
            weights = await self._jobs.run("thread", read_best_weights, self._store.path, room.record.key)
            _require_current(trainer)
            if self._log.newest(room) is newest:
                break
        if caller.is_guest:
            self._books.space.charge_press(room)
        trainer.stop()
        kept_back = room.change(SetAll("replay", weights))
        trainer.state = None
        trainer.add_stretch(trainer.run.count)
        trainer.stop(FROZEN_KEPT if kept_back else None)
        self._log.end(room, "best")


def _require_current(trainer: RoomTrainer) -> None:
    if not trainer.is_current:
        raise KnobnetError("Nothing was changed: the room has gone on to another run meanwhile.", "stale")


def _changed(task: Task, base: Recipe, changes: dict[str, Any]) -> Recipe:
    if not task.methods:
        raise KnobnetError(f"{task.title} is tuned by hand only.")
    if unknown := changes.keys() - asdict(base).keys():
        raise KnobnetError(f"A trainer has no setting {min(unknown)[:40]!r}. It has: {', '.join(asdict(base))}.")
    recipe = parse(Recipe, to_json(asdict(base) | changes))
    if recipe.method not in task.methods:
        raise KnobnetError(f"{task.title} cannot be trained by {recipe.method}. It can by: {', '.join(task.methods)}.")
    return recipe
