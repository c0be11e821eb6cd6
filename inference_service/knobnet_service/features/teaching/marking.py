"""Follows each room that is on a lesson, and writes its learners' moves, time, hints, answers and ticks in the book."""

from collections.abc import Callable
from dataclasses import dataclass, field

from knobnet_service.features.teaching.attempts import Attempt, Attempts, moves_by_board
from knobnet_service.features.teaching.goals import is_met, mark
from knobnet_service.features.teaching.lesson import GOAL_QUESTION, Lesson
from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.progress import Answer, ProgressBook
from knobnet_service.rooms import Board, Boards, Room, RoomContext, Rooms, Run
from knobnet_service.runtime import Caller, Feature, Revision, handles
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.tasks.challenges.retouching import fools
from knobnet_shared.commands.inside import ShowFooled
from knobnet_shared.commands.teaching import AnswerLesson, Marked
from knobnet_shared.errors import KnobnetError
from knobnet_shared.training_views import TrainingRun
from knobnet_shared.views import HOST_BOARD, Hints

IDLE_SECONDS = 120.0  # a learner's time stops this long after the room's last arrival, move or answer
_COUNT_SECONDS = 1.0


@dataclass
class _Sitting:
    """A room's present time on an attempt."""

    attempt: Attempt
    run: Run
    coach: Hints
    counted_at: float
    active_at: float
    moves: int = 0  # the run's, when they were counted
    online: set[str] = field(default_factory=set)


