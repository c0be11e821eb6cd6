"""Trainers in a room. A worker process trains a slice at a time, and the knobs stay live in between."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from pydantic_core import to_json

from knobnet_service.features.workshop.slices import Slice, train_slice
from knobnet_service.network import Array
from knobnet_service.rooms import Room, Rooms, Run, SetAll
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.runtime import Clock, Feature, Jobs, Source, handles
from knobnet_service.runtime.parsing import parse
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.training import Recipe, State
from knobnet_shared import feeds
from knobnet_shared.commands.workshop import Race, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import Notice, Training

FROZEN_KEPT = Notice("frozen-kept", "Frozen parameters stayed as they were.")
_SLICES_PER_SECOND = 10  # at most, so that a small network can be watched as it learns
_UNDO_DEPTH = 20


@dataclass
class _TrainingRun:
    """From play to pause, or one step: what one Undo takes back."""

    before: Array
    after: Array


@dataclass
class _Trainer:
    recipe: Recipe
    state: State | None = None
    playing: bool = False
    busy: bool = False
    due: float = 0.0
    interruptions: int = 0  # a slice from before the latest one is thrown away
    undoable: list[_TrainingRun] = field(default_factory=list)
    ongoing: _TrainingRun | None = None
    notice: Notice | None = None


class Trainers(Feature):
    def __init__(self, rooms: Rooms, jobs: Jobs, clock: Clock) -> None:
        self._rooms, self._jobs, self._clock = rooms, jobs, clock
        self._trainers: WeakKeyDictionary[Run, _Trainer] = WeakKeyDictionary()

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.TRAINING, self._view, self._view, 0.1)

    def tick(self) -> None:
        for room in self._rooms if self._trainers else ():
            trainer = self._trainers.get(room.run)
            if trainer and trainer.playing and not trainer.busy and self._clock.now >= trainer.due:
                trainer.busy, trainer.due = True, self._clock.now + 1 / _SLICES_PER_SECOND
                self._jobs.spawn(self._play(room, room.run, trainer))

    def pause(self, room: Room) -> bool:
        """Before the weights or the run are replaced. True if the trainer was playing."""
        trainer = self._of(room)
        was_playing, trainer.state = trainer.playing, None
        self._interrupt(room, playing=False)
        return was_playing

    def tell(self, room: Room, notice: Notice) -> None:
        self._of(room).notice = notice
        room.changed()

    @handles
    async def train(self, command: Train) -> None:
        room = self._rooms.get(command.room)
        if refusal := room.closed("train"):
            raise refusal
        trainer, run = self._of(room), room.run
        recipe = _changed(trainer.recipe, command.recipe)
        if recipe.method != trainer.recipe.method:
            trainer.state, trainer.interruptions = None, trainer.interruptions + 1
        trainer.recipe = recipe
        room.changed()
        if command.action == "undo":
            self._undo(room, trainer)
        elif command.action != "set":
            self._interrupt(room, playing=command.action == "play")
        if command.action == "step":
            await self._train_slice(room, run, trainer, one_step=True)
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
        return self._trainers.setdefault(room.run, _Trainer(room.run.task.recipe))

    def _view(self, room: Room) -> Training:
        trainer, run = self._of(room), room.run
        steps, recipe = trainer.state.steps if trainer.state else 0, vars(trainer.recipe)
        return Training(run.id, trainer.playing, steps, recipe, bool(trainer.undoable), bool(run.rival), trainer.notice)

    def _interrupt(self, room: Room, playing: bool) -> None:
        trainer = self._of(room)
        trainer.playing, trainer.ongoing, trainer.notice = playing, None, None
        trainer.interruptions += 1
        room.run.end_training_move()
        room.changed()

    def _undo(self, room: Room, trainer: _Trainer) -> None:
        """Whatever was turned by hand since stays as the hand left it."""
        self.pause(room)
        if not trainer.undoable:
            raise KnobnetError("There is no training to undo. The replay can go back to any earlier move.")
        last, present = trainer.undoable.pop(), room.run.network.vector()
        if room.change(SetAll("replay", np.where(present == last.after, last.before, present))):
            trainer.notice = FROZEN_KEPT

    async def _play(self, room: Room, run: Run, trainer: _Trainer) -> None:
        try:
            if trainer.playing:
                await self._train_slice(room, run, trainer, one_step=False)
        except KnobnetError as error:
            trainer.playing, trainer.notice = False, Notice("trainer-failed", str(error))
            room.changed()
        finally:
            trainer.busy = False

    async def _train_slice(self, room: Room, run: Run, trainer: _Trainer, one_step: bool) -> None:
        """Whatever is turned by hand meanwhile stays as the hand left it."""
        sent, interruptions, frozen = run.network.vector(), trainer.interruptions, room.freeze.mask()
        job = Slice(with_cases(run.task), run.network.copy(), trainer.recipe, frozen, trainer.state, one_step)
        trained = await self._jobs.run("slow", train_slice, job)
        if self._rooms.by_id.get(room.id) is not room or room.run is not run or trainer.interruptions != interruptions:
            return
        present = run.network.vector()
        untouched = present == sent
        known = trained.score if untouched.all() else None
        room.change(SetAll("train", np.where(untouched, trained.weights, present), known))
        if trainer.ongoing is None:
            trainer.ongoing = _TrainingRun(present, present)
            trainer.undoable = [*trainer.undoable[1 - _UNDO_DEPTH :], trainer.ongoing]
        trainer.ongoing.after, trainer.state = run.network.vector(), trained.state
        if trained.done:
            trainer.playing, trainer.state = False, None
            run.end_training_move()


def _changed(base: Recipe, changes: dict[str, Any]) -> Recipe:
    if unknown := changes.keys() - asdict(base).keys():
        raise KnobnetError(f"A trainer has no setting {min(unknown)[:40]!r}. It has: {', '.join(asdict(base))}.")
    return parse(Recipe, to_json(asdict(base) | changes))
