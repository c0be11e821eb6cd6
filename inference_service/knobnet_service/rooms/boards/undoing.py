"""Undo and redo of a board's own moves."""

from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.moves import MUTING, Move
from knobnet_service.rooms.muting import neuron_of
from knobnet_service.rooms.rules import Refusal
from knobnet_service.rooms.run import SetMuted, SetOne
from knobnet_shared.labels import label
from knobnet_shared.messages import Param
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
        param = room.run.places.param(move.place)
        if not (obstacle := _obstacle(board, move, param)):
            break
        obstacles.append(obstacle)
    else:
        raise obstacles[0] if obstacles else Refusal("invalid", f"There is nothing to {how}.", f"nothing to {how}")
    if move.before is None:
        room.change(SetMuted(board.id, neuron_of(param), move.how == "unmute", move.number))
        board.tell("muted" if move.how == "unmute" else "unmuted")
        return
    room.change(SetOne(how, board.id, param, move.before, undoes=move.number))
    if param == board.param:
        board.tell("redone" if redo else "undone", kind=NoticeKind.MINOR)
    else:
        board.tell(f"{how} {label(param)}")


def _obstacle(board: Board, move: Move, param: Param) -> Refusal | None:
    """Reversing a move that somebody has built on would take their work with it."""
    room, neuron = board.room, neuron_of(param)
    if move.how in MUTING:
        refusal, stands = room.bars_muting(board.id, neuron), (neuron in room.run.mutes) == (move.how == "mute")
    else:
        refusal, stands = room.barred(board.id, param), room.run.network.get(param) == move.after
    if refusal or stands:
        return refusal
    return Refusal("invalid", f"{label(param)} has been changed since.", "changed since")


def undo_and_tell(board: Board, redo: bool) -> None:
    try:
        undo(board, redo)
    except Refusal as refusal:
        board.tell(*refusal.short)
        raise
