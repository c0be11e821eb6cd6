"""Commands that set a room up."""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.commands.base import Command, ReplacesRun, RoomQuery, Who
from knobnet_shared.messages import Param
from knobnet_shared.views import Hints, Notice, Sharing


@dataclass(frozen=True)
class MadeRoom:
    room: str


@dataclass(frozen=True)
class Replaced:
    """Where a room is after its weights or its run were replaced, and what else that did."""

    run: int
    challenge: str  # the name of the run's task
    notices: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Prediction:
    inputs: list[list[float]]  # of a large picture, its thumbnail
    outputs: list[list[float]]


@dataclass(frozen=True)
class MakeRoom(Command[MadeRoom]):
    """With no challenge, it gets main's task."""

    name: str
    challenge: str | None = None


@dataclass(frozen=True)
class RenameRoom(Command[None]):
    room: str
    name: str


@dataclass(frozen=True)
class SwitchChallenge(ReplacesRun[Replaced]):
    """Read the challenge's file, and begin a run on it. The old run stays in the history."""

    challenge: str
    keep_weights: bool = False
    seed: int | None = None  # None: the challenge's own start
    if_different: bool = False  # do nothing if the room is on it already


@dataclass(frozen=True)
class StartOver(ReplacesRun[Replaced]):
    """Begin another run on the same task, whatever has become of its challenge's file."""


@dataclass(frozen=True)
class ShareRoom(Command[None]):
    room: str
    sharing: Sharing
    rotate_seconds: int = 0  # 0: only by RotateShares


@dataclass(frozen=True)
class RotateShares(Command[None]):
    room: str


@dataclass(frozen=True)
class SetHints(Command[None]):
    """With no room, for every room outside a contest, and for rooms made later."""

    hints: Hints
    room: str | None = None


@dataclass(frozen=True)
class FreezeParams(Command[None]):
    """Replace the room's frozen parameters: single ones, and whole layers."""

    room: str
    params: tuple[Param, ...] = ()
    layers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Undo(Command[None]):
    """Take back the last move of the actor's board, or with `redo` put it back."""

    who: ClassVar[Who] = "member"
    room: str
    redo: bool = False


@dataclass(frozen=True)
class PredictRoom(RoomQuery[Prediction]):
    """With an image attached, that is the one input. `show` puts the answer on the room's LCDs."""

    inputs: list[list[float]] = field(default_factory=list)
    show: bool = False
    photo: str | None = None  # a name for the attached image. For a while, the name alone will do
