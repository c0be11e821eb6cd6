"""Undo and redo of a board's own moves."""

from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.room import SetOne
from knobnet_service.rooms.rules import Refusal
from knobnet_shared.names import label
from knobnet_shared.views import How


def undo(board: Board, redo: bool) -> None:
    """A move that somebody has since built on is not undone, since that would undo their work too."""
    room = board.room
    how: How = "redo" if redo else "undo"
    stack = (room.run.undo.undone if redo else room.run.undo.done)[board.id]
    if refusal := room.closed(how):
        raise refusal
    move = next((move for move in reversed(stack) if move.before != move.after), None)
    if move is None:
        raise Refusal("invalid", f"There is nothing to {how}.", f"nothing to {how}")
    assert move.place is not None
    assert move.before is not None
    param = room.run.places.param(move.place)
    if refusal := room.barred(board.id, param):
        raise refusal
    if room.run.network.get(param) != move.after:
        raise Refusal("invalid", f"{label(param)} has been changed since.", "changed since")
    room.change(SetOne(how, board.id, param, move.before, undoes=move.number))
    if param == board.param:
        board.tell("redone" if redo else "undone", kind=NoticeKind.MINOR)
    else:
        board.tell(f"{how} {label(param)}")


def undo_and_tell(board: Board, redo: bool) -> None:
    try:
        undo(board, redo)
    except Refusal as refusal:
        board.tell(*refusal.short)
        raise
