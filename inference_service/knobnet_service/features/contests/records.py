"""What is stored about a contest."""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.rooms.moves import Tally
from knobnet_shared.views import Curve, Hints, Phase, Scoring


@dataclass
class Team:
    room: str
    key: str  # the room's
    name: str
    released: bool = False  # the room has gone on to something else


@dataclass
class Round:
    challenge: str
    title: str
    seconds: float
    hidden_split: bool
    seed: int
    runs: list[int] = field(default_factory=list)  # in the order of the teams


@dataclass
class ContestRecord:
    KIND: ClassVar[str] = "contest"

    id: str
    key: str  # unlike the id, never used again
    number: int  # in the order of creation
    name: str
    created: float
    teams: list[Team]
    rounds: list[Round]
    scoring: Scoring
    freeze_seconds: float
    hints: Hints
    rival: bool
    phase: Phase = "lobby"
    round: int = 0
    countdown: float = 0.0
    elapsed: float = 0.0  # playing time of this round
    frozen: bool = False
    archived: bool = False
    called_off: bool = False  # stopped before its first round began


@dataclass
class Score:
    tally: Tally
    curve: Curve
    hidden_loss: float | None = None
    members: list[str] = field(default_factory=list)  # the boards that were connected when this was kept


@dataclass
class Scores:
    """A round's scores at its end, or at the moment of the freeze. In the order of the teams."""

    KIND: ClassVar[str] = "scores"

    teams: list[Score]
    rival: Curve | None
