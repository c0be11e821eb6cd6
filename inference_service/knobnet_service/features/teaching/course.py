"""Who is on which lesson, and who has finished what."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from knobnet_service.features.teaching.goals import check_fit, is_met, right_answer
from knobnet_service.features.teaching.lesson import Lesson, LessonFolder
from knobnet_service.network import Param
from knobnet_service.rooms import Boards, Room, RoomContext, Rooms, Setup, Setups
from knobnet_service.runtime import Caller, Feature, Source, handles, single_source
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.tasks.task import Task
from knobnet_shared import feeds
from knobnet_shared.commands.classroom import Grouping
from knobnet_shared.commands.teaching import AnswerLesson, Marked, SendLesson, StartLesson
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import ClassProgress, Learner, LessonView, PathStop, RoomLesson

_REREAD_SECONDS = 3.0  # a file that the teacher has just saved shows up within this time


@dataclass
class Attempt:
    """A room's go at a lesson, stored under the room's key. It lasts as long as the run that it began with."""

    KIND: ClassVar[str] = "lesson-attempt"

    lesson: str
    run: int
    answered: bool = False
    done: bool = False
    raised_hints: bool = False


@dataclass
class Progress:
    """Stored under a learner's key, so that it follows a student from team to team."""

    KIND: ClassVar[str] = "lesson-progress"

    finished: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Learners:
    """What the course needs from the class."""

    key_of: Callable[[str], str]  # whose progress a board's work counts for
    send: Callable[[Task, Grouping, int], Awaitable[list[Room]]]


