"""Undo and redo of a board's own moves."""

from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.rules import Refusal
from knobnet_service.rooms.run import SetOne
from knobnet_shared.names import label
from knobnet_shared.views import How


def undo(board: Board, redo: bool) -> None:
    """Reverse the newest move that can be. One that is passed over stays, for when its parameter is free again."""
    room = board.room
    how: How = "redo" if redo else "undo"
    if refusal := room.closed(how):
        raise refusal
    obstacles = []
    for move in room.run.undo.candidates(board.id, redo):
        assert move.place is not None
        assert move.before is not None
        param = room.run.places.param(move.place)
        if refusal := room.barred(board.id, param):
            obstacles.append(refusal)
        elif room.run.network.get(param) != move.after:  # reversing it would take somebody's work with it
            obstacles.append(Refusal("invalid", f"{label(param)} has been changed since.", "changed since"))
        else:
            break
    else:
        raise obstacles[0] if obstacles else Refusal("invalid", f"There is nothing to {how}.", f"nothing to {how}")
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
