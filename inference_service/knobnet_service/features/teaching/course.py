"""Putting rooms on lessons. Those who return to a lesson find the weights as they left them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from knobnet_service.features.teaching.attempts import Attempt, Attempts
from knobnet_service.features.teaching.goals import check_fit
from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.marking import Marking
from knobnet_service.features.teaching.progress import ProgressBook
from knobnet_service.rooms import Room, Rooms, Run, Setup, Setups, players
from knobnet_service.rooms.opening import StoredRun, read_stored_run
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.classroom import Grouping
from knobnet_shared.commands.teaching import SendLesson, StartLesson
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import HOST_BOARD


@dataclass
class Course(Feature):
    folder: LessonFolder
    attempts: Attempts
    book: ProgressBook
    marking: Marking
    learner_of: Callable[[str], str]
    send_class: Callable[[Task, Grouping, int], Awaitable[list[Room]]]
    rooms: Rooms
    setups: Setups
    database: Path
    tasks: TaskStore
    jobs: Jobs

    def __post_init__(self) -> None:
        self.rooms.switched.listen(self._follow_switch)

    @handles
    async def start(self, command: StartLesson, caller: Caller) -> None:
        room = self._room_for(command, caller)
        if command.lesson is None:
            if attempt := self.attempts.present(room):
                attempt.quit = True
                room.set_frozen((), room.record.frozen_layers)
                self.attempts.leave(room)
            return
        setup, model = await self._prepare(command.lesson)
        people = players(room) + [HOST_BOARD] * (not caller.is_guest)
        earlier = self._left_here(room, model, people) or self._left_elsewhere(room, model)
        found = None if command.afresh else await self._read_back(earlier, model)
        room = self._room_for(command, caller)
        if found:
            self._return_to(room, *found, model)
        else:
            self.rooms.switch(room, setup)
            self._begin(room, model)

    @handles
    async def send(self, command: SendLesson) -> None:
        setup, model = await self._prepare(command.lesson)
        rooms = await self.send_class(setup.task, command.grouping, command.team_size)
        sent = [(room, room.run, self._left_here(room, model, players(room))) for room in rooms]
        for room in rooms:
            self._begin(room, model)
        for room, run, earlier in () if command.afresh else sent:
            await self._take_up(room, run, earlier, model)

    def keep_lesson(self, room: Room, earlier_run: int) -> None:
        """The room has started over."""
        if attempt := self.attempts.of_run(room, earlier_run):
            self._begin(room, attempt)

    def share_lesson(self, room: Room, source: Room | None) -> None:
        """A student's own room gets the lesson of the room that it was modelled on, with any work done in either."""
        model = self.attempts.present(source) if source else None
        if source and model and model.task == room.run.task.key:
            self.marking.follow(source)  # for the moves of this very batch
            took_part = self._left_elsewhere(room, model) is model
            earlier = self._left_here(room, model, []) or (model if took_part else None)
            self._begin(room, model)
            self.jobs.spawn(self._take_up(room, room.run, earlier, model))

    def why_not(self, room: Room, board: str | None, lesson: str | None) -> str | None:
        """Why a player may not put the room on this lesson. The host's own board is no company."""
        attempt = self.attempts.present(room)
        if room.record.frozen_layers or (room.record.frozen_params and attempt is None):
            return "The host has frozen parameters in this room, so only the host picks its lesson."
        others = [room.members[other] for other in players(room) if other != board and room.members[other].online]
        if not others:
            return None
        if not (attempt and attempt.reached and lesson and lesson == self.folder.after(attempt.lesson)):
            return "You share this room, so the host picks its lesson. Finish one, and you can go on."
        on_screen = (other.record for other in others if other.record.on_screen)
        busy = [record.name for record in on_screen if not self.marking.has_finished(record.id, attempt.lesson)]
        return f"The team goes on when all have answered. Waiting for {', '.join(busy)}." if busy else None

    def _room_for(self, command: StartLesson, caller: Caller) -> Room:
        room = self.rooms.as_seen(command)
        room.check_unlocked("run")
        if caller.is_guest and (reason := self.why_not(room, caller.board, command.lesson)):
            raise KnobnetError(reason)
        return room

    async def _prepare(self, name: str) -> tuple[Setup, Attempt]:
        """The lesson's start, and an attempt that has no room yet."""
        lesson = self.folder.get(name)
        setup = await self.setups.fresh(await self.setups.read(lesson.challenge))
        frozen = check_fit(lesson, with_cases(setup.task), setup.network)
        return setup, Attempt(name, "", 0, setup.task.key, frozen=frozen, gradients=lesson.gradients)

    def _left_here(self, room: Room, model: Attempt, people: list[str]) -> Attempt | None:
        """A shared room returns to its last attempt only if at least half of these people had a part in it."""
        last = self.attempts.latest_in(room, model.lesson)
        if last is None or room.record.owner:
            return last
        took_part = sum(last.key in self.book.work(self.learner_of(each), model.lesson).attempts for each in people)
        return last if 0 < len(people) <= 2 * took_part else None

    def _left_elsewhere(self, room: Room, model: Attempt) -> Attempt | None:
        """Somebody who is alone takes up what they did in another room, such as their team's."""
        if len(alone := players(room)) != 1:
            return None
        return self.attempts.latest(self.book.work(self.learner_of(alone[0]), model.lesson).attempts)

    async def _read_back(self, earlier: Attempt | None, model: Attempt) -> tuple[Attempt, StoredRun] | None:
        """None also if the lesson's challenge has changed since."""
        if earlier is None or earlier.task != model.task:
            return None
        await self.jobs.committed()
        return earlier, await self.jobs.run("thread", _read_run, self.database, self.tasks, earlier)

    async def _take_up(self, room: Room, fresh: Run, earlier: Attempt | None, model: Attempt) -> None:
        """In place of a fresh run, unless anything has happened to the room meanwhile."""
        found = await self._read_back(earlier, model)
        untouched = self.rooms.by_id.get(room.id) is room and room.run is fresh and not fresh.count
        if found and untouched and not room.locked("run"):
            self.attempts.forget_present(room)
            self._return_to(room, *found, model)

    def _return_to(self, room: Room, earlier: Attempt, stored: StoredRun, model: Attempt) -> None:
        """`model` has the lesson's settings as they are now."""
        if earlier.room != room.record.key:
            self.rooms.switch(room, replace(stored.setup, start=stored.setup.network.copy()))
            self._begin(room, model, earlier.answered)
            return
        earlier.frozen, earlier.gradients, earlier.quit = model.frozen, model.gradients, False
        if earlier.run != room.run.id:
            self.rooms.resume(room, stored)
        elif not earlier.on:
            self._enter(room, earlier)

    def _follow_switch(self, room: Room) -> None:
        """A lesson comes back with its run, and goes on in a run that continues from one of its moments."""
        self.marking.follow(room)
        info = room.run.info
        if attempt := self.attempts.of_run(room, info.id):
            self._enter(room, attempt)
        elif (parent := self.attempts.of_run(room, info.parent)) and parent.task == info.task:
            self._begin(room, parent)

    def _begin(self, room: Room, model: Attempt, answered: bool = False) -> None:
        attempt = Attempt(model.lesson, room.record.key, room.run.id, model.task, answered=answered)
        attempt.frozen, attempt.gradients = model.frozen, model.gradients
        self._enter(room, attempt)

    def _enter(self, room: Room, attempt: Attempt) -> None:
        self.attempts.enter(room, attempt)
        self.marking.follow(room)


def _read_run(path: Path, tasks: TaskStore, attempt: Attempt) -> StoredRun:
    with open_for_reading(path) as database:
        return read_stored_run(database, tasks, attempt.room, attempt.run)
