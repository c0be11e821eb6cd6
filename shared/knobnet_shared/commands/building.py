"""Commands with which a room shapes its network, and looks at what it gets wrong."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knobnet_shared.allowance import Permit
from knobnet_shared.commands.base import Command, ReplacesRun, RoomQuery, Who
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.messages import require

OpenSplit = Literal["train", "test"]  # the cases that may be shown; the hidden ones never are


@dataclass(frozen=True)
class Mistake:
    case: int  # its index in its split
    inputs: list[float] | None  # None if the page has them, or they are too many to send
    outputs: list[float]  # the first few, as are the targets
    targets: list[float]
    said: int | None  # the class that the network picks
    truth: int | None
    loss: float


@dataclass(frozen=True)
class Mistakes:
    run: int
    total: int  # of the cases that were asked for
    cases: int  # in the split
    worst: list[Mistake]


@dataclass(frozen=True)
class FreshWeights(ReplacesRun[Replaced]):
    """Begin a run of the same network from new random weights. Frozen ones stay."""

    permit: ClassVar[Permit | None] = "train"


@dataclass(frozen=True)
class UndoBuild(ReplacesRun[Replaced]):
    """Go back to the network, weights and freezes from before the last BuildNetwork or FreshWeights."""

    who: ClassVar[Who] = "member"
    drop: bool = False  # even if the weights have been changed since


@dataclass(frozen=True)
class FreezeNeuron(Command[None]):
    """Freeze or thaw a neuron's weights and its bias. A player thaws only what a player froze."""

    permit: ClassVar[Permit | None] = "train"
    room: str
    layer: int
    neuron: int
    frozen: bool = True


@dataclass(frozen=True)
class ListMistakes(RoomQuery[Mistakes]):
    """The cases with the highest loss. Of classes, only the wrong ones, or those in one `cell` of the confusion."""

    split: OpenSplit = "train"
    cell: tuple[int, int] | None = None  # the true class, and the one that was said
    first: int = 0  # how many worse ones to pass over
    known: tuple[int, ...] = ()  # cases whose inputs the page has

    def __post_init__(self) -> None:
        require(self.first >= 0, "first must not be negative")
