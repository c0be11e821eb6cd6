"""What the coach and the lessons show."""

from dataclasses import dataclass
from typing import Literal

from knobnet_shared.messages import Param
from knobnet_shared.views import Hints

Sign = Literal["warmer", "colder", "up", "down", "go", "wait"]
Panel = Literal["forward", "curve", "backprop", "worksheet", "race", "replay"]
Control = Literal["network", "board", "outputs", "picture", "loss", "members", "predict", "edit", Panel]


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
    hints: dict[str, HintView]  # by board
    diagnoses: list[DiagnosisView]


@dataclass(frozen=True)
class StuckRooms:
    rooms: dict[str, str]  # why, by the room's id


@dataclass(frozen=True)
class PathStop:
    id: str
    title: str


@dataclass(frozen=True)
class LessonView:
    """Without the question's answer."""

    id: str
    run: int
    title: str
    text: str
    goal: str
    question: str | None
    controls: list[Control] | None
    panel: Panel | None
    done: bool
    afterwards: str
    next: str | None


@dataclass(frozen=True)
class RoomLesson:
    lesson: LessonView | None
    path: list[PathStop]
    finished: dict[str, list[str]]  # by board


@dataclass(frozen=True)
class Learner:
    name: str
    room: str  # its name
    online: bool
    lesson: str | None
    finished: list[str]


@dataclass(frozen=True)
class ClassProgress:
    path: list[PathStop]
    learners: list[Learner]
    problems: list[str]  # with the teacher's lesson files
