"""Answers each board's live inputs with the network's outputs, whenever either changes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from knobnet_service.network import Network
from knobnet_service.rooms import Boards, Room, RoomContext
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.live import LiveInputs, NoOutputs, misfit
from knobnet_service.rooms.run import Run
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.challenges import is_heavy
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

OUTPUT_SECONDS = 0.02  # changes of the weights reach a board no more often than this
_HEAVY_SECONDS = 0.1  # between two passes through a large network, for one board
_COPIED_PER_SECOND = 4_000_000  # parameters of a large network, which a thread can only be given as a copy
_PROBLEM_SECONDS = 5.0  # on the LCD
_NOT_YET = NoOutputs("The round has not started yet.")
_TOO_MANY = NoOutputs(f"The network has more than {limits.LIVE_VALUES:,} outputs.", ("too many outputs",))

Answer = list[float] | NoOutputs


class _Question(NamedTuple):
    run: int
    edits: int
    values: list[float]


class _Copy(NamedTuple):
    network: Network
    edits: int
    until: float  # it stands in for newer weights until then


@dataclass
class _Link:
    """What one board has been answered, since it last announced itself or came back."""

    inputs: LiveInputs
    question: _Question | None = None
    answer: Answer | None = None
    seq: int | None = None  # of the inputs that were answered last
    next_at: float = -math.inf
    busy: bool = False


class LiveOutputs:
    def __init__(self, boards: Boards, is_waiting: Callable[[Room], bool], context: RoomContext, jobs: Jobs) -> None:
        self._boards, self._is_waiting, self._jobs = boards, is_waiting, jobs
        self._feeding, self._clock = context.feeding, context.clock
        self._links: dict[str, _Link] = {}
        self._copies: WeakKeyDictionary[Run, _Copy] = WeakKeyDictionary()
        self._unsent: dict[str, dict[str, object]] = {}

    def due(self) -> dict[str, dict[str, object]]:
        """The newest message of each board that is due one. Call it after the commit."""
        for board_id in list(self._feeding):
            board = self._boards.by_id.get(board_id)
            if board is None or board.live is None:
                self._feeding.remove(board_id)
                self._links.pop(board_id, None)
                continue
            link = self._links.get(board_id)
            if link is None or link.inputs is not board.live:
                link = self._links[board_id] = _Link(board.live)
            if not link.busy:
                self._refresh(board, link)
        unsent, self._unsent = self._unsent, {}
        return unsent

    def send_again(self, board_id: str) -> None:
        if link := self._links.get(board_id):
            link.seq = None

    def _refresh(self, board: Board, link: _Link) -> None:
        run, inputs, now = board.room.run, link.inputs, self._clock.now
        is_new = inputs.seq != link.seq
        if problem := self._problem(board.room, len(inputs.values)):
            if is_new or problem != link.answer:
                self._answer(board, link, inputs.seq, None, problem)
            return
        question = _Question(run.id, run.edits, inputs.values)
        if question == link.question and link.answer is not None:
            if is_new:
                self._answer(board, link, inputs.seq, question, link.answer)
        elif not is_heavy(run.network, 1):
            if is_new or now >= link.next_at:
                link.next_at = now + OUTPUT_SECONDS
                self._answer(board, link, inputs.seq, question, _predict(run.network, inputs.values))
        elif now >= link.next_at:
            copy = self._copy(run)
            question = question._replace(edits=copy.edits)
            if is_new or question != link.question:
                link.busy = True
                self._jobs.spawn(self._answer_later(board, link, inputs.seq, question, copy.network))

    def _problem(self, room: Room, count: int) -> NoOutputs | None:
        if self._is_waiting(room):
            return _NOT_YET
        return misfit(room.run, count) or (_TOO_MANY if room.run.network.output_size > limits.LIVE_VALUES else None)

    def _copy(self, run: Run) -> _Copy:
        copy, now = self._copies.get(run), self._clock.now
        if copy is None or (copy.edits != run.edits and now >= copy.until):
            copy = self._copies[run] = _Copy(run.network.copy(), run.edits, now + run.network.size / _COPIED_PER_SECOND)
        return copy

    async def _answer_later(self, board: Board, link: _Link, seq: int, question: _Question, network: Network) -> None:
        try:
            answer = await self._jobs.run("thread", _predict, network, question.values)
        finally:
            link.busy, link.next_at = False, self._clock.now + _HEAVY_SECONDS
        if board.live is link.inputs and board.room.run.id == question.run:
            self._answer(board, link, seq, question, answer)

    def _answer(self, board: Board, link: _Link, seq: int, question: _Question | None, answer: Answer) -> None:
        inputs = link.inputs
        if answer != link.answer:
            board.room.revision += 1
            if isinstance(answer, NoOutputs) and answer.short:
                board.tell(*answer.short, seconds=_PROBLEM_SECONDS)
        link.seq, link.question, link.answer = seq, question, answer
        if isinstance(answer, NoOutputs):
            inputs.outputs, inputs.problem = [], answer.sentence
            if board.output_names is not None:
                self._unsent[board.id] = {"seq": seq, "values": [], "error": answer.sentence}
        else:
            inputs.outputs, inputs.problem = answer, None
            self._unsent[board.id] = {"seq": seq, "values": answer}


def _predict(network: Network, values: list[float]) -> Answer:
    try:
        outputs: list[float] = network.predict([values])[0].tolist()
    except KnobnetError as error:  # such as a number that is no token
        return NoOutputs(f"The network cannot take these inputs: {error}", ("bad inputs",))
    return outputs
