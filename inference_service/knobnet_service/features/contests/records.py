"""What is stored about a contest."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.rooms.moves import Tally
from knobnet_shared.allowance import Budget
from knobnet_shared.views import Curve, Hints, Phase, RankedBy


@dataclass
class Team:
    room: str
    key: str  # the room's
    name: str
    released: bool = False  # the room has gone on to something else


@dataclass
class EarlierRuns:
    """Each build gives a team another run. These are the round's runs before its present one."""

    first: int
    tally: Tally


@dataclass
class Round:
    challenge: str
    task: str  # its key in the TaskStore, fixed when the contest is created
    title: str
    seconds: float
    hidden_split: bool
    seed: int
    runs: list[int] = field(default_factory=list)  # in the order of the teams
    earlier: dict[str, EarlierRuns] = field(default_factory=dict)  # by the team's key
    attended: frozenset[str] = frozenset()  # the keys of the teams that have had a member connected while it ran
    seen: frozenset[str] = frozenset()  # in a training contest, the boards that were connected while it ran
    secret: int | None = None  # what its hidden test is drawn from. It never leaves the service
    budget: Budget | None = None  # of each team, in a training contest
    has_laps: bool = False  # its challenge has, and its hidden test is an unseen track
    full_marks: tuple[float, str] | None = None  # as its task has them

    def whole_tally(self, team_key: str, of_present_run: Tally) -> Tally:
        earlier = self.earlier.get(team_key)
        return earlier.tally.then(of_present_run) if earlier else of_present_run


@dataclass
class ContestRecord:
    KIND: ClassVar[str] = "contest"

    id: str
    key: str  # unlike the id, never used again
    classroom: str  # the key of its class
    number: int  # in the order of creation
    name: str
    created: float
    teams: list[Team]
    rounds: list[Round]
    scoring: RankedBy
    freeze_seconds: float
    hints: Hints
    rival: bool
    phase: Phase = "lobby"
    round: int = 0
    countdown: float = 0.0
    elapsed: float = 0.0  # playing time of this round
    standings_held: bool = False  # the leaderboard's freeze
    unrevealed: list[int] = field(default_factory=list)  # earlier rounds that were left while their freeze held
    called_off: bool = False  # stopped before its first round began
    id_in_class: str = ""  # while its class is not the present one, and its key stands in as its id

    @property
    def current_round(self) -> Round:
        return self.rounds[self.round]

    @property
    def is_training(self) -> bool:
        return self.current_round.budget is not None

    def ranks_by_laps(self, played: Round) -> bool:
        return self.scoring == "lap" and played.has_laps

    @property
    def has_begun(self) -> bool:
        """The present round, at least."""
        return self.phase not in ("lobby", "countdown")

    @property
    def is_playing(self) -> bool:
        return self.phase in ("countdown", "running", "paused")

    @property
    def is_over(self) -> bool:
        """The present round, at least."""
        return self.phase in ("ended", "final")

    @property
    def is_sealed(self) -> bool:
        return self.is_playing or self.standings_held

    @property
    def seconds_left(self) -> float:
        if self.phase == "countdown":
            return self.countdown
        return 0.0 if self.is_over else max(0.0, self.current_round.seconds - self.elapsed)

    @property
    def whole_seconds_left(self) -> int:
        return math.ceil(self.seconds_left)


@dataclass
class TeamScore:
    tally: Tally
    curve: Curve
    hidden_loss: float | None = None
    members: list[str] = field(
        default_factory=list
    )  # the boards that were connected when this was kept, or were `seen`
    joined: bool = True  # a member was connected during the round, or somebody moved for it
    test_loss: float | None = None  # at present, in a round of training or of laps. It ranks until the hidden test
    parameters: int | None = None  # in a training contest
    lap_seconds: float | None = None  # at present, in a round of laps
    hidden_lap_seconds: float | None = None

    @property
    def shown_lap(self) -> float | None:
        return self.lap_seconds if self.hidden_loss is None else self.hidden_lap_seconds

    @property
    def shown_loss(self) -> float:
        return next(loss for loss in (self.hidden_loss, self.test_loss, self.tally.best) if loss is not None)


@dataclass
class Scores:
    """A round's scores at its end, or at the moment of the freeze. In the order of the teams."""

    KIND: ClassVar[str] = "scores"

    teams: list[TeamScore]
    rival: Curve | None

    def boards(self) -> set[str]:
        """Those that were there, or moved."""
        return {board for score in self.teams for board in (*score.members, *score.tally.shares)}


@dataclass
class Ranking:
    """In the order of the teams."""

    ranks: list[int]
    points: list[int]
    public_ranks: list[int] | None = None  # what the ranks would be without the hidden tests, if there were any


@dataclass
class Placings:
    """What the rules make of the scores. A final contest's are stored under its key."""

    KIND: ClassVar[str] = "placings"

    rules: list[str]
    rounds: list[Ranking]  # those that count
    overall: Ranking
