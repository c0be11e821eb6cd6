"""Undo and redo of a board's own moves."""

from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.moves import How
from knobnet_service.rooms.refusal import Refusal
from knobnet_shared.names import label


def undo(board: Board, redo: bool) -> None:
    """A move that somebody has since built on is not undone, since that would undo their work too."""
    room = board.room
    how: How = "redo" if redo else "undo"
    stack = (room.run.undo.undone if redo else room.run.undo.done)[board.id]
    if refusal := room.closed(how):
        raise refusal
    move = next((move for move in reversed(stack) if move.before != move.after), None)
    if move is None:
        raise Refusal(f"There is nothing to {how}.", f"nothing to {how}")
    assert move.place is not None
    assert move.before is not None
    param = room.run.places.param(move.place)
    if refusal := room.barred(board.id, param):
        raise refusal
    if room.run.network.get(param) != move.after:
        raise Refusal(f"{label(param)} has been changed since.", "changed since")
    room.change(board.id, how, param, move.before, undoes=move.number)
    board.tell(f"{how} {label(param)}" if param != board.param else f"{how}ne")


def undo_and_tell(board: Board, redo: bool) -> None:
    try:
        undo(board, redo)
    except Refusal as refusal:
        board.tell(*refusal.short)
        raise
