"""Commands that explain a network, and those that run the lessons.

Gradients, loss curves and answer keys are hints. They are answered only while the room's hints are "direction" or
"full", whoever asks: the host's screen is usually projected.
"""

from dataclasses import dataclass
from typing import ClassVar

from knobnet_shared.commands.base import Command, ReplacesRun, RoomQuery, Who
from knobnet_shared.commands.building import OpenSplit
from knobnet_shared.commands.classroom import Grouping
from knobnet_shared.messages import Param
from knobnet_shared.teaching_views import ClassProgress, Markup
from knobnet_shared.working import Step, TracedStage, Worksheet


@dataclass(frozen=True)
class Trace:
    run: int
    version: int
    inputs: list[float]
    outputs: list[float]
    stages: list[TracedStage]  # one for each layer
    case: int | None = None  # this and the rest only for a training case
    targets: list[float] | None = None
    loss: float | None = None


@dataclass(frozen=True)
class ForwardPass:
    run: int
    steps: list[Step]


@dataclass(frozen=True)
class Backpropagation:
    run: int
    label: str
    steps: list[Step]
    gradient: float
    mean_gradient: float


@dataclass(frozen=True)
class Marked:
    right: bool
    why: Markup  # the chosen answer's reason


@dataclass(frozen=True)
class TraceCase(RoomQuery[Trace]):
    """The forward pass of one training case, or of `inputs` if they are given."""

    case: int = 0
    inputs: list[float] | None = None


@dataclass(frozen=True)
class ExplainCase(RoomQuery[ForwardPass]):
    """The forward pass of one case as a worked calculation."""

    case: int = 0
    split: OpenSplit = "train"


@dataclass(frozen=True)
class ExplainMoment(RoomQuery[ForwardPass]):
    """The forward pass at one step of the room's episode. With a `run`, of its episode after move `number`."""

    step: int = 0
    run: int | None = None
    number: int = 0


@dataclass(frozen=True)
class ExplainGradient(RoomQuery[Backpropagation]):
    """A hint: the chain rule for one parameter and one training case, with the network's own numbers."""

    param: Param
    case: int = 0


@dataclass(frozen=True)
class MakeWorksheet(RoomQuery[Worksheet]):
    """Exercises on the room's present weights. With `key`, which is a hint, the answers come too."""

    case: int = 0
    param: Param | None = None  # the weight to take the gradient of; None: the first
    key: bool = False


@dataclass(frozen=True)
class ShowWayOut(Command[None]):
    """Have the coach lead a stuck room to a solution, knob by knob, for the rest of its run."""

    who: ClassVar[Who] = "member"
    room: str


@dataclass(frozen=True)
class StartLesson(ReplacesRun[None]):
    """Put a room on a lesson, with the weights that it was left with, or with None take it off the path.

    A player who shares the room may only go on to the next lesson, once this one is finished.
    """

    who: ClassVar[Who] = "member"
    lesson: str | None
    afresh: bool = False


@dataclass(frozen=True)
class AnswerLesson(Command[Marked]):
    """Answer a question of the room's lesson, with a number, or with a choice's position from 1."""

    who: ClassVar[Who] = "member"
    room: str
    answer: float
    question: int = 0
    lesson: str | None = None  # the one that the page shows


@dataclass(frozen=True)
class LessonPicture(RoomQuery[bytes]):
    """A picture that the room's lesson names."""

    name: str


@dataclass(frozen=True)
class SendLesson(Command[None]):
    """Send every board to a lesson. Those who have worked on it in their room go on from there."""

    lesson: str
    grouping: Grouping = "keep"
    team_size: int = 4
    afresh: bool = False


@dataclass(frozen=True)
class ReportProgress(Command[ClassProgress]):
    only_reads: ClassVar[bool] = True
    classroom: str | None = None  # its name; None: the present one


@dataclass(frozen=True)
class ExportProgress(Command[bytes]):
    only_reads: ClassVar[bool] = True
    format: str = "csv"  # or xlsx
    classroom: str | None = None
