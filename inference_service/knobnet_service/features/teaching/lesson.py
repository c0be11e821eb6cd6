"""A lesson is a TOML file. The teacher's folder adds to the built-in ones, or replaces one of the same name."""

import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import Control, Panel

VERSION = 1
BUILT_IN = Path(__file__).parent / "lessons"
MOST_BYTES = 64 * 1024
MOST_LESSONS = 200


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Question(_Table):
    """Asks for a number: a fixed one, or one that follows from the room's weights at the moment of answering."""

    text: str
    answer: float | None = None
    value_of: str | None = None  # such as "z1.2" or "a2.1", for `inputs`
    inputs: list[float] | None = None
    gradient_of: str | None = None  # such as "w1.2.1", for `case`
    case: int = Field(1, ge=1)
    within: float = Field(0.01, ge=0)

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if [self.answer, self.value_of, self.gradient_of].count(None) != 2:
            raise ValueError("give one of answer, value_of and gradient_of")
        return self


class Goal(_Table):
    """All that is given must hold."""

    text: str
    solved: bool = False
    loss: float | None = None  # at most
    accuracy: float | None = Field(None, ge=0, le=1)  # at least
    question: Question | None = None

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if not self.solved and self.loss is None and self.accuracy is None and self.question is None:
            raise ValueError("give at least one of solved, loss, accuracy and question")
        return self


class Lesson(_Table):
    version: Literal[1]
    title: str
    challenge: str
    text: str  # an empty line ends a paragraph
    afterwards: str = ""  # shown once the goal is reached
    controls: list[Control] | None = None  # None: everything
    panel: Panel | None = None  # the one that opens
    gradients: bool = False  # raises a coach that is at "warmer" to "direction", for as long as the lesson lasts
    frozen: list[str] = []  # such as "b1.2"
    goal: Goal


class LessonFolder:
    """The lessons as their files had them at the last `refresh`."""

    def __init__(self, folder: Path) -> None:
        self.readings = 0
        self._folder = folder
        self._file_times: dict[str, int] | None = None
        self.refresh()

    def refresh(self) -> None:
        try:
            times = {path.name: path.lstat().st_mtime_ns for path in self._folder.iterdir()}
        except OSError:  # most teachers never make the folder
            times = {}
        if times != self._file_times:
            self.lessons, self.problems = read_lessons(self._folder)
            self._file_times, self.readings = times, self.readings + 1

    def get(self, name: str) -> Lesson:
        self.refresh()
        if name not in self.lessons:
            raise KnobnetError(f"There is no lesson {name[:60]!r}.")
        return self.lessons[name]

    def after(self, lesson: str) -> str | None:
        return min((name for name in self.lessons if name > lesson), default=None)


def read_lessons(folder: Path) -> tuple[dict[str, Lesson], list[str]]:
    """The path, in the order of the files' names, and what is wrong with any file that had to be left out."""
    files = {path.stem: path for place in (BUILT_IN, folder) for path in place.glob("*.[tT][oO][mM][lL]")}
    names = sorted(name for name in files if not name.startswith("."))
    lessons, problems = {}, []
    for name in names[:MOST_LESSONS]:
        try:
            lessons[name] = read_lesson(files[name])
        except KnobnetError as error:
            problems.append(f"{files[name].name}: {error}")
    if len(names) > MOST_LESSONS:
        problems.append(f"There can be at most {MOST_LESSONS} lessons; the others were left out.")
    return lessons, problems


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise KnobnetError(f"it is larger than {MOST_BYTES >> 10} kB")
        table = tomllib.loads(path.read_text("utf-8-sig"))
        if isinstance(version := table.get("version"), int) and version > VERSION:
            raise KnobnetError(f"it is in format {version}, and this Knobnet reads {VERSION}. Upgrade Knobnet.")
        return Lesson.model_validate(table)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = ".".join(part for part in first["loc"] if isinstance(part, str) and part.isidentifier())
        raise KnobnetError(f"{where}: {first['msg'].removeprefix('Value error, ')}") from None
    except UnicodeDecodeError:
        raise KnobnetError("it is not saved as UTF-8") from None
    except RecursionError:
        raise KnobnetError("it is nested too deeply") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise KnobnetError(str(error)) from None
