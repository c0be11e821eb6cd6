"""Takes whatever arrives on a board's topics. Nothing in it can stop the service."""

import logging
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from knobnet_service.rooms.boards import events, flood, requests
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.refusal import Refusal
from knobnet_service.runtime.parsing import NO_ID, parse, request_id
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent, CursorEvent, Event, KnobEvent, Status, Tune

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

log = logging.getLogger(__name__)

_EVENTS: dict[str, type[Event]] = {"knob": KnobEvent, "button": ButtonEvent, "cursor": CursorEvent}
_FLOODING = f"It flooded the service with messages, and was cut off for {flood.CUT_OFF_SECONDS} seconds."


def receive(hub: "Hub", board_id: str, leaf: str, payload: bytes, retained: bool = False) -> None:
    if not payload or (retained and leaf != "status"):
        return
    board = hub.boards.get(board_id)
    try:
        if board is None:
            raise KnobnetError(f"There is no board {board_id}. Add it with `knobnet board add`.")
        if board.guard.ignores(hub.clock.now(), payload):
            return
        _check_rate(board, len(payload))
        if len(payload) > limits.MESSAGE_BYTES:
            raise KnobnetError(f"The message is longer than {limits.MESSAGE_BYTES >> 10} kB.")
        _dispatch(board, leaf, payload, retained)
        if leaf not in ("tune", "predict") and b'"id"' in payload and (request := request_id(payload)) is not NO_ID:
            hub.reply(board_id, request, {"ok": True})
    except KnobnetError as error:
        _refuse(hub, board_id, payload, error)


def _check_rate(board: Board, size: int) -> None:
    if board.guard.cut_off_until is None:
        if board.guard.admit(board.hub.clock.now(), board.hub.turn, size, len(board.links.knobs)):
            return
        log.warning("Board %s: %s", board.id, _FLOODING)
        board.complaint = None
        board.complain(_FLOODING)
        board.tell("Too fast: paused", seconds=flood.CUT_OFF_SECONDS)
        board.hub.urgent_lcds.add(board)
        board.hub.accounts_changed = True
        board.set_online(False)
    raise KnobnetError(f"This board is sending too fast, and is cut off for {flood.CUT_OFF_SECONDS} seconds.")


def _dispatch(board: Board, leaf: str, payload: bytes, retained: bool) -> None:
    if leaf in _EVENTS:
        events.handle(board, parse(_EVENTS[leaf], payload))
    elif leaf == "status":
        events.announce(board, parse(Status, payload), retained)
    elif leaf == "tune":
        board.hub.jobs.spawn(_answer(board, payload, requests.tune(board, parse(Tune, payload))))
    elif leaf == "predict":
        board.hub.jobs.spawn(_answer(board, payload, requests.predict(board, payload)))


async def _answer(board: Board, payload: bytes, work: Awaitable[dict[str, object]]) -> None:
    try:
        fields = await work
        board.hub.reply(board.id, fields["id"], {"ok": True, **fields})
    except KnobnetError as error:
        _refuse(board.hub, board.id, payload, error)


def _refuse(hub: "Hub", board_id: str, payload: bytes, error: KnobnetError) -> None:
    if (request := request_id(payload)) is not NO_ID:
        hub.reply(board_id, request, {"ok": False, "error": str(error)})
    elif board_id in hub.boards and not isinstance(error, Refusal):  # that is no fault, and the LCD says why
        hub.boards[board_id].complain(f"One of its messages was refused: {error}")
