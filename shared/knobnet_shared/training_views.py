"""What a page is told about a room's training runs, and about its budget."""

from dataclasses import dataclass
from typing import Any, Literal

EpochCurve = list[tuple[int, float, float | None]]  # epoch, training loss, test loss


@dataclass(frozen=True)
class EpochResult:
    epoch: int  # 0 is before any training
    train: float
    test: float | None  # on the held-out cases, if there are any


@dataclass(frozen=True)
class TrainingRun:
    """It lasts through pauses, changed settings and turns by hand, until other weights are put in place."""

    number: int  # from 1, in its room and on its challenge
    run: int  # the room's run that it was part of
    network: str  # in words
    parameters: int
    data: str  # in words
    first_recipe: dict[str, Any]
    recipe: dict[str, Any]  # as it was last
    work: int
    curve: EpochCurve  # from epoch 0. Later epochs are further apart, and `last` may be missing
    last: EpochResult
    best: EpochResult | None = None  # by the test loss
    overfits: bool = False  # since the best epoch the test loss has clearly risen, and the training loss has fallen
    ending: Literal["best", "undone"] | None = None  # "best": the room has returned to the best epoch


@dataclass(frozen=True)
class Epochs:
    run: int
    newest: TrainingRun | None  # it may be of an earlier network
    can_return: bool  # to its best epoch


@dataclass(frozen=True)
class EarlierRuns:
    run: int
    runs: list[TrainingRun]  # oldest first


@dataclass(frozen=True)
class BudgetLeft:
    """What is left, and of how much. None is no limit."""

    seconds: tuple[int, float] | None
    work: tuple[int, int] | None
