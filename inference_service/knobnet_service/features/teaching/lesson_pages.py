"""What a room's page gets of its lesson. No right answer and no reason is among it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from knobnet_service.features.teaching.attempts import Attempt
from knobnet_service.features.teaching.course import Course
from knobnet_service.features.teaching.goals import rule_in_words
from knobnet_service.features.teaching.lesson import GOAL_QUESTION, Lesson
from knobnet_service.features.teaching.lesson_folder import LessonFolder
from knobnet_service.features.teaching.lesson_pictures import read_picture
from knobnet_service.features.teaching.marking import Marking
from knobnet_service.features.teaching.progress import ProgressBook
from knobnet_service.rooms import FIRST_CHALLENGE, Room, Rooms, players
from knobnet_service.runtime import Feature, Jobs, Revision, Source, handles
from knobnet_shared import feeds
from knobnet_shared.commands.teaching import LessonPicture
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import LessonView, OwnPath, QuestionView, RoomLesson
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM

_NO_GRADIENTS = "The hints are set too low for the loss curve and backpropagation, so go by the loss and by hand."


@dataclass
class LessonPages(Feature):
    folder: LessonFolder
    book: ProgressBook
    marking: Marking
    course: Course
    learner_of: Callable[[str], str]
    rooms: Rooms
    listing: Revision
    jobs: Jobs

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state(room: Room) -> object:
            return self.marking.news.number, self.folder.revision, self.listing.number, room.hints

        yield self.rooms.source(feeds.LESSON, self._view, state, _interval, 4000)

    @handles
    async def picture(self, command: LessonPicture) -> bytes:
        found = self.marking.lesson_in(self.rooms.get(command.room))
        if found is None or command.name not in found[1].pictures:
            raise KnobnetError("This room's lesson has no such picture.")
        return await self.jobs.run("thread", read_picture, self.folder.folder, command.name)

    def _view(self, room: Room) -> RoomLesson:
        found, boards = self.marking.lesson_in(room), {}
        for board in room.members:
            learner, question = self.learner_of(board), None
            if found and found[0].reached:
                question = self.book.work(learner, found[0].lesson).next_question(found[1])
            progress = self.book.of(learner)
            is_new = not (found or progress.finished or progress.work) and self._invites(room, board)
            boards[board] = OwnPath(progress.finished, question, is_new)
        through = any(own.question is None and room.members[each].record.on_screen for each, own in boards.items())
        return RoomLesson(self._describe(room, *found, through) if found else None, self.folder.path, boards)

    def _invites(self, room: Room, board: str) -> bool:
        """Where a first visit lands, if starting a lesson would take nobody else's network away."""
        landed = (room.id == MAIN_ROOM or room.record.owner == board) and room.run.task.name == FIRST_CHALLENGE
        if not landed or room.locked("run"):
            return False
        if board == HOST_BOARD:
            return not any(room.members[each].online and room.members[each].record.on_screen for each in players(room))
        return self.course.why_not(room, board, None) is None

    def _describe(self, room: Room, attempt: Attempt, lesson: Lesson, through: bool) -> LessonView:
        """The afterword may give an answer away, so it waits until somebody here is `through` the questions."""
        marked_up, goal = lesson.marked_up, lesson.goal
        text = marked_up(lesson.text)
        if not room.gives_gradients:
            if lesson.text_without_gradients:
                text = marked_up(lesson.text_without_gradients)
            elif lesson.gradients or lesson.panel in ("curve", "backprop"):
                text = [*text, ["p", {}, ["em", {}, _NO_GRADIENTS]]]
        questions = [
            QuestionView(number, marked_up(question.text), [marked_up(each.text) for each in question.choices or ()])
            for number, question in lesson.asked.items()
            if (not attempt.answered if number == GOAL_QUESTION else attempt.reached)
        ]
        return LessonView(
            id=attempt.lesson,
            run=attempt.began or attempt.run,
            title=lesson.title,
            text=text,
            goal=marked_up(goal.text) if goal else None,
            rule=rule_in_words(goal, room.run.task) if goal else "",
            questions=questions,
            controls=lesson.controls,
            panel=lesson.panel,
            reached=attempt.reached,
            afterwards=marked_up(lesson.afterwards) if attempt.reached and (through or not lesson.questions) else [],
            next=self.folder.after(attempt.lesson),
        )


def _interval(room: Room) -> float:
    """It lists each member."""
    return max(0.1, len(room.members) / 300)
