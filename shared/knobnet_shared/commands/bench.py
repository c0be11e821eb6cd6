"""Commands that teach a network by example, with a board's live inputs."""

from dataclasses import dataclass
from typing import ClassVar

from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.views import Permit


@dataclass(frozen=True)
class RecordCase(ReplacesRun[Replaced]):
    """Add a board's present inputs to the room's cases, and keep the weights.

    With `afresh`, it is the only case of a new network that fits the board.
    """

    permit: ClassVar[Permit | None] = "build"
    board: str
    targets: tuple[float, ...]
    afresh: bool = False


@dataclass(frozen=True)
class TakeBackCase(ReplacesRun[Replaced]):
    """Remove a recorded case; the oldest is 0. If no case is left, the room goes back to what it was on before."""

    permit: ClassVar[Permit | None] = "build"
    case: int
