"""What each learner has done in each lesson. Phones, the host's board and the exports all read it from here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, get_args

from knobnet_service.features.teaching.lesson import Lesson
from knobnet_service.store import Store
from knobnet_shared.views import Hints


@dataclass
class Answer:
    first: str  # what was given at the first try
    tries: int = 0  # until it was right
    passed: bool = False


@dataclass
class Work:
    """On one lesson. The moves, time and hints are those that it took to finish."""

    attempts: list[str] = field(default_factory=list)  # the keys of those that the learner had a part in
    moves: int = 0
    seconds: float = 0.0
    hints: int = 0  # how often the way out was shown
    coach: Hints = "off"  # the highest level at which a move was made
    answers: dict[int, Answer] = field(default_factory=dict)  # by the question's number

    def note_coach(self, level: Hints) -> None:
        self.coach = max(self.coach, level, key=get_args(Hints).index)

    def next_question(self, lesson: Lesson) -> int | None:
        """The number of the first closing question that has no right answer yet."""
        numbers = range(1, len(lesson.questions) + 1)
        return next((number for number in numbers if not self.answers.get(number, Answer("")).passed), None)

    def add(self, later: "Work") -> None:
        self.attempts += [key for key in later.attempts if key not in self.attempts]
        self.moves += later.moves
        self.seconds += later.seconds
        self.hints += later.hints
        self.note_coach(later.coach)
        for number, answer in later.answers.items():
            own = self.answers.setdefault(number, answer)
            if not own.passed and own is not answer:
                own.tries, own.passed = own.tries + answer.tries, answer.passed


@dataclass
class Progress:
    """Stored under a learner's key, so that it follows a student from team to team."""

    KIND: ClassVar[str] = "lesson-progress"

    finished: list[str] = field(default_factory=list)
    work: dict[str, Work] = field(default_factory=dict)  # by lesson


class ProgressBook:
    def __init__(self, store: Store) -> None:
        self.revision = 0
        self._store, self._records = store, store.load(Progress)

    def of(self, learner: str) -> Progress:
        """To read."""
        return self._records.get(learner) or Progress()

    def has_any(self, learner: str) -> bool:
        return learner in self._records

    def work(self, learner: str, lesson: str) -> Work:
        """To read."""
        return self.of(learner).work.get(lesson) or Work()

    def edit(self, learner: str, lesson: str) -> Work:
        """What is changed in it within this batch is stored."""
        return self._edit(learner).work.setdefault(lesson, Work())

    def finish(self, learner: str, lesson: str) -> None:
        progress = self._edit(learner)
        progress.finished = sorted({*progress.finished, lesson})

    def merge(self, kept: str, gone: str) -> None:
        other = self.of(gone)
        self.erase([gone])
        for lesson in other.finished:
            self.finish(kept, lesson)
        for lesson, work in other.work.items():
            self.edit(kept, lesson).add(work)

    def erase(self, learners: Iterable[str]) -> None:
        for learner in learners:
            if self._records.pop(learner, None):
                self._store.delete(Progress, learner)

    def _edit(self, learner: str) -> Progress:
        progress = self._records.setdefault(learner, Progress())
        self._store.save(learner, progress)
        self.revision += 1
        return progress