class Marking(Feature):
    def __init__(
        self,
        folder: LessonFolder,
        attempts: Attempts,
        book: ProgressBook,
        learner_of: Callable[[str], str],
        coach_level: Callable[[Room], Hints],
        trainings_of: Callable[[Room], list[TrainingRun]],
        rooms: Rooms,
        boards: Boards,
        context: RoomContext,
    ) -> None:
        self.news = Revision()  # of all that a room's page shows; moves and time are not among it
        self._folder, self._attempts, self._book = folder, attempts, book
        self._learner_of, self._coach_level, self._rooms, self._boards = learner_of, coach_level, rooms, boards
        self._store, self._clock = context.store, context.clock
        self._trainings_of = trainings_of
        self._sittings: dict[Room, _Sitting] = {}

    def lesson_in(self, room: Room) -> tuple[Attempt, Lesson] | None:
        """None also while the teacher's file has a mistake in it."""
        attempt = self._attempts.present(room)
        lesson = self._folder.lessons.get(attempt.lesson) if attempt else None
        return (attempt, lesson) if attempt and lesson else None

    def has_finished(self, board: str, lesson: str) -> bool:
        return lesson in self._book.of(self._learner_of(board)).finished

    def tick(self) -> None:
        for closed in self._sittings.keys() - set(self._rooms):
            del self._sittings[closed]
        for room in () if self._store.problem else self._rooms:
            self.follow(room)

    def follow(self, room: Room) -> None:
        self._attempts.leave_if_replaced(room)
        now, sitting, found = self._clock.now, self._sittings.get(room), self.lesson_in(room)
        if sitting and not (found and found[0] is sitting.attempt and room.run is sitting.run):
            self._count(room, self._sittings.pop(room))
            sitting = None
        if found is None:
            return
        attempt, lesson = found
        if sitting is None:
            sitting = self._sittings[room] = _Sitting(attempt, room.run, "off", now, now)
            self._count(room, sitting)
        sitting.coach = self._coach_level(room)
        if room.run.count != sitting.moves or now - sitting.counted_at >= _COUNT_SECONDS:
            self._count(room, sitting)
        if not attempt.reached and self._has_reached(room, attempt, lesson):
            self._count(room, sitting)
            attempt.reached = True
            self._attempts.save(attempt)
            self.news.bump()
        if attempt.reached:
            self._give_ticks(room, sitting)

    def count_hint(self, room: Room) -> None:
        """All who are there see the way out."""
        if found := self.lesson_in(room):
            lesson = found[0].lesson
            for board in self._boards.inside(room):
                if board.online and not self.has_finished(board.id, lesson):
                    self._book.edit(self._learner_of(board.id), lesson).hints += 1

    @handles
    async def answer(self, command: AnswerLesson, caller: Caller) -> Marked:
        room, learner = self._rooms.get(command.room), self._learner_of(caller.board or HOST_BOARD)
        self.follow(room)
        found, number = self.lesson_in(room), command.question
        if found is None or number not in found[1].asked or command.lesson not in (None, found[0].lesson):
            raise KnobnetError("This room has no such question to answer.", "stale")
        attempt, lesson = found
        if number != GOAL_QUESTION and not attempt.reached:
            raise KnobnetError("That question comes once the goal is reached.")
        given, marked = mark(lesson, lesson.asked[number], command.answer, room.run)
        answer = self._book.edit(learner, attempt.lesson).answers.setdefault(number, Answer(given))
        if not answer.passed:
            answer.tries, answer.passed = answer.tries + 1, marked.right
        if marked.right and number == GOAL_QUESTION:
            self._accept(room, attempt, caller)
        self._show_news(room)
        return marked

    @handles
    async def show_fooled(self, command: ShowFooled, caller: Caller) -> None:
        room = self._rooms.get(command.room)
        self.follow(room)
        found, run = self.lesson_in(room), room.run
        most = found[1].goal.fooled if found and found[1].goal else None
        if not found or not most or len(set(command.subject.flipped)) > most:
            return
        if fools(with_cases(run.task), run.network, command.subject):
            self._accept(room, found[0], caller)
            self._show_news(room)

    def _accept(self, room: Room, attempt: Attempt, caller: Caller) -> None:
        """Somebody has handed in what the goal asks for."""
        attempt.answered = True
        self._attempts.save(attempt)
        self._note_part(attempt, self._sittings[room].online if caller.is_guest else {HOST_BOARD})

    def _show_news(self, room: Room) -> None:
        self._sittings[room].active_at = self._clock.now
        self.news.bump()
        self.follow(room)
        room.changed()

    def _has_reached(self, room: Room, attempt: Attempt, lesson: Lesson) -> bool:
        trainings = self._trainings_of(room) if lesson.goal and lesson.goal.needs_training else []
        own = [each for each in trainings if each.run >= (attempt.began or attempt.run)]
        return is_met(lesson.goal, room.run, attempt.answered, own)

    def _count(self, room: Room, sitting: _Sitting) -> None:
        attempt, now, moves = sitting.attempt, self._clock.now, moves_by_board(sitting.run)
        made = {board: count - attempt.counted.get(board, 0) for board, count in moves.items()}
        online = {board for board, member in room.members.items() if member.online}
        if any(made.values()):
            attempt.counted = moves
            self._attempts.save(attempt)
        seconds = max(0.0, min(now, sitting.active_at + IDLE_SECONDS) - sitting.counted_at)
        if any(made.values()) or online - sitting.online or sitting.run.count != sitting.moves:
            sitting.active_at = now
        sitting.counted_at, sitting.moves, sitting.online = now, sitting.run.count, online
        movers = {board for board in made if made[board]}
        built_or_trained = attempt.allowance.permits and (attempt.began or sitting.run.count)  # no board makes these
        self._note_part(attempt, movers | online if movers - {HOST_BOARD} or built_or_trained else movers)
        for board in online | movers:
            learner = self._learner_of(board)
            if attempt.lesson not in self._book.of(learner).work:
                self._book.edit(learner, attempt.lesson)
                self.news.bump()
            if seconds + made.get(board, 0) > 0 and not self.has_finished(board, attempt.lesson):
                work = self._book.edit(learner, attempt.lesson)
                work.seconds += seconds
                work.moves += made.get(board, 0)
                work.note_coach(sitting.coach if made.get(board) else "off")

    def _note_part(self, attempt: Attempt, boards: set[str]) -> None:
        """They may return to it. To have watched the host, or to have come afterwards, is no part in it."""
        for learner in map(self._learner_of, boards):
            if attempt.key not in self._book.work(learner, attempt.lesson).attempts:
                self._book.edit(learner, attempt.lesson).attempts.append(attempt.key)
                self.news.bump()

    def _give_ticks(self, room: Room, sitting: _Sitting) -> None:
        """Somebody who was away, and had no hand in it, gets theirs on coming back to the room."""
        attempt = sitting.attempt
        for board in self._boards.inside(room):
            took_part = board.online or board.id in attempt.counted
            if took_part and not self.has_finished(board.id, attempt.lesson) and self._has_answered(board, sitting):
                self._count(room, sitting)
                self._book.finish(self._learner_of(board.id), attempt.lesson)
                self.news.bump()
                board.tell("lesson done!", "done!", seconds=4)

    def _has_answered(self, board: Board, sitting: _Sitting) -> bool:
        """A wired board cannot show a question, so for it the goal is enough."""
        name = sitting.attempt.lesson
        lesson = self._folder.lessons[name]
        if not board.record.on_screen:
            return lesson.goal is not None
        return self._book.work(self._learner_of(board.id), name).next_question(lesson) is None
