"""Takes whatever arrives on a board's topics, and collects the replies."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from knobnet_service.rooms.boards import events, flood, requests
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.boards import Boards
from knobnet_service.rooms.boards.menu import Menu
from knobnet_service.rooms.boards.requests import Fields
from knobnet_service.rooms.rules import Refusal
from knobnet_service.runtime import Clock, Jobs
from knobnet_service.runtime.parsing import NO_ID, parse, request_id
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent, CursorEvent, Event, Inputs, KnobEvent, Status, Tune

log = logging.getLogger(__name__)

_EVENTS: dict[str, type[Event]] = {"knob": KnobEvent, "button": ButtonEvent, "cursor": CursorEvent}
_FLOODING = f"It flooded the service with messages, and was cut off for {flood.CUT_OFF_SECONDS} seconds."

PredictText = Callable[[Board, bytes], Awaitable[Fields]]


class Reply(NamedTuple):
    board: str
    fields: Fields


class Inbox:
    def __init__(self, boards: Boards, menu: Menu, predict_text: PredictText, jobs: Jobs, clock: Clock) -> None:
        self._predict_text = predict_text
        self._boards, self._menu, self._jobs, self._clock = boards, menu, jobs, clock
        self._replies: list[Reply] = []

    def take_replies(self) -> list[Reply]:
        replies, self._replies = self._replies, []
        return replies

    def refuse(self, board_id: str, request: object, error: BaseException) -> None:
        self._replies.append(Reply(board_id, {"id": request, "ok": False, "error": str(error)}))

    def receive(self, board_id: str, leaf: str, payload: bytes, retained: bool) -> None:
        if not payload or (retained and leaf != "status"):
            return
        board = self._boards.by_id.get(board_id)
        try:
            if board is None:
                raise KnobnetError(f"There is no board {board_id}. Add it with `knobnet board add`.")
            if not board.guard.ignores(self._clock.now, payload):
                self._check_rate(board, len(payload))
                self._dispatch(board, leaf, payload, retained)
        except KnobnetError as error:
            self._refuse_message(board_id, payload, error)

    def _check_rate(self, board: Board, size: int) -> None:
        if board.guard.cut_off_until is None:
            if board.guard.admit(self._clock.now, self._clock.batch, size, len(board.knob_map.knobs)):
                return
            log.warning("Board %s: %s", board.id, _FLOODING)
            board.complaint = None
            board.complain(_FLOODING)
            board.tell("Too fast: paused", seconds=flood.CUT_OFF_SECONDS)
            board.answer_at_once()
            board.set_online(False)
        raise KnobnetError(f"This board is sending too fast, and is cut off for {flood.CUT_OFF_SECONDS} seconds.")

    def _dispatch(self, board: Board, leaf: str, payload: bytes, retained: bool) -> None:
        if len(payload) > limits.MESSAGE_BYTES:
            raise KnobnetError(f"The message is longer than {limits.MESSAGE_BYTES >> 10} kB.")
        if leaf == "tune":
            self._reply(board, payload, requests.tune(board, parse(Tune, payload)))
        elif leaf == "predict" and not board.room.run.task.takes_numbers:
            self._reply(board, payload, self._predict_text(board, payload))
        elif leaf == "predict":
            self._reply(board, payload, requests.predict(board, payload, self._jobs))
        else:
            if leaf == "status":
                events.announce(board, parse(Status, payload), retained)
            elif leaf == "inputs":
                events.take_inputs(board, parse(Inputs, payload))
            else:
                events.handle(board, parse(_EVENTS[leaf], payload), self._menu)
            if b'"id"' in payload and (request := request_id(payload)) is not NO_ID:
                self._reply(board, payload, {"id": request})

    def _reply(self, board: Board, payload: bytes, outcome: Fields | Awaitable[Fields]) -> None:
        if isinstance(outcome, dict):
            self._replies.append(Reply(board.id, {"id": outcome["id"], "ok": True, **outcome}))
        else:
            self._jobs.spawn(self._reply_later(board, payload, outcome))

    async def _reply_later(self, board: Board, payload: bytes, outcome: Awaitable[Fields]) -> None:
        try:
            self._reply(board, payload, await outcome)
        except (KnobnetError, asyncio.CancelledError) as error:
            self._refuse_message(board.id, payload, error)

    def _refuse_message(self, board_id: str, payload: bytes, error: BaseException) -> None:
        if (request := request_id(payload)) is not NO_ID:
            self.refuse(board_id, request, error)
        elif board_id in self._boards.by_id and not isinstance(error, Refusal):  # that is no fault: the LCD says why
            self._boards.by_id[board_id].complain(f"One of its messages was refused: {error}")
