"""What the coach and the lessons show."""

from dataclasses import dataclass
from typing import Any, Literal

from knobnet_shared.messages import Param
from knobnet_shared.views import Hints

Sign = Literal["warmer", "colder", "up", "down", "go", "wait", "thinking"]
Panel = Literal["forward", "curve", "backprop", "worksheet", "race", "replay", "build", "train", "mistakes", "inside"]
Control = Literal["network", "board", "outputs", "picture", "loss", "members", "predict", "edit", Panel]
Markup = list[Any]  # of texts, and of elements as [tag, attributes, *children]


@dataclass(frozen=True)
class HintView:
    sign: Sign
    headline: str
    detail: str
    param: Param | None  # the knob to turn, and
    target: float | None  # how far: at the top level only


@dataclass(frozen=True)
class DiagnosisView:
    trouble: str
    name: str
    cause: str
    cure: str


@dataclass(frozen=True)
class CoachView:
    level: Hints
    hint: HintView | None  # None for someone who has no board here
    diagnoses: list[DiagnosisView]
    way_out: bool = False  # the room is stuck, and a press would have the coach lead it out


@dataclass(frozen=True)
class KnobCurve:
    run: int
    param: Param
    label: str
    value: float
    values: list[float]
    losses: list[float]
    sample: int | None  # how many cases stood in for a large set; None if all were used


@dataclass(frozen=True)
class StuckRooms:
    rooms: dict[str, str]  # why, by the room's id


@dataclass(frozen=True)
class PathStop:
    id: str
    title: str
    warning: str | None  # why it cannot be started
    needs_model: bool = False  # only because the language model has not been fetched


@dataclass(frozen=True)
class QuestionView:
    number: int  # 0 is the goal's own, which the room answers together
    text: Markup
    choices: list[Markup]  # with none, it asks for a number


@dataclass(frozen=True)
class LessonView:
    id: str
    run: int
    title: str
    text: Markup
    goal: Markup | None
    rule: str  # what exactly the goal asks of the network
    questions: list[QuestionView]  # those that can be answered now
    controls: list[Control] | None
    panel: Panel | None
    reached: bool  # the goal, by the room. Who has finished is in OwnPath
    afterwards: Markup
    next: str | None


@dataclass(frozen=True)
class OwnPath:
    finished: list[str]
    question: int | None  # the closing question that is this learner's to answer now
    invited: bool  # a first visit, which is shown the way into the first lesson


@dataclass(frozen=True)
class RoomLesson:
    lesson: LessonView | None
    path: list[PathStop]
    boards: dict[str, OwnPath]


@dataclass(frozen=True)
class AnswerView:
    question: int
    first: str
    right: bool  # at the first try
    tries: int
    passed: bool  # in the end


@dataclass(frozen=True)
class WorkView:
    moves: int
    seconds: int
    hints: int  # how often the way out was shown
    coach: Hints  # the highest level at which a move was made
    answers: list[AnswerView]


@dataclass(frozen=True)
class Learner:
    key: str
    name: str
    room: str  # its name
    online: bool
    lesson: str | None
    finished: list[str]
    work: dict[str, WorkView]  # on each lesson that was begun
    points: list[int | None]  # in each contest; None: took no part


@dataclass(frozen=True)
class Bar:
    text: str
    count: int
    right: bool


@dataclass(frozen=True)
class QuestionTally:
    lesson: str
    number: int
    text: str
    bars: list[Bar]


@dataclass(frozen=True)
class ClassProgress:
    classroom: str  # its name
    path: list[PathStop]
    learners: list[Learner]
    contests: list[str]  # the names of the final ones
    questions: list[QuestionTally]
    host_finished: list[str]
    problems: list[str]  # with the teacher's lesson files
