"""Commands for the language model. Where one has a `text`, that takes the place of the puzzle's `prompt`.

A text and a continuation need the permit "talk", from all but the host.
"""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.commands.base import Command, RoomQuery, Who
from knobnet_shared.language_views import Continuation, Insight
from knobnet_shared.messages import Param


@dataclass(frozen=True)
class FetchLanguageModel(Command[None]):
    """Begin to fetch it from the hub, or from a folder on the service's computer. Its feed tells how that goes."""

    folder: str | None = None


@dataclass(frozen=True)
class ReadText(RoomQuery[Insight]):
    prompt: int = 0
    text: str | None = None
    head: Param | None = None  # whose attention to give
    looking: int = -1  # a token's place
    sought: int = -1
    blocks: bool = False
    moment: tuple[int, int] | None = None  # a run and a move of the room's past, in place of the present


@dataclass(frozen=True)
class WriteOn(RoomQuery[Continuation]):
    """Add one token to those `written` so far."""

    prompt: int = 0
    text: str | None = None
    written: list[int] = field(default_factory=list)
    temperature: float = 0.8
    moment: tuple[int, int] | None = None


@dataclass(frozen=True)
class ShowText(RoomQuery[None]):
    """From now on, the actor's LCD has the next word of this text. The host's also goes to the room's wired boards."""

    who: ClassVar[Who] = "member"
    prompt: int = 0
    text: str | None = None


@dataclass(frozen=True)
class MuteHead(Command[None]):
    """Turn a head's gain to 0, or back to 1, as one move of the actor's board. So it works in a contest too."""

    who: ClassVar[Who] = "member"
    room: str
    head: Param
    muted: bool = True