class Course(Feature):
    def __init__(
        self,
        folder: LessonFolder,
        learners: Learners,
        rooms: Rooms,
        boards: Boards,
        setups: Setups,
        context: RoomContext,
    ) -> None:
        self._folder, self._learners, self._rooms, self._boards, self._setups = folder, learners, rooms, boards, setups
        self._store, self._clock, self._listing = context.store, context.clock, context.listing
        self._attempts, self._progress = self._store.load(Attempt), self._store.load(Progress)
        self._read_at = self._clock.now
        self._saves = 0
        rooms.switched.listen(self._end)

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state(_: object = None) -> object:
            return self._saves, self._folder.readings, self._listing.number

        yield self._rooms.source(feeds.LESSON, self._room_view, state, 0.1)
        yield single_source(feeds.LESSONS, self._class_view, state, 0.5)

    def tick(self) -> None:
        if self._clock.now - self._read_at >= _REREAD_SECONDS:
            self._read_at = self._clock.now
            self._folder.refresh()
        for room in () if self._store.problem else self._rooms:
            attempt, lessons = self._attempt(room), self._folder.lessons
            if attempt and not attempt.done and is_met(lessons[attempt.lesson].goal, room.run.score, attempt.answered):
                self._finish(room, attempt)

    @handles
    async def start(self, command: StartLesson, caller: Caller) -> None:
        room = self._rooms.as_seen(command)
        room.check_unlocked("run")
        if caller.is_guest:
            self._check_may_pick(room, caller.board, command.lesson)
        if command.lesson is not None:
            setup, frozen, gradients = await self._prepare(command.lesson)
            room = self._rooms.as_seen(command)
            self._rooms.switch(room, setup)
            self._begin(room, command.lesson, frozen, gradients)
        elif self._attempt(room):
            room.set_frozen((), room.record.frozen_layers)
            self._end(room)

    @handles
    async def send(self, command: SendLesson) -> None:
        setup, frozen, gradients = await self._prepare(command.lesson)
        for room in await self._learners.send(setup.task, command.grouping, command.team_size):
            self._begin(room, command.lesson, frozen, gradients)

    @handles
    async def answer(self, command: AnswerLesson) -> Marked:
        room = self._rooms.get(command.room)
        attempt = self._attempt(room)
        question = self._folder.lessons[attempt.lesson].goal.question if attempt else None
        if attempt is None or question is None:
            raise KnobnetError("This room has no question to answer.")
        expected = right_answer(question, with_cases(room.run.task), room.run.network)
        right = abs(command.answer - expected) <= question.within + 1e-9
        if right:
            attempt.answered = True
            self._save(room, attempt)
        return Marked(right)

    def _attempt(self, room: Room) -> Attempt | None:
        """None also while the teacher's file has a mistake in it."""
        attempt = self._attempts.get(room.record.key)
        return attempt if attempt and attempt.run == room.run.id and attempt.lesson in self._folder.lessons else None

    def _check_may_pick(self, room: Room, board: str | None, lesson: str | None) -> None:
        attempt = self._attempt(room)
        if room.record.frozen_layers or (room.record.frozen_params and attempt is None):
            raise KnobnetError("The host has frozen parameters in this room, so only the host picks its lesson.")
        company = any(member.online and other != board for other, member in room.members.items())
        if company and not (attempt and attempt.done and lesson and lesson == self._folder.after(attempt.lesson)):
            raise KnobnetError("You share this room, so the host picks its lesson. Finish one, and you can go on.")

    async def _prepare(self, name: str) -> tuple[Setup, frozenset[Param], bool]:
        lesson = self._folder.get(name)
        setup = await self._setups.fresh(await self._setups.read(lesson.challenge))
        return setup, check_fit(lesson, with_cases(setup.task), setup.network), lesson.gradients

    def _begin(self, room: Room, lesson: str, frozen: frozenset[Param], gradients: bool) -> None:
        raising = gradients and room.record.hints == "warmer"
        room.record.hints = "direction" if raising else room.record.hints
        room.set_frozen(frozen)
        self._save(room, Attempt(lesson, room.run.id, raised_hints=raising))

    def _end(self, room: Room) -> None:
        if attempt := self._attempts.pop(room.record.key, None):
            self._store.delete(Attempt, room.record.key)
            if attempt.raised_hints and room.record.hints == "direction":
                room.record.hints = "warmer"
            room.save()

    def _finish(self, room: Room, attempt: Attempt) -> None:
        """For all who are there, and all who have had a hand in it."""
        attempt.done = True
        self._save(room, attempt)
        contributors = room.run.tally().shares
        for board in self._boards.inside(room):
            if board.online or board.id in contributors:
                learner = self._learners.key_of(board.id)
                self._progress[learner] = Progress(sorted({*self._finished(board.id), attempt.lesson}))
                self._store.save(learner, self._progress[learner])
                board.tell("lesson done!", "done!", seconds=4)

    def _save(self, room: Room, attempt: Attempt) -> None:
        self._attempts[room.record.key] = attempt
        self._store.save(room.record.key, attempt)
        self._saves += 1

    def _path(self) -> list[PathStop]:
        return [PathStop(name, lesson.title) for name, lesson in self._folder.lessons.items()]

    def _finished(self, board: str) -> list[str]:
        return self._progress.get(self._learners.key_of(board), Progress()).finished

    def _room_view(self, room: Room) -> RoomLesson:
        shown = None
        if attempt := self._attempt(room):
            shown = _describe(self._folder.lessons[attempt.lesson], attempt, self._folder.after(attempt.lesson))
        return RoomLesson(shown, self._path(), {board: self._finished(board) for board in room.members})

    def _class_view(self) -> ClassProgress:
        learners = []
        for board in self._boards.of_players():
            lesson = attempt.lesson if (attempt := self._attempt(board.room)) else None
            learners.append(Learner(board.name, board.room.record.name, board.online, lesson, self._finished(board.id)))
        return ClassProgress(self._path(), learners, self._folder.problems)


def _describe(lesson: Lesson, attempt: Attempt, following: str | None) -> LessonView:
    question = lesson.goal.question
    return LessonView(
        id=attempt.lesson,
        run=attempt.run,
        title=lesson.title,
        text=lesson.text,
        goal=lesson.goal.text,
        question=question.text if question and not attempt.answered else None,
        controls=lesson.controls,
        panel=lesson.panel,
        done=attempt.done,
        afterwards=lesson.afterwards if attempt.done else "",
        next=following,
    )
