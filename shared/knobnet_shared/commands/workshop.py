"""Commands of the workshop: files, challenges, building, training, snapshots and replay."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

from knobnet_shared.catalog import Choice
from knobnet_shared.commands.base import Command, ReplacesRun, RoomQuery
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.initials import NamesPeople, RoomName, initials
from knobnet_shared.language_views import Words
from knobnet_shared.messages import Lcd
from knobnet_shared.tables import TableChoices
from knobnet_shared.views import Frame, History, MoveView, Permit, Pictures, RoomLayout, Tensors
from knobnet_shared.world_views import Episode


@dataclass(frozen=True)
class AddedChallenge:
    challenge: str  # the name that it got
    rows: int
    inputs: list[str]
    targets: list[str]


@dataclass(frozen=True)
class RunEntry:
    run: int
    challenge: str
    title: str
    at: float  # Unix time
    parent: int | None  # the run whose weights it began with,
    parent_move: int | None  # as they were after this move


@dataclass(frozen=True)
class MoveList(NamesPeople):
    run: int
    runs: list[RunEntry]
    total: int
    start_loss: float
    moves: list[MoveView]

    def with_initials(self, room_name: RoomName) -> Self:
        moves = [replace(move, name=initials(move.name)) if move.board else move for move in self.moves]
        return replace(self, moves=moves)


@dataclass(frozen=True)
class Moment(NamesPeople):
    layout: RoomLayout
    frame: Frame
    history: History
    lcd: Lcd  # on the parameter that was turned last
    tensors: Tensors | None
    pictures: Pictures | None
    episode: Episode | None
    words: Words | None

    def with_initials(self, room_name: RoomName) -> Self:
        return replace(self, layout=self.layout.with_initials(room_name), frame=self.frame.with_initials(room_name))


@dataclass(frozen=True)
class ExportRoom(RoomQuery[bytes]):
    extension: str = ".safetensors"
    as_imported: bool = False  # as the state dict that the network was imported from


# Which activations a model's file leaves to be asked: none, one for between its layers, or one for each layer.
Question = Literal["stated", "between", "each"]


@dataclass(frozen=True)
class Attached:
    """A further file, whose bytes follow those of the one before it."""

    name: str
    size: int


@dataclass(frozen=True)
class ModelPreview:
    filename: str  # of the model, among the attached files
    inputs: int
    outputs: int
    layers: int
    parameters: int
    classes: list[str]
    lacks_labels: bool  # a labels.txt would name its classes
    activations: Question
    room_data: str | None  # the title of the room's task, if its data suits the model
    challenges: list[Choice]  # the others whose data does


@dataclass(frozen=True)
class PreviewModel(Command[ModelPreview]):
    """What ImportModel must be told about the attached files."""

    only_reads: ClassVar[bool] = True
    room: str
    filename: str
    more: tuple[Attached, ...] = ()


@dataclass(frozen=True)
class Imported(Replaced):
    data: str | None = None  # the title of the task whose data the model has taken


@dataclass(frozen=True)
class ImportModel(ReplacesRun[Imported]):
    """Begin a run with the model among the attached files: on the data of `challenge`, or on the room's if it fits."""

    filename: str
    activation: str | None = None
    more: tuple[Attached, ...] = ()
    challenge: str | None = None
    use_data: bool = True


@dataclass(frozen=True)
class BuildNetwork(ReplacesRun[Replaced]):
    """Begin a run on a variant of the room's task, with the weights that still fit. None keeps a setting."""

    permit: ClassVar[Permit | None] = "build"
    hidden: tuple[int, ...] | None = None
    activation: str | None = None
    output: str | None = None
    features: tuple[str, ...] | None = None
    noise: float | None = None
    split: float | None = None
    loss: str | None = None
    drop: bool = False  # agrees to lose the weights and freezes that do not fit


@dataclass(frozen=True)
class AddChallenge(Command[AddedChallenge]):
    """Make a challenge of the attached CSV, xlsx or TOML file. With no title, it has the file's own, or its name."""

    title: str
    filename: str
    targets: tuple[str | int, ...] = ()
    hidden: tuple[int, ...] | None = None
    choices: TableChoices = field(default_factory=TableChoices)


@dataclass(frozen=True)
class KeepChallenge(Command[AddedChallenge]):
    """Make a challenge of the room's task."""

    room: str
    title: str


@dataclass(frozen=True)
class RetitleChallenge(Command[None]):
    challenge: str
    title: str


@dataclass(frozen=True)
class RemoveChallenge(Command[None]):
    """Rooms that are on it go on unchanged."""

    challenge: str


@dataclass(frozen=True)
class Train(Command[None]):
    """Run the room's trainer. `recipe` changes those of its settings that it names; "set" does only that.

    "best" returns to the epoch of the newest training run that had the lowest test loss.
    """

    permit: ClassVar[Permit | None] = "train"
    room: str
    action: Literal["play", "pause", "step", "undo", "best", "set"]
    recipe: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Race(Command[None]):
    """Run gradient descent from the run's start, beside the people. Its curve appears in the history feed."""

    room: str
    on: bool = True


@dataclass(frozen=True)
class LoadWeights(ReplacesRun[Replaced]):
    """Take up, as one move, the weights of the attached saved network, which has the architecture of the room's."""


@dataclass(frozen=True)
class SaveSnapshot(Command[None]):
    room: str
    name: str


@dataclass(frozen=True)
class RestoreSnapshot(ReplacesRun[Replaced]):
    """Take up its weights: as one more move if they are of the present task, else as a new run."""

    snapshot: int


@dataclass(frozen=True)
class RenameSnapshot(Command[None]):
    room: str
    snapshot: int
    name: str


@dataclass(frozen=True)
class DeleteSnapshot(Command[None]):
    room: str
    snapshot: int


@dataclass(frozen=True)
class ListMoves(RoomQuery[MoveList]):
    """Up to `count` moves from number `first` (from 1; None: the newest ones), of `run` (None: the present one)."""

    run: int | None = None
    first: int | None = None
    count: int = 2000


@dataclass(frozen=True)
class ReplayMove(RoomQuery[Moment]):
    """The room as it was after move `number` (0: the start)."""

    run: int
    number: int


@dataclass(frozen=True)
class ContinueFrom(ReplacesRun[Replaced]):
    """Begin a run whose history is that of `run` up to move `number`. That run stays as it is."""

    run: int
    number: int


@dataclass(frozen=True)
class ResumeRun(ReplacesRun[Replaced]):
    """Go on with one of the room's earlier runs, where it was left."""

    run: int


@dataclass(frozen=True)
class ExportMoves(RoomQuery[bytes]):
    """Every move of the room, as CSV."""
