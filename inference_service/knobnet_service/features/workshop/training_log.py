"""Each room's training runs: their settings, their losses by epoch, and the weights of the newest one's best epoch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Literal

from knobnet_service.network import Array, Network
from knobnet_service.rooms import Room, archive
from knobnet_service.store import Store
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.task import Task
from knobnet_service.training import Recipe
from knobnet_shared.training_views import EpochCurve, EpochResult, TrainingRun

RUNS_KEPT = 12  # in a room, with the newest
_EPOCH_GROWTH = 1.03  # from one point of a curve to the next, so that a million epochs are under 400 points
_EARLIER_POINTS = 40
_CLEAR_RISE = 1.2, 0.02  # of the test loss: times its lowest, and as a share of where it began


@dataclass
class NewestRecord:
    """Under the room's key. It changes with every epoch, so it is apart from the earlier ones."""

    KIND: ClassVar[str] = "training-run"

    family: str  # of the task
    training: TrainingRun
    first_move: int
    open: bool = True  # further training adds to it
    returned_in: int | None = None  # the move that took up the best epoch's weights


@dataclass
class EarlierRecord:
    KIND: ClassVar[str] = "training-runs"

    runs: list[tuple[str, TrainingRun]] = field(default_factory=list)  # each with its task's family


class TrainingLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._newest, self._earlier = store.load(NewestRecord), store.load(EarlierRecord)

    def runs(self, room: Room) -> list[TrainingRun]:
        """On the room's present challenge, whatever was built on it. The oldest is first."""
        newest = self.newest(room)
        return [*self.earlier(room), *([newest] if newest else [])]

    def newest(self, room: Room) -> TrainingRun | None:
        record = self._newest.get(room.record.key)
        return record.training if record and record.family == room.run.task.family else None

    def earlier(self, room: Room) -> list[TrainingRun]:
        record = self._earlier.get(room.record.key, EarlierRecord())
        return [training for family, training in record.runs if family == room.run.task.family]

    def epoch(self, room: Room) -> int:
        """From which further training counts on."""
        record = self._of_run(room)
        return record.training.last.epoch if record and record.open else 0

    def can_return(self, room: Room) -> bool:
        record = self._of_run(room)
        return record is not None and record.training.best is not None and record.returned_in != room.run.count

    def add(
        self,
        room: Room,
        recipe: Recipe,
        work: int,
        history: Sequence[EpochResult],
        best: tuple[EpochResult, Array] | None,
    ) -> None:
        """A slice that the room has just taken up. The first of a training run has epoch 0 in its `history`."""
        record = self._of_run(room)
        if record is None or not record.open:
            record = self._begin(room, recipe, history[0])
        training = record.training
        last, lowest = history[-1] if history else training.last, training.best
        if best and _test_loss(best[0]) < _test_loss(lowest):
            lowest, row = best[0], (room.record.key, archive.pack(best[1]))
            self._store.write(("best", row[0]), "INSERT OR REPLACE INTO best_epochs VALUES (?, ?)", lambda: row)
        curve = _extended(training.curve, history)
        record.training = replace(
            training,
            recipe=vars(recipe),
            work=training.work + work,
            curve=curve,
            last=last,
            best=lowest,
            overfits=_overfits(curve[0][2], lowest, last),
        )
        self._store.save(room.record.key, record)

    def end(self, room: Room, ending: Literal["best", "undone"] | None = None) -> None:
        """Other weights have been put in place, so further training is another run."""
        if (record := self._of_run(room)) and (record.open or ending):
            record.open, record.training = False, replace(record.training, ending=ending)
            record.returned_in = room.run.count if ending == "best" else None
            self._store.save(room.record.key, record)

    def undone(self, room: Room, first_move: int) -> None:
        """The trainer's moves from this one on have been taken back."""
        if record := self._of_run(room):
            record.open = True  # so that `end` replaces any ending that it had
            self.end(room, "undone" if first_move <= record.first_move else None)

    def erase(self, room_key: str) -> None:
        if self._newest.pop(room_key, None):
            self._earlier.pop(room_key, None)
            self._store.delete(NewestRecord, room_key)
            self._store.delete(EarlierRecord, room_key)
            self._store.write(("best", room_key), "DELETE FROM best_epochs WHERE room = ?", lambda: (room_key,))

    def _of_run(self, room: Room) -> NewestRecord | None:
        record = self._newest.get(room.record.key)
        return record if record and record.training.run == room.run.id else None

    def _begin(self, room: Room, recipe: Recipe, start: EpochResult) -> NewestRecord:
        key, run = room.record.key, room.run
        number = max((each.number for each in self.runs(room)), default=0) + 1
        if old := self._newest.get(key):
            earlier, curve = self._earlier.setdefault(key, EarlierRecord()), old.training.curve
            sketched = replace(old.training, curve=curve[:: 1 + len(curve) // _EARLIER_POINTS])
            earlier.runs = [*earlier.runs, (old.family, sketched)][1 - RUNS_KEPT :]
            self._store.save(key, earlier)
        training = TrainingRun(
            number=number,
            run=run.id,
            network=_network_in_words(run.network),
            parameters=run.network.size,
            data=_data_in_words(run.task),
            first_recipe=vars(recipe),
            recipe=vars(recipe),
            work=0,
            curve=[_point(start)],
            last=start,
        )
        self._newest[key] = NewestRecord(run.task.family, training, run.count)
        return self._newest[key]


def read_best_weights(path: Path, room_key: str) -> Array:
    with open_for_reading(path) as database:
        [(weights,)] = database.execute("SELECT weights FROM best_epochs WHERE room = ?", (room_key,)).fetchall()
    return archive.unpack(weights)


def _extended(curve: EpochCurve, history: Sequence[EpochResult]) -> EpochCurve:
    """No point is ever dropped again, so a page is sent only the new ones."""
    curve = list(curve)
    for losses in history:
        if losses.epoch > curve[-1][0] * _EPOCH_GROWTH:
            curve.append(_point(losses))
    return curve


def _point(losses: EpochResult) -> tuple[int, float, float | None]:
    return losses.epoch, float(f"{losses.train:.4g}"), losses.test and float(f"{losses.test:.4g}")


def _test_loss(result: EpochResult | None) -> float:
    return math.inf if result is None or result.test is None else result.test


def _overfits(first_test: float | None, best: EpochResult | None, last: EpochResult) -> bool:
    if first_test is None or best is None:
        return False
    factor, share = _CLEAR_RISE
    risen = _test_loss(last) > max(factor * _test_loss(best), _test_loss(best) + share * first_test)
    return risen and last.train < best.train


def _network_in_words(network: Network) -> str:
    """Such as "2-8-8-1 tanh"."""
    if not network.is_dense:
        return ", ".join(layer.kind for layer in network.tunable)
    sizes = [network.tunable[0].fan_in, *(len(layer.weight) for layer in network.tunable)]
    activations = dict.fromkeys(layer.function.title for layer in network.tunable[:-1])
    return f"{'-'.join(map(str, sizes))} {', '.join(activations)}".strip()


def _data_in_words(task: Task) -> str:
    if not isinstance(task, Challenge):
        return ""
    noise = task.spec.data.noise
    return f"{len(task.train):,} cases" + (f", noise {noise:g}" if noise else "")
