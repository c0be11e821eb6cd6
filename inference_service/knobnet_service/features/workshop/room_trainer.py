"""One run's trainer: what it hands to a worker, and how the outcome joins what hands have done meanwhile."""

from dataclasses import dataclass, replace

import numpy as np

from knobnet_service.features.workshop.slices import SMALL_NETWORK, Slice, Trained
from knobnet_service.features.workshop.training_budget import Spending
from knobnet_service.features.workshop.training_log import TrainingLog
from knobnet_service.features.workshop.training_record import Stretch, TrainingRecord
from knobnet_service.features.workshop.training_space import Space
from knobnet_service.network import Array
from knobnet_service.rooms import Room, Rooms, SetAll
from knobnet_service.training import EpochLosses, Recipe, State
from knobnet_shared.allowance import Budget
from knobnet_shared.errors import KnobnetError
from knobnet_shared.training_views import EpochResult
from knobnet_shared.views import Notice

TIME_SPENT = Notice("budget-spent", "This room's time for training is used up. The knobs still work.")
WORK_SPENT = Notice("budget-spent", "This room's work for training is used up. The knobs still work.")
_WITHDRAWN = Notice("trainer-paused", "Training has stopped, since this room may no longer train.")
_INTERRUPTED = Notice(
    "trainer-interrupted",
    "Training was interrupted by a restart or a change of class. Play trains on from these weights.",
)
_UNDO_DEPTH = 20
_HEAVY_STEP_SECONDS = 0.01
_STEP_SECONDS = 0.1  # of the budget, for a single step
_LONGEST_TICK = 1.0  # a service that stood still for longer trained nobody meanwhile


@dataclass(frozen=True)
class Books:
    """What the trainers of all rooms write to."""

    log: TrainingLog
    spending: Spending
    space: Space


@dataclass(frozen=True)
class Turn:
    job: Slice
    sent: Array  # the room's weights when it began
    interruptions: int


