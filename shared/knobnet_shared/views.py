"""What the service shows the dashboard. feeds.py says on which feed each view travels."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from knobnet_shared.allowance import Allowance, Budget
from knobnet_shared.allowance import Permit as Permit
from knobnet_shared.initials import NamesPeople, RoomName, initials
from knobnet_shared.messages import Kind, Param
from knobnet_shared.tables import InputColumn
from knobnet_shared.training_views import BudgetLeft

Joining = Literal["together", "pick", "deal", "alone"]  # into main; a team of choice; the smallest team; a room each
Role = Literal["host", "player", "viewer"]
Sharing = Literal["free", "neurons", "layers"]
Hints = Literal["off", "warmer", "direction", "full"]
RankedBy = Literal["time", "moves", "lap"]
Phase = Literal["lobby", "countdown", "running", "paused", "ended", "final"]  # "ended": a round is over
How = Literal["knob", "undo", "redo", "tune", "train", "snapshot", "replay", "load", "mute", "unmute"]
FileState = Literal["same", "changed", "broken", "gone"]
Display = Literal["table", "curve", "plane", "image", "car", "sequence", "world", "language"]
Curve = list[tuple[float, float]]  # seconds, loss

HOST_BOARD = "host"
MAIN_ROOM = "main"


@dataclass(frozen=True)
class Link:
    token: str
    role: Role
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
class StudentEntry:
    """Its board is listed only while it is in a room."""

    name: str
    classroom: str
    waiting: bool  # has come, and is given a room as soon as the class has one to join
    homework: bool  # has left the class for a room of their own


@dataclass(frozen=True)
class RoomEntry:
    id: str
    name: str
    classroom: str
    owner: str | None  # the board whose own room it is
    run: int
    title: str  # of its task
    challenge: str | None  # that the task was read from; None for a network that was built or imported here
    file: FileState  # what has become of that challenge since
    permits: list[Permit]  # from the host, its lesson or its contest
    budget: Budget
    permits_fixed: bool  # by its lesson or its contest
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
    built_in: bool


@dataclass(frozen=True)
class Directory:
    instance: str  # names this database
    classroom: str  # the present class, whose code, lock and links follow
    classes: dict[str, str]  # key: name
    code: str
    locked: bool
    joining: Joining
    permits: list[Permit]  # that the host gave the whole class
    budget: Budget
    links: list[Link]
    seats: dict[str, str]  # token: board. From here on, other classes are listed too
    students: dict[str, StudentEntry]  # by board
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
    has_verdict: bool = True


@dataclass(frozen=True)
class Overview:
    rooms: list[RoomSummary]


@dataclass(frozen=True)
class TensorInfo:
    layer: int
    kind: Kind
    type: str  # the layer's class, such as "Dense"
    activation: str  # the title of the layer's
    shape: tuple[int, ...]
    offset: int  # where it starts in the flat list of weights
    grid: tuple[float, float, float]  # low, high, step


@dataclass(frozen=True)
class Cases:
    inputs: list[list[float]]
    targets: list[list[float]]


@dataclass(frozen=True)
class RoomLayout(NamesPeople):
    room: str
    name: str
    run: int
    challenge: str
    title: str
    goal: str
    rule: str
    credit: str  # for the data, where that is someone else's
    par: int | None
    display: Display
    loss_name: str
    gives_chances: bool  # the outputs are probabilities
    input_names: list[str]
    output_names: list[str]
    classes: list[str] | None
    image_shape: list[int] | None
    tokens: list[str] | None
    architecture: dict[str, Any]
    tensors: list[TensorInfo]
    size: int
    train: Cases  # the first cases, as many as a page can show; never the hidden split. A task may have none
    test: Cases | None
    columns: list[InputColumn] | None = None  # of the table behind the inputs, if it has words or is narrow
    full_marks: tuple[float, str] | None = None  # in a world, the loss is the share that is missed of these: 2000 m
    picks_largest: bool = False  # its answer is the name of its largest output, though its cases may have no classes
    thumbnails: bool = False  # its pictures are large, so `image_shape` and all inputs on the page are smaller copies
    has_verdict: bool = True  # False for a model without data. Its loss is how far it has moved from the original
    imported_as: str | None = None  # the extension of the state dict that its network came from

    def with_initials(self, room_name: RoomName) -> Self:
        return replace(self, name=room_name(self.room, self.name))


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
    standings_held: bool


@dataclass(frozen=True)
class Notice:
    kind: Literal["trainer-paused", "trainer-failed", "trainer-interrupted", "budget-spent", "frozen-kept", "thawed"]
    text: str


@dataclass(frozen=True)
class Training:
    run: int
    playing: bool
    steps: int
    methods: tuple[str, ...]  # by which its task can be trained
    recipe: dict[str, Any]  # the settings with which it trains now, or would on Play
    usual: dict[str, Any]  # the task's own settings
    can_undo: bool
    racing: bool  # gradient descent runs beside the people
    notice: Notice | None  # why it has stopped, if not by itself or by Pause
    budget: BudgetLeft | None  # of its players, if they may train


@dataclass(frozen=True)
class Frame(NamesPeople):
    room: str
    run: int
    version: int  # rises with every change of the weights
    weights: list[float] | None  # flat: layer by layer, weights then biases, row-major. None in a large network
    loss: float
    accuracy: float | None
    solved: bool
    outputs: list[list[float]]  # the first few, for the first cases of the layout's `train`
    choices: list[int] | None  # in their place, where there are many classes: the one that it picks
    moves: int
    members: list[Member] = field(default_factory=list)  # of a crowd, only some
    online: int = 0  # boards, listed or not
    owners: list[list[str | None]] | None = None  # per layer and neuron, the owning board
    frozen: list[Param] = field(default_factory=list)
    frozen_layers: list[int] = field(default_factory=list)
    muted: list[tuple[int, int]] = field(default_factory=list)  # layer, and neuron or filter
    hints: Hints = "off"
    clock: ContestClock | None = None
    has_live_case: bool = False  # a board sends live inputs
    notice: str | None = None  # why nothing can be turned, if so
    allowance: Allowance | None = None  # None where players only turn knobs

    def with_initials(self, room_name: RoomName) -> Self:
        return replace(self, members=[replace(member, name=initials(member.name)) for member in self.members])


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
    data: list[str]  # base64 of one signed byte per weight, in the flat order. In pieces, so that a patch is small


@dataclass(frozen=True)
class PictureLayer:
    units: int
    scale: list[float]  # a value is its byte / 127 * its unit's scale
    data: str  # base64 of signed bytes, [unit][y][x]; y runs upward. Each is a square, of a size of the layer's own


@dataclass(frozen=True)
class Pictures:
    """What every neuron makes of the input plane, or of the input line."""

    run: int
    version: int
    bounds: list[tuple[float, float]]
    layers: list[PictureLayer]  # what the first tunable layer receives, then each tunable layer
    pieces: PictureLayer | None  # with one input: what each unit of the last hidden layer adds to the output's sum


@dataclass(frozen=True)
class Snapshot:
    id: int
    name: str
    challenge: str
    loss: float
    at: float  # Unix time
    title: str  # of its task


@dataclass(frozen=True)
class Snapshots(NamesPeople):
    snapshots: list[Snapshot]  # newest first

    def with_initials(self, room_name: RoomName) -> Self:
        """A snapshot is often named after the one who tuned it."""
        return replace(self, snapshots=[replace(each, name=initials(each.name)) for each in self.snapshots])


@dataclass(frozen=True)
class MoveView:
    number: int
    at: float  # Unix time
    board: str | None
    name: str
    how: How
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
    """A team's result in one round, or overall: then the loss is the rounds' mean, and the curve the latest one's."""

    rank: int
    team: str  # its name
    room: str
    loss: float  # the best reached, or the test loss in a training contest; after a hidden test, the loss on that
    solved: bool  # in every round
    seconds: float | None  # playing time until it was solved, added up over the rounds in which it was
    moves: int
    points: int
    curve: Curve
    members: list[Contribution]
    parameters: int | None  # of its network, in a training contest
    public_rank: int | None  # where it stood before the hidden test, once there has been one
    lap_seconds: float | None = None  # in one round that is ranked by them: at present, and then on the unseen track


@dataclass(frozen=True)
class RoundView:
    challenge: str
    title: str
    seconds: float  # its length
    hidden_split: bool
    has_laps: bool
    standings: list[Standing]  # empty until it has begun
    rival: Curve | None  # gradient descent: shown, never ranked
    full_marks: tuple[float, str] | None = None  # as in a RoomLayout


@dataclass(frozen=True)
class ContestView(NamesPeople):
    id: str
    name: str
    phase: Phase
    round: int  # index into `rounds`
    seconds: float  # left of the countdown or the round, when this was sent
    scoring: RankedBy
    frozen: bool  # the standings are held as they were. Exported results have this name
    called_off: bool  # stopped before it began, so there are no winners
    rules: list[str]
    rounds: list[RoundView]
    standings: list[Standing]

    def with_initials(self, room_name: RoomName) -> Self:
        def shortened(team: Standing) -> Standing:
            members = [replace(member, name=initials(member.name)) for member in team.members]
            return replace(team, team=room_name(team.room, team.team), members=members)

        rounds = [replace(each, standings=list(map(shortened, each.standings))) for each in self.rounds]
        return replace(self, rounds=rounds, standings=list(map(shortened, self.standings)))
