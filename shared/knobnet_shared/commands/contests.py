"""Commands that run a contest."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knobnet_shared.commands.base import Command
from knobnet_shared.views import ContestView, Hints, Phase, RankedBy


@dataclass(frozen=True)
class MadeContest:
    contest: str


@dataclass(frozen=True)
class CreateContest(Command[MadeContest]):
    """Open a lobby. Each challenge is a round; each team a room, found by id or name, or made."""

    name: str
    challenges: tuple[str, ...]
    teams: tuple[str, ...]
    minutes: float
    scoring: RankedBy = "time"
    freeze_minutes: float = 0
    hints: Hints = "off"
    rival: bool = False
    deal: bool = False  # also deal the boards that are in other rooms into the teams
    training: bool = False  # teams build and train, under one budget
    parameters: int | None = None  # its largest network. None: twice the challenge's own, or the usual budget if more
    effort: float = 3  # its work, as a multiple of what the challenge's own network and recipe take


@dataclass(frozen=True)
class RunContest(Command[None]):
    """ "start" counts down to the next round; "end" ends this round early; "stop" makes the results final."""

    contest: str  # its id or its name
    action: Literal["start", "pause", "resume", "extend", "end", "reveal", "stop"]
    seconds: float = 60  # for "extend"
    shown: tuple[int, Phase] | None = None  # the round and phase that a page showed. It is refused in any other


@dataclass(frozen=True)
class RenameContest(Command[None]):
    """Its id, and so its links, stay."""

    contest: str
    name: str


@dataclass(frozen=True)
class DeleteContest(Command[None]):
    """One that is over or has not started, with its results and its links."""

    contest: str


@dataclass(frozen=True)
class ContestResults(Command[ContestView]):
    """With `recompute`, they are worked out afresh from the stored moves."""

    only_reads: ClassVar[bool] = True
    contest: str
    recompute: bool = False


@dataclass(frozen=True)
class ExportResults(Command[bytes]):
    """The standings of every round."""

    only_reads: ClassVar[bool] = True
    contest: str
    format: Literal["csv", "json"] = "csv"
