"""Putting rooms on lessons. Those who return to a lesson find the weights as they left them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from knobnet_service.features.teaching.attempts import Attempt, Attempts
from knobnet_service.features.teaching.goals import check_fit
from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.marking import Marking
from knobnet_service.features.teaching.progress import ProgressBook
from knobnet_service.features.teaching.returns import Returns, read_runs
from knobnet_service.rooms import Room, Rooms, Setup, Setups, players, set_up
from knobnet_service.rooms.opening import StoredRun, read_stored_run
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.allowance import Allowance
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
    send_class: Callable[[Task, Grouping, int, Returns | None], Awaitable[list[Room]]]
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
        returns = Returns(model, self.attempts, self._step_out, self.database, self.tasks, self.jobs)
        wanted = None if command.afresh else returns
        for room in await self.send_class(setup.task, command.grouping, command.team_size, wanted):
            if room in returns.claimed:
                room.set_frozen()
                self._resume(room, *returns.claimed[room], model)
            else:
                self._begin(room, model)

    def keep_lesson(self, room: Room, earlier_run: int) -> None:
        """The room has started over."""
        if attempt := self.attempts.of_run(room, earlier_run):
            self._begin(room, attempt)

    def follow_build(self, room: Room) -> None:
        """A lesson that allows building goes on with the network that was built."""
        parent = self.attempts.of_run(room, room.run.info.parent)
        if parent and "build" in parent.allowance.permits and not self.attempts.present(room):
            self._carry_on(room, parent)

    def share_lesson(self, room: Room, source: Room | None) -> None:
        """A student's own room gets the lesson of the room that it was modelled on, with any work done in either."""
        model = self.attempts.present(source) if source else None
        if source is None or model is None:
            return
        if earlier := self._own_work(room, source):
            left = earlier.run != room.run.id  # like a room that is opened, it is read without a wait
            stored = (
                read_stored_run(room.context.store.database, self.tasks, earlier.room, earlier.run) if left else None
            )
            self._resume(room, earlier, stored, model)
        elif model.task == room.run.task.key:
            self.marking.follow(source)  # for the moves of this very batch
            if self._left_elsewhere(room, model) is model:
                run = source.run
                self._copy(room, model, set_up(run.task, run.mutes.all_back(), recorded_loss=run.score.loss), model)
            else:
                self._begin(room, model)

    def will_return(self, room: Room, source: Room) -> bool:
        """Whether `share_lesson` puts this own room on an earlier run, so that it needs no fresh one."""
        return self._own_work(room, source) is not None

    def why_not(self, room: Room, board: str | None, lesson: str | None) -> str | None:
        """Why a player may not put the room on this lesson. The host's own board is no company."""
        attempt = self.attempts.present(room)
        if room.record.frozen_layers or (room.record.frozen_params - room.record.frozen_by_players and attempt is None):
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
        setup = await self.setups.fresh(await self.setups.read(self.folder.challenge_of(name)))
        frozen = check_fit(lesson, setup.task, setup.network)
        model = Attempt(name, "", 0, setup.task.key, frozen=frozen, gradients=lesson.gradients)
        model.allowance = lesson.workshop.allowance() if lesson.workshop else Allowance()
        return setup, model

    def _left_here(self, room: Room, model: Attempt, people: list[str]) -> Attempt | None:
        last = self.attempts.latest_in(room, model.lesson)
        return last if last and self._is_theirs(room, last, people) else None

    def _is_theirs(self, room: Room, last: Attempt, people: list[str]) -> bool:
        """A shared room returns to its last attempt only if at least half of these people had a part in it."""
        took_part = sum(last.key in self.book.work(self.learner_of(each), last.lesson).attempts for each in people)
        return bool(room.record.owner) or 0 < len(people) <= 2 * took_part

    def _step_out(self, room: Room, last: Attempt, people: list[str]) -> bool:
        """Whether the room goes back. If so, it is on no lesson while its people change, so that none gets a mark."""
        self.marking.follow(room)  # for the moves of this very batch
        if goes_back := self._is_theirs(room, last, people):
            self.attempts.leave(room)
            self.marking.follow(room)
        return goes_back

    def _own_work(self, room: Room, source: Room) -> Attempt | None:
        model = self.attempts.present(source)
        last = self.attempts.latest_in(room, model.lesson) if model else None
        return last if model and last and last.task == model.task else None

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
        (stored,) = await self.jobs.run("thread", read_runs, self.database, self.tasks, [earlier])
        return earlier, stored

    def _return_to(self, room: Room, earlier: Attempt, stored: StoredRun, model: Attempt) -> None:
        """`model` has the lesson's settings as they are now."""
        if earlier.room == room.record.key:
            self._resume(room, earlier, stored, model)
        else:
            self._copy(room, earlier, stored.as_start(), model)

    def _copy(self, room: Room, earlier: Attempt, setup: Setup, model: Attempt) -> None:
        """A new run starts where another room's attempt has got to."""
        self.rooms.switch(room, replace(setup, start=setup.network.copy()))
        self._begin(room, model, earlier.answered)

    def _resume(self, room: Room, earlier: Attempt, stored: StoredRun | None, model: Attempt) -> None:
        """A room that is on the attempt's run needs no stored one."""
        earlier.frozen, earlier.gradients, earlier.quit = model.frozen, model.gradients, False
        earlier.allowance = replace(model.allowance, account=earlier.allowance.account)
        if stored and earlier.run != room.run.id:
            self.rooms.resume(room, stored)
        elif not earlier.on:
            self._enter(room, earlier)

    def _follow_switch(self, room: Room) -> None:
        """A lesson comes back with its run, and goes on in a run that continues from one of its moments."""
        self.marking.follow(room)
        info = room.run.info
        if attempt := self.attempts.of_run(room, info.id):
            self._enter(room, attempt)
        elif (parent := self.attempts.of_run(room, info.parent)) and info.task in (parent.task, parent.built):
            (self._carry_on if parent.allowance.permits else self._begin)(room, parent)

    def _carry_on(self, room: Room, parent: Attempt) -> None:
        """Where building begins run after run, they are all one go at the lesson."""
        self._enter(room, replace(parent, run=room.run.id, began=parent.began or parent.run))

    def _begin(self, room: Room, model: Attempt, answered: bool = False) -> None:
        attempt = Attempt(model.lesson, room.record.key, room.run.id, model.task, answered=answered)
        attempt.frozen, attempt.gradients = model.frozen, model.gradients
        attempt.allowance = replace(model.allowance, account=attempt.key)
        self._enter(room, attempt)

    def _enter(self, room: Room, attempt: Attempt) -> None:
        self.attempts.enter(room, attempt)
        self.marking.follow(room)