class RoomTrainer:
    """The room only ever shows weights that are stored.

    After a move by hand, the trainer's weights are a new move. Until the last is paid for, it works ahead unseen.
    """

    def __init__(self, room: Room, record: TrainingRecord, rooms: Rooms, books: Books) -> None:
        self.room, self.run, self.record = room, room.run, record
        self.notice = _INTERRUPTED if record.playing else None
        record.playing = False
        self.state: State | None = None  # of the weights that the room shows
        self.picture: object | None = None
        self.busy, self.due, self.last_turn = False, 0.0, 0  # for whoever deals the turns
        self._rooms, self._books, self._clock = rooms, books, room.context.clock
        self._by_guest = False
        self._charged_at = 0.0
        self._step_seconds = 0.0, 0.0  # in the last two turns
        self._interruptions = 0  # a slice from before the latest one is thrown away
        self._in_stretch = False  # further slices add to the last of `record.undoable`
        self._unseen: tuple[Array, Trained] | None = None  # with the room's weights that it has taken in
        self._first_epoch = 0  # of the training run, at which `state` began

    @property
    def is_current(self) -> bool:
        return self._rooms.by_id.get(self.room.id) is self.room and self.room.run is self.run

    @property
    def is_playing(self) -> bool:
        return self.record.playing and self.is_current

    @property
    def is_heavy(self) -> bool:
        """One slow turn proves nothing: Python may have collected garbage, and Windows counts in ticks of 16 ms."""
        run, has_slow_steps = self.run, min(self._step_seconds) > _HEAVY_STEP_SECONDS
        return run.scoring.is_slow or run.network.size >= SMALL_NETWORK or has_slow_steps

    def save(self) -> None:
        self.room.context.store.save(self.room.record.key, self.record)
        self.room.changed()

    def set_recipe(self, recipe: Recipe) -> None:
        if recipe.method != self.record.recipe.method:
            self.state, self._unseen, self._interruptions = None, None, self._interruptions + 1
        self.record.recipe = recipe
        self.save()

    def start(self, playing: bool, by_guest: bool) -> None:
        """Before Play or a single step. Play after a pause goes on with what one Undo takes back."""
        record, room, spending = self.record, self.room, self._books.spending
        budget = room.budget_for(by_guest)
        if spending.seconds_left(room, budget) <= 0:
            raise KnobnetError(TIME_SPENT.text, "closed")
        if (work := spending.work_left(room, budget)) is not None and work < self.run.network.size:
            raise KnobnetError(WORK_SPENT.text, "closed")
        self._books.space.check_reserve()
        if by_guest:
            self._books.space.charge_press(room)
        self.stop()
        record.playing, self._by_guest, self._charged_at = playing, by_guest, self._clock.now
        self._in_stretch = playing and record.played_until == self.run.count
        if budget and not playing:
            spending.charge(room, seconds=_STEP_SECONDS)

    def stop(self, notice: Notice | None = None) -> None:
        self._charge_time()
        self.record.playing, self._in_stretch, self._unseen, self.notice = False, False, None, notice
        self._interruptions += 1
        self.run.end_training_move()
        self.save()

    def tick(self) -> None:
        """While it plays."""
        self._charge_time()
        if self._by_guest and "train" not in self.room.allowance.permits:
            self.stop(_WITHDRAWN)
        elif self._books.spending.seconds_left(self.room, self._budget) <= 0:
            self.stop(TIME_SPENT)

    def begin_turn(self, seconds: float | None) -> Turn:
        """The rest of the network learns around what is frozen, and around a knob that a hand is on."""
        run, sent = self.run, self.run.network.vector()
        weights, state = sent.copy(), self.state
        if self._unseen:
            taken_in, ahead = self._unseen
            weights, state = np.where(sent == taken_in, ahead.weights, sent), ahead.state
        frozen = self.room.fixed()
        still = frozen.copy()
        still[[run.places.place(param) for param in run.holds]] = True
        left = self._books.spending.work_left(self.room, self._budget)
        limit = None if left is None else self._work + left
        network, kept, clock = run.network.viewing(weights), frozen if still.all() else still, self._clock
        job = Slice(run.task, network, self.record.recipe, kept, state, seconds, limit, clock.stopwatch, clock.work)
        return Turn(job, sent, self._interruptions)

    def end_turn(self, turn: Turn, trained: Trained) -> None:
        if not self._counts(turn):
            return
        self._step_seconds, space = (self._step_seconds[1], trained.step_seconds), self._books.space
        if self._unseen:
            trained = replace(trained, history=self._unseen[1].history + trained.history)
        ends = trained.finished or trained.spent
        if self._in_stretch and self.record.undoable[-1].last != self.run.count:
            if not ends and not space.has_paid(self.room):
                self._unseen = turn.sent, trained
                return
            space.check_reserve()
            space.charge(self.room)
        if trained.state.steps > (self.state.steps if self.state else 0):
            self._show(turn, trained)
        if trained.finished or _went_back(turn.job.recipe, trained):
            self.state = None
        if ends:
            self.stop(WORK_SPENT if trained.spent else None)

    def fail(self, turn: Turn, error: KnobnetError) -> None:
        if self._counts(turn):
            self.stop(Notice("trainer-failed", str(error)))

    def add_stretch(self, first: int) -> None:
        """The moves from this one to the newest are what the next Undo takes back."""
        record = self.record
        record.undoable = [*record.undoable[1 - _UNDO_DEPTH :], Stretch(first, self.run.count)]
        record.played_until = self.run.count if record.playing else None

    @property
    def _budget(self) -> Budget | None:
        return self.room.budget_for(self._by_guest)

    @property
    def _work(self) -> int:
        return self.state.work if self.state else 0

    def _counts(self, turn: Turn) -> bool:
        return self.is_current and turn.interruptions == self._interruptions

    def _charge_time(self) -> None:
        since, self._charged_at = self._charged_at, self._clock.now
        if self.record.playing and self._budget:
            self._books.spending.charge(self.room, seconds=min(self._clock.now - since, _LONGEST_TICK))

    def _show(self, turn: Turn, trained: Trained) -> None:
        """Whatever was turned by hand meanwhile stays as the hand left it."""
        room, run, record = self.room, self.run, self.record
        present = run.network.vector()
        untouched = present == turn.sent
        known = trained.score if untouched.all() else None
        room.change(SetAll("train", np.where(untouched, trained.weights, present), known))
        if not self._in_stretch or record.undoable[-1].last != run.count:
            self.add_stretch(record.undoable.pop().first if self._in_stretch else run.count)
            self.save()
        if self._budget:
            self._books.spending.charge(room, work=trained.state.work - self._work)
        self._log(turn.job.recipe, trained)
        self._in_stretch, self.state, self._unseen, self.picture = True, trained.state, None, trained.picture

    def _log(self, recipe: Recipe, trained: Trained) -> None:
        log, best = self._books.log, trained.state.best
        if self.state is None:
            self._first_epoch = log.epoch(self.room)

        def result(losses: EpochLosses) -> EpochResult:
            return EpochResult(self._first_epoch + losses.epoch, losses.train, losses.test)

        history, work = list(map(result, trained.history)), trained.state.work - self._work
        log.add(self.room, recipe, work, history, (result(best.losses), best.weights) if best else None)
        if _went_back(recipe, trained):
            newest = log.newest(self.room)
            log.end(self.room, "best" if newest and best and newest.best == result(best.losses) else None)


def _went_back(recipe: Recipe, trained: Trained) -> bool:
    """Whether the trainer has stopped, and taken up its best epoch by itself."""
    return recipe.patience is not None and (trained.finished or trained.spent)
