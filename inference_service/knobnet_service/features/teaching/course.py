"""Who is on which lesson, and who has finished what."""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.features.teaching import goals
from knobnet_service.features.teaching.lesson import Lesson, read_lessons
from knobnet_service.network import Param
from knobnet_service.rooms.opening import set_up_fresh
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.run import Setup
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands.classroom import SendClass
from knobnet_shared.commands.teaching import AnswerLesson, SendLesson, StartLesson
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import HOST_BOARD

_REREAD_SECONDS = 3.0  # a file that the teacher has just saved shows up within this time


@dataclass
class Attempt:
    """A room's go at a lesson. It lasts as long as the run that it began with."""

    KIND: ClassVar[str] = "lesson-attempt"

    lesson: str
    run: int
    answered: bool = False
    done: bool = False
    raised_hints: bool = False


@dataclass
class Progress:
    """A board's, so that it follows a student from team to team."""

    KIND: ClassVar[str] = "lesson-progress"

    finished: list[str] = field(default_factory=list)


class Course:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._attempts = hub.store.load(Attempt)  # by the room's key
        self._progress = hub.store.load(Progress)
        self._lessons, self._problems = read_lessons(hub.data.lessons)
        self._files = self._file_stamps()
        self._read_at = hub.clock.now()
        self._revision = 0

    def install(self) -> None:
        hub = self._hub
        hub.desk.handle(StartLesson, self._start)
        hub.desk.handle(SendLesson, self._send)
        hub.desk.handle(AnswerLesson, self._answer)
        hub.on_tick.append(self._tick)
        hub.on_new_class.append(self._forget)
        hub.feeds.add("rooms/*/lesson", self._room_view, lambda room: (self._revision, hub.revision), 0.1)
        hub.feeds.add("lessons", self._class_view, lambda hub: (self._revision, hub.revision), 0.5)

    def _attempt(self, room: Room) -> Attempt | None:
        attempt = self._attempts.get(room.record.key)
        return attempt if attempt and attempt.run == room.run.info.id and attempt.lesson in self._lessons else None

    async def _start(self, call: Call, command: StartLesson) -> None:
        room = self._hub.room(command.room)
        self._check_may_start(call, room, command.lesson)
        if command.lesson is None:
            if self._attempt(room):
                room.record.frozen = frozenset()
                self._end(room)
            return
        run = room.run
        setup, frozen = await self._prepare(command.lesson)
        if self._hub.room(command.room).run is run:  # else a teammate was quicker
            room.switch(setup)
            self._begin(room, command.lesson, frozen)

    def _check_may_start(self, call: Call, room: Room, lesson: str | None) -> None:
        room.check_free_to_switch()
        actor, attempt = call.actor, self._attempt(room)
        if actor is None or actor.role == "host":
            return
        if room.record.frozen_layers or (room.record.frozen and attempt is None):
            raise KnobnetError("The host has frozen parameters in this room, so only the host picks its lesson.")
        company = any(board.online and board.id != actor.board for board in room.boards.values())
        if company and not (attempt and attempt.done and lesson and lesson == self._after(attempt.lesson)):
            raise KnobnetError("You share this room, so the host picks its lesson. Finish one, and you can go on.")

    async def _send(self, call: Call, command: SendLesson) -> None:
        setup, frozen = await self._prepare(command.lesson)
        newest = self._hub.last_run
        await self._hub.desk.give(SendClass(setup.challenge.name, command.grouping, command.team_size), call.actor)
        for room in self._hub.rooms.values():
            if room.run.info.id > newest and room.run.challenge.name == setup.challenge.name and not room.contest:
                self._begin(room, command.lesson, frozen)

    async def _prepare(self, name: str) -> tuple[Setup, frozenset[Param]]:
        self._reread()
        if name not in self._lessons:
            raise KnobnetError(f"There is no lesson {name[:60]!r}.")
        lesson = self._lessons[name]
        setup = await self._hub.jobs.run("thread", set_up_fresh, self._hub.library, lesson.challenge)
        return setup, goals.check_fit(lesson, setup.challenge, setup.network)

    def _begin(self, room: Room, lesson: str, frozen: frozenset[Param]) -> None:
        self._end(room)
        raising = self._lessons[lesson].gradients and room.record.hints == "warmer"
        room.record.frozen, room.record.hints = frozen, "direction" if raising else room.record.hints
        room.save()
        self._save(room, Attempt(lesson, room.run.info.id, raised_hints=raising))

    def _end(self, room: Room) -> None:
        if attempt := self._attempts.pop(room.record.key, None):
            self._hub.store.delete(Attempt, room.record.key)
            if attempt.raised_hints and room.record.hints == "direction":
                room.record.hints = "warmer"
            room.save()

    async def _answer(self, call: Call, command: AnswerLesson) -> dict[str, bool]:
        room = self._hub.room(command.room)
        attempt = self._attempt(room)
        question = self._lessons[attempt.lesson].goal.question if attempt else None
        if attempt is None or question is None:
            raise KnobnetError("This room has no question to answer.")
        expected = goals.right_answer(question, room.run.challenge, room.run.network)
        right = abs(command.answer - expected) <= question.within + 1e-9
        if right:
            attempt.answered = True
            self._save(room, attempt)
        return {"right": right}

    def _tick(self) -> None:
        hub = self._hub
        if hub.clock.now() - self._read_at >= _REREAD_SECONDS:
            self._reread()
        for room in hub.rooms.values():
            attempt = self._attempts.get(room.record.key)
            if attempt is None or hub.problem:
                continue
            lesson = self._lessons.get(attempt.lesson)  # absent while the teacher's file has a mistake in it
            if attempt.run != room.run.info.id:
                self._end(room)
            elif lesson and not attempt.done and goals.is_met(lesson.goal, room.run.verdict, attempt.answered):
                self._finish(room, attempt)

    def _finish(self, room: Room, attempt: Attempt) -> None:
        """For all who are there, and all who have had a hand in it."""
        attempt.done = True
        self._save(room, attempt)
        helpers = room.run.tally().shares
        for board in room.boards.values():
            if board.online or board.id in helpers:
                progress = self._progress.setdefault(board.id, Progress())
                progress.finished = sorted({*progress.finished, attempt.lesson})
                self._hub.store.save(board.id, progress)
                board.tell("lesson done!", "done!", seconds=4)

    def _save(self, room: Room, attempt: Attempt) -> None:
        self._attempts[room.record.key] = attempt
        self._hub.store.save(room.record.key, attempt)
        self._revision += 1

    def _forget(self) -> None:
        for key in self._attempts:
            self._hub.store.delete(Attempt, key)
        for board in self._progress:
            self._hub.store.delete(Progress, board)
        self._attempts, self._progress = {}, {}
        self._revision += 1

    def _reread(self) -> None:
        self._read_at = self._hub.clock.now()
        if (files := self._file_stamps()) != self._files:
            self._files = files
            self._lessons, self._problems = read_lessons(self._hub.data.lessons)
            self._revision += 1

    def _file_stamps(self) -> dict[str, int]:
        try:
            return {path.name: path.lstat().st_mtime_ns for path in self._hub.data.lessons.iterdir()}
        except OSError:  # most teachers never make the folder
            return {}

    def _after(self, lesson: str) -> str | None:
        return min((name for name in self._lessons if name > lesson), default=None)

    def _path(self) -> list[dict[str, str]]:
        return [{"id": name, "title": lesson.title} for name, lesson in self._lessons.items()]

    def _finished(self, board: str) -> list[str]:
        return self._progress[board].finished if board in self._progress else []

    def _room_view(self, room: Room) -> dict[str, object]:
        shown = None
        if attempt := self._attempt(room):
            shown = _describe(self._lessons[attempt.lesson], attempt) | {"next": self._after(attempt.lesson)}
        return {"lesson": shown, "path": self._path(), "finished": {id: self._finished(id) for id in room.boards}}

    def _class_view(self, hub: Hub) -> dict[str, object]:
        learners = [
            {
                "name": board.name,
                "room": board.room.record.name,
                "online": board.online,
                "lesson": attempt.lesson if (attempt := self._attempt(board.room)) else None,
                "finished": self._finished(board.id),
            }
            for board in hub.boards.values()
            if board.id != HOST_BOARD
        ]
        return {"path": self._path(), "learners": learners, "problems": self._problems}


def _describe(lesson: Lesson, attempt: Attempt) -> dict[str, object]:
    """For the page, so without the question's answer."""
    question = lesson.goal.question
    return {
        "id": attempt.lesson,
        "run": attempt.run,
        "title": lesson.title,
        "text": lesson.text,
        "goal": lesson.goal.text,
        "question": question.text if question and not attempt.answered else None,
        "controls": lesson.controls,
        "panel": lesson.panel,
        "done": attempt.done,
        "afterwards": lesson.afterwards if attempt.done else "",
    }
