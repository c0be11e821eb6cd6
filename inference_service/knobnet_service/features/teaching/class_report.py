"""A class's progress. One view serves the host's board, the command line and the downloads."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.marking import Marking
from knobnet_service.features.teaching.progress import ProgressBook, Work
from knobnet_service.features.teaching.progress_tables import answers_table, progress_table
from knobnet_service.rooms import Boards
from knobnet_service.runtime import Feature, Jobs, Revision, Source, handles, single_source
from knobnet_service.runtime.spreadsheets import csv_file, xlsx_file
from knobnet_shared import feeds
from knobnet_shared.commands.teaching import ExportProgress, ReportProgress
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import AnswerView, Bar, ClassProgress, Learner, QuestionTally, WorkView
from knobnet_shared.views import HOST_BOARD

_MOST_NUMBER_BARS = 6

Rounds = list[dict[str, int]]  # of a contest: the points of each board


class Named(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def name(self) -> str: ...


class Enrolled(Named, Protocol):
    @property
    def boards(self) -> list[str]: ...


@dataclass(frozen=True)
class ClassLists:
    """What the report needs from the classes and the contests."""

    find: Callable[[str | None], Named]
    learners: Callable[[str], Sequence[Enrolled]]
    learner_of: Callable[[str], str]
    points: Callable[[str], list[tuple[str, Rounds]]]


@dataclass
class ClassReport(Feature):
    folder: LessonFolder
    book: ProgressBook
    marking: Marking
    lists: ClassLists
    boards: Boards
    listing: Revision
    jobs: Jobs

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state() -> object:
            return self.book.revision, self.folder.revision, self.listing.number

        yield single_source(feeds.LESSONS, lambda: self._view(None), state, 0.5)

    @handles
    async def report(self, command: ReportProgress) -> ClassProgress:
        return self._view(command.classroom)

    @handles
    async def export(self, command: ExportProgress) -> bytes:
        if command.format not in ("csv", "xlsx"):
            raise KnobnetError("Progress is saved as csv or xlsx.")
        return await self.jobs.run("thread", _file, self._view(command.classroom), command.format)

    def _view(self, name: str | None) -> ClassProgress:
        classroom = self.lists.find(name)
        contests = self.lists.points(classroom.key)
        learners = [self._learner(each, classroom.key, contests) for each in self.lists.learners(classroom.key)]
        return ClassProgress(
            classroom=classroom.name,
            path=self.folder.path,
            learners=learners,
            contests=[name for name, _ in contests],
            questions=list(self._tallies(learners)),
            host_finished=self.book.of(self.lists.learner_of(HOST_BOARD)).finished,
            problems=self.folder.problems,
        )

    def _learner(self, learner: Enrolled, classroom: str, contests: list[tuple[str, Rounds]]) -> Learner:
        board, progress = self.boards.by_id.get(learner.boards[0]), self.book.of(learner.key)
        board = board if board and board.room.record.classroom == classroom else None
        found = self.marking.lesson_in(board.room) if board else None
        lesson = found[0].lesson if found else None
        begun = {*progress.work, *progress.finished, *filter(None, [lesson])}
        return Learner(
            key=learner.key,
            name=learner.name,
            room=board.room.record.name if board else "",
            online=bool(board and board.online),
            lesson=lesson,
            finished=progress.finished,
            work={name: _work_view(progress.work.get(name) or Work()) for name in sorted(begun)},
            points=[_points(learner, rounds) for _, rounds in contests],
        )

    def _tallies(self, learners: list[Learner]) -> Iterator[QuestionTally]:
        """Of first answers. A question that nobody has answered is left out, and its right answer with it."""
        given: dict[tuple[str, int], list[AnswerView]] = {}
        for learner in learners:
            for name, work in learner.work.items():
                for answer in work.answers:
                    given.setdefault((name, answer.question), []).append(answer)
        for (name, number), answers in sorted(given.items()):
            lesson = self.folder.lessons.get(name)
            if lesson is None or (question := lesson.asked.get(number)) is None:
                continue
            counts = Counter((answer.first, answer.right) for answer in answers)
            bars = []
            for choice in question.choices or ():
                text = lesson.plain(choice.text)
                bars.append(Bar(text, counts.pop((text, True), 0) + counts.pop((text, False), 0), choice.right))
            common = counts.most_common()
            bars += [Bar(text, count, right) for (text, right), count in common[:_MOST_NUMBER_BARS]]
            if rest := common[_MOST_NUMBER_BARS:]:
                bars.append(Bar("Other answers", sum(count for _, count in rest), False))
            yield QuestionTally(name, number, lesson.plain(question.text), bars)


def _points(learner: Enrolled, rounds: Rounds) -> int | None:
    """A round in which merged twins both played counts once, with the better result."""
    earned = [[points[board] for board in learner.boards if board in points] for points in rounds]
    return sum(max(each, default=0) for each in earned) if any(earned) else None


def _work_view(work: Work) -> WorkView:
    answers = [
        AnswerView(number, answer.first, answer.passed and answer.tries == 1, answer.tries, answer.passed)
        for number, answer in sorted(work.answers.items())
    ]
    return WorkView(work.moves, round(work.seconds), work.hints, work.coach, answers)


def _file(view: ClassProgress, kind: str) -> bytes:
    table = progress_table(view)
    return csv_file(*table) if kind == "csv" else xlsx_file({"Progress": table, "Answers": answers_table(view)})
