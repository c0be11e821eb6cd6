"""What the service shows the dashboard.

A feed is a named view. Each message on it is the whole view, so the newest is all that anyone needs. The service
publishes a feed only while the dashboard watches it (see the Watch command).

    directory               Directory    for the dashboard alone: it holds the secrets
    overview                Overview     for the host
    contests/<id>           ContestView
    rooms/<id>/layout       RoomLayout   changes with the run
    rooms/<id>/frame        Frame        changes with every turn of a knob
    rooms/<id>/history      History
    rooms/<id>/metrics      RoomMetrics
    rooms/<id>/tensors      Tensors      all weights of a network too large for a frame
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from knobnet_shared.messages import Kind, Param

Joining = Literal["together", "pick", "deal", "alone"]  # into main; a team of choice; the smallest team; a room each
Sharing = Literal["free", "neurons", "layers"]
Hints = Literal["off", "warmer", "direction", "full"]
Scoring = Literal["time", "moves"]
Phase = Literal["lobby", "countdown", "running", "paused", "ended", "final"]  # "ended": a round is over
Curve = list[tuple[float, float]]  # seconds, loss

HOST_BOARD = "host"
MAIN_ROOM = "main"


@dataclass(frozen=True)
class Link:
    token: str
    role: Literal["host", "player", "viewer"]
    room: str | None = None
    contest: str | None = None


@dataclass(frozen=True)
class BoardEntry:
    id: str
    name: str
    room: str
    wired: bool  # has a broker account, rather than a seat in a browser
    online: bool
    problem: str | None  # such as having been cut off for flooding


@dataclass(frozen=True)
class RoomEntry:
    id: str
    name: str
    challenge: str
    sharing: Sharing
    rotate_seconds: int
    hints: Hints
    contest: str | None  # the contest in which it is a team
    sealed: bool  # in a contest whose round is not over: only its members and the host may see it
    joinable: bool  # offered on the join page


@dataclass(frozen=True)
class ContestEntry:
    id: str
    name: str
    phase: Phase
    teams: list[str]  # room ids
    archived: bool
    created: float  # Unix time


@dataclass(frozen=True)
class ChallengeEntry:
    name: str
    title: str
    goal: str
    group: str
    par: int | None
    by_hand: bool
    ready: bool


@dataclass(frozen=True)
class Directory:
    instance: str  # names this database
    code: str
    locked: bool
    joining: Joining
    links: list[Link]
    seats: dict[str, str]  # token: board
    boards: dict[str, BoardEntry]
    rooms: dict[str, RoomEntry]
    contests: dict[str, ContestEntry]  # oldest first
    challenges: list[ChallengeEntry]
    problem: str | None  # such as a full disk


@dataclass(frozen=True)
class RoomSummary:
    id: str
    name: str
    title: str  # of the challenge
    loss: float
    best: float
    solved: bool
    moves: int
    members: list[str]  # names of the boards that are online
    idle_seconds: float | None  # since the last move; None before the first
    stuck: bool  # unsolved, and no better for a good while
    curve: Curve


@dataclass(frozen=True)
class Overview:
    rooms: list[RoomSummary]


@dataclass(frozen=True)
class TensorInfo:
    layer: int
    kind: Kind
    type: str  # the layer's class, such as "Dense"
    shape: tuple[int, ...]
    offset: int  # where it starts in the flat list of weights
    grid: tuple[float, float, float]  # low, high, step


@dataclass(frozen=True)
class Cases:
    inputs: list[list[float]]
    targets: list[list[float]]


@dataclass(frozen=True)
class RoomLayout:
    room: str
    name: str
    run: int
    challenge: str
    title: str
    goal: str
    rule: str
    credit: str  # for the data, where that is someone else's
    par: int | None
    display: str  # "table", "curve", "plane", "image", "car" or "sequence"
    loss_name: str
    input_names: list[str]
    output_names: list[str]
    classes: list[str] | None
    image_shape: list[int] | None
    tokens: list[str] | None
    architecture: dict[str, Any]
    tensors: list[TensorInfo]
    size: int
    train: Cases  # the first cases, as many as a page can show; never the hidden split
    test: Cases | None
    recipe: dict[str, Any]  # the trainer's default settings


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    online: bool
    cursor: Param
    label: str  # the cursor's name, as the LCD has it
    value: float
    holding: bool
    owns: str  # in words; empty in a room that is free for all
    moves: int
    gain: float  # how far this board's moves have brought the loss down
    knobs: list[str]  # what each knob does now


@dataclass(frozen=True)
class ContestClock:
    contest: str
    phase: Phase
    seconds: float  # left of the countdown or the round, when this was sent
    rank: int
    teams: int
    frozen: bool


@dataclass(frozen=True)
class Training:
    playing: bool
    steps: int
    method: str
    problem: str | None


@dataclass(frozen=True)
class Frame:
    room: str
    run: int
    version: int  # rises with every change of the weights
    weights: list[float] | None  # flat: layer by layer, weights then biases, row-major. None in a large network
    loss: float
    accuracy: float | None
    solved: bool
    outputs: list[list[float]]  # for the first cases of the layout's `train`
    moves: int
    members: list[Member] = field(default_factory=list)
    owners: list[list[str | None]] | None = None  # per layer and neuron, the owning board
    frozen: list[Param] = field(default_factory=list)
    frozen_layers: list[int] = field(default_factory=list)
    hints: Hints = "off"
    clock: ContestClock | None = None
    training: Training | None = None
    notice: str | None = None  # why nothing can be turned, if so


@dataclass(frozen=True)
class History:
    run: int
    seconds: float  # the run's clock, which stands still while nobody tunes
    curve: Curve
    rival: Curve | None  # gradient descent from the same start


@dataclass(frozen=True)
class SplitMetrics:
    loss: float
    accuracy: float | None
    confusion: list[list[int]] | None  # [true class][predicted class]


@dataclass(frozen=True)
class RoomMetrics:
    run: int
    train: SplitMetrics
    test: SplitMetrics | None


@dataclass(frozen=True)
class Tensors:
    run: int
    version: int
    scales: list[float]  # one per TensorInfo: a weight is its byte / 127 * scale
    data: str  # base64 of one signed byte per weight, in the flat order


@dataclass(frozen=True)
class MoveView:
    number: int
    at: float  # Unix time
    board: str | None
    name: str
    how: str  # "knob", "tune", "undo", "redo", "train", "snapshot" or "replay"
    param: Param | None  # None where all weights changed at once
    label: str
    before: float | None
    after: float | None
    loss: float
    breakthrough: bool


@dataclass(frozen=True)
class Contribution:
    name: str
    moves: int
    gain: float


@dataclass(frozen=True)
class Standing:
    """A team's result: in one round, or overall, where loss, solved and seconds are the latest round's."""

    rank: int
    team: str  # its name
    room: str
    loss: float  # the best reached; once a round with a hidden split is over, the final loss on that split
    solved: bool
    seconds: float | None  # playing time until it was solved
    moves: int
    points: int
    curve: Curve
    members: list[Contribution]


@dataclass(frozen=True)
class RoundView:
    challenge: str
    title: str
    seconds: float  # its length
    hidden_split: bool
    standings: list[Standing]  # empty until it has begun
    rival: Curve | None  # gradient descent: shown, never ranked


@dataclass(frozen=True)
class ContestView:
    id: str
    name: str
    phase: Phase
    round: int  # index into `rounds`
    seconds: float  # left of the countdown or the round, when this was sent
    scoring: Scoring
    frozen: bool  # the standings are those from before the freeze
    rules: list[str]
    rounds: list[RoundView]
    standings: list[Standing]
