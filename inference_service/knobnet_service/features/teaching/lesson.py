"""A lesson is a TOML file. In version 1 its texts are plain; version 2 has Markdown, choices and more questions."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from knobnet_service.features.teaching.markup import from_markdown, from_plain, pictures_in, plain_text
from knobnet_shared.allowance import MOST_PARAMETERS, MOST_SECONDS, WORKSHOP, Allowance, Budget
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import Control, Markup, Panel

VERSION = 2
MOST_BYTES = 256 * 1024
MOST_QUESTIONS = 50
MOST_CHOICES = 10
MOST_RATES = 10  # fewer than the training runs that a room remembers
GOAL_QUESTION = 0  # its number. The closing questions count from 1


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Choice(_Table):
    text: str
    right: bool = False
    why: str = ""  # told to whoever picks it

    @model_validator(mode="after")
    def _has_its_reason(self) -> Self:
        if not self.right and not self.why.strip():
            raise ValueError('a wrong choice needs a reason, as why = "…"; the right one has right = true')
        return self


class Question(_Table):
    """Asks for a choice or a number: a fixed one, or one that follows from the room's weights at that moment."""

    text: str
    choices: list[Choice] | None = Field(None, min_length=2, max_length=MOST_CHOICES)
    answer: float | None = None
    value_of: str | None = None  # such as "z1.2" or "a2.1", for `inputs`
    inputs: list[float] | None = None
    gradient_of: str | None = None  # such as "w1.2.1", for `case`
    case: int = Field(1, ge=1)
    within: float = Field(0.01, ge=0)

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if [self.choices, self.answer, self.value_of, self.gradient_of].count(None) != 3:
            raise ValueError("give one of choices, answer, value_of and gradient_of")
        if self.choices and not any(choice.right for choice in self.choices):
            raise ValueError("one of the choices needs right = true")
        return self


class Goal(_Table):
    """What a room reaches together. All that is given must hold."""

    text: str
    solved: bool = False
    loss: float | None = None  # at most
    accuracy: float | None = Field(None, ge=0, le=1)  # at least
    parameters: int | None = Field(None, ge=1)  # at most
    rates: int | None = Field(None, ge=1, le=MOST_RATES)  # at least this many learning rates have been trained with
    best_epoch: bool = False  # a training run has overfitted, and the room has returned to its best epoch
    question: Question | None = None
    fooled: int | None = Field(None, ge=1)  # a case is misread with at most this many pixels flipped

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if self.model_dump(exclude_defaults=True).keys() == {"text"}:
            raise ValueError(f"give at least one of {', '.join(key for key in Goal.model_fields if key != 'text')}")
        if self.question and self.fooled:
            raise ValueError("give question or fooled, not both")
        return self

    @property
    def needs_training(self) -> bool:
        return bool(self.rates or self.best_epoch)


class Workshop(_Table):
    """What a room may do on this lesson besides turning knobs."""

    build: bool = False
    train: bool = False
    data: bool = False  # change the noise and the share of training cases
    parameters: int = Field(Budget.parameters, ge=1, le=MOST_PARAMETERS)
    seconds: float | None = Field(Budget.seconds, gt=0, le=MOST_SECONDS)

    @model_validator(mode="after")
    def _allows_something(self) -> Self:
        if self.data and not self.build:
            raise ValueError("data = true needs build = true")
        if not self.build and not self.train:
            raise ValueError("give build = true, or train = true, or both")
        return self

    def allowance(self) -> Allowance:
        permits = tuple(permit for permit in WORKSHOP if getattr(self, permit))
        return Allowance(permits, Budget(self.parameters, self.seconds), fixed_data=not self.data)


class Lesson(_Table):
    version: Literal[1, 2]
    title: str
    challenge: str
    text: str
    text_without_gradients: str = ""  # takes its place while the hints keep the loss curve and backpropagation back
    afterwards: str = ""  # shown at the end
    controls: list[Control] | None = None  # None: everything
    panel: Panel | None = None  # the one that opens
    gradients: bool = False  # raises a coach that is at "warmer" to "direction", for as long as the lesson lasts
    frozen: list[str] = []  # such as "b1.2"
    workshop: Workshop | None = None
    goal: Goal | None = None
    questions: list[Question] = Field([], max_length=MOST_QUESTIONS)  # for each learner, once the goal is reached
    _pictures: list[str]

    @model_validator(mode="after")
    def _can_be_finished(self) -> Self:
        if self.goal is None and not self.questions:
            raise ValueError("give a [goal], or [[questions]], or both")
        if self.version == 1 and (self.questions or any(each.choices for each in self.asked.values())):
            raise ValueError("choices and [[questions]] need version = 2")
        if self.version == 1 and self.goal and self.goal.fooled:
            raise ValueError("fooled needs version = 2")
        if self.version == 1 and self.workshop:
            raise ValueError("[workshop] needs version = 2")
        if self.goal and self.goal.needs_training and not (self.workshop and self.workshop.train):
            raise ValueError("goal.rates and goal.best_epoch need a [workshop] with train = true")
        if self.frozen and self.workshop and self.workshop.build:
            raise ValueError("a network that may be rebuilt can have nothing frozen; remove frozen, or build = true")
        return self

    @property
    def asked(self) -> dict[int, Question]:
        """All questions, by their numbers."""
        first = {GOAL_QUESTION: self.goal.question} if self.goal and self.goal.question else {}
        return first | dict(enumerate(self.questions, 1))

    @property
    def pictures(self) -> list[str]:
        return self._pictures

    def model_post_init(self, _context: object) -> None:
        """Reads all the Markdown once, so that a fault in it shows while the file is read."""
        texts = [self.text, self.text_without_gradients, self.afterwards, self.goal.text if self.goal else ""]
        for question in self.asked.values():
            texts += [question.text, *(text for each in question.choices or () for text in (each.text, each.why))]
        self._pictures = list(dict.fromkeys(name for text in texts for name in pictures_in(self.marked_up(text))))

    def marked_up(self, text: str) -> Markup:
        return _marked_up(text, self.version)

    def plain(self, text: str) -> str:
        return plain_text(self.marked_up(text))


@lru_cache(maxsize=4096)
def _marked_up(text: str, version: int) -> Markup:
    return from_plain(text) if version == 1 else from_markdown(text)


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
        parts = (str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        where = ".".join(part for part in parts if part.isidentifier() or part.isdigit())
        raise KnobnetError(f"{where}: {first['msg'].removeprefix('Value error, ')}".removeprefix(": ")) from None
    except UnicodeDecodeError:
        raise KnobnetError("it is not saved as UTF-8") from None
    except RecursionError:
        raise KnobnetError("it is nested too deeply") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise KnobnetError(str(error)) from None
