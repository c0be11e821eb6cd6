"""Reading a text, writing on from it, and muting a head."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from knobnet_service.features.language.asking import Asking, check_may_talk, checked_text, puzzle_of
from knobnet_service.features.language.next_words import NextWords
from knobnet_service.network import Network
from knobnet_service.rooms import Board, Boards, Room, Rooms
from knobnet_service.rooms.boards.requests import Fields
from knobnet_service.rooms.run import SetOne
from knobnet_service.rooms.views.words import words_view
from knobnet_service.runtime import Caller, Feature, Jobs, Source, handles
from knobnet_service.runtime.parsing import parse
from knobnet_service.tasks.language.gains import gains_of
from knobnet_service.tasks.language.puzzle import Puzzle
from knobnet_service.tasks.language.reader import Gains, Question
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_shared import feeds
from knobnet_shared.commands.language import MuteHead, ReadText, ShowText, WriteOn
from knobnet_shared.errors import KnobnetError
from knobnet_shared.language_views import Continuation, Insight, Words
from knobnet_shared.messages import Param, PredictText

TEMPERATURES = 0.0, 2.0

AfterMove = Callable[[Room, int, int], Awaitable[tuple[Task, Network, Score]]]  # of a run of that room


class Texts(Feature):
    """What somebody types, and what the model writes, goes back to them alone. None of it is stored."""

    def __init__(self, rooms: Rooms, boards: Boards, after_move: AfterMove, jobs: Jobs) -> None:
        self._rooms, self._boards, self._after_move = rooms, boards, after_move
        self._asking = Asking(jobs)
        self.next_words = NextWords(boards, self._asking, jobs)

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield self._rooms.source(feeds.WORDS, _words, lambda room: (room.run.score, room.run.task.problem), 0.08, 8000)

    def tick(self) -> None:
        self.next_words.follow()

    def predict(self, board: Board, payload: bytes) -> Awaitable[Fields]:
        """A board's request. One with an account at the broker was added by the host, and always may."""
        request, room = parse(PredictText, payload), board.room
        puzzle = puzzle_of(room.run.task)
        check_may_talk(room, not board.is_guest)
        question = Question(checked_text(request.text), gains_of(room.run.network))

        async def reply() -> Fields:
            try:
                answer = await self._asking.ask(puzzle, question)
            finally:
                board.end_job()
            if request.show and board.room.run.task is puzzle:
                self.next_words.show(board, request.text)
            return {"id": request.id, "tokens": answer.insight.reading.words}

        board.begin_job()
        return reply()

    @handles
    async def read(self, command: ReadText, caller: Caller) -> Insight:
        room = self._rooms.get(command.room)
        puzzle, gains = await self._model_at(room, command.moment)
        head = None if command.head is None else _head(puzzle.start(), command.head)
        text = _text(room, puzzle, command, caller)
        question = Question(text, gains, "", head, command.looking, command.sought, command.blocks)
        return (await self._asking.ask(puzzle, question)).insight

    @handles
    async def write_on(self, command: WriteOn, caller: Caller) -> Continuation:
        room, (low, high) = self._rooms.get(command.room), TEMPERATURES
        check_may_talk(room, not caller.is_guest)
        if not low <= command.temperature <= high:
            raise KnobnetError(f"A temperature is from {low:g} to {high:g}.")
        puzzle, gains = await self._model_at(room, command.moment)
        text = _text(room, puzzle, command, caller)
        question = Question(text, gains, written=tuple(command.written), temperature=command.temperature)
        continuation = (await self._asking.ask(puzzle, question)).continuation
        assert continuation is not None
        return continuation

    @handles
    async def show(self, command: ShowText, caller: Caller) -> None:
        room = self._rooms.get(command.room)
        text = _text(room, puzzle_of(room.run.task), command, caller)
        for board in self._boards.inside(room):
            if board.id == caller.board or not (caller.is_guest or board.record.on_screen):
                self.next_words.show(board, text)

    @handles
    async def mute(self, command: MuteHead, caller: Caller) -> None:
        room, board = self._rooms.get(command.room), self._boards.by_id.get(caller.board or "")
        if board is None or board.room is not room:
            raise KnobnetError("You have no board in this room.")
        _head(puzzle_of(room.run.task).start(), command.head)
        board.let_go()
        room.change(SetOne("knob", board.id, command.head, 0.0 if command.muted else 1.0))
        board.let_go()
        board.jump(command.head)
        board.answer_at_once()

    async def _model_at(self, room: Room, moment: tuple[int, int] | None) -> tuple[Puzzle, Gains]:
        if moment is None:
            return puzzle_of(room.run.task), gains_of(room.run.network)
        task, network, _ = await self._after_move(room, *moment)
        return puzzle_of(task), gains_of(network)


def _words(room: Room) -> Words | None:
    return words_view(room.run.id, room.run.task, room.run.score)


def _text(room: Room, puzzle: Puzzle, command: ReadText | WriteOn | ShowText, caller: Caller) -> str:
    if command.text is not None:
        check_may_talk(room, not caller.is_guest)
        return checked_text(command.text)
    if not 0 <= command.prompt < len(puzzle.prompts):
        raise KnobnetError(f"{puzzle.title} has prompts 0 to {len(puzzle.prompts) - 1}.")
    return puzzle.prompts[command.prompt].text


def _head(network: Network, param: Param) -> tuple[int, int]:
    network.get(param)
    return param.layer, param.index[0]
