"""Each board's moves that can still be taken back, or put back."""

from collections import defaultdict, deque

from knobnet_service.rooms.moves import MUTING, Move

DEPTH = 200


class UndoStacks:
    """Follows from the moves alone, so reading the stored ones brings it back after a restart."""

    def __init__(self) -> None:
        self.done: defaultdict[str, deque[Move]] = defaultdict(lambda: deque(maxlen=DEPTH))
        self.undone: defaultdict[str, deque[Move]] = defaultdict(lambda: deque(maxlen=DEPTH))

    def record(self, move: Move) -> None:
        if move.board is None or move.place is None:
            return
        done, undone = self.done[move.board], self.undone[move.board]
        if move.undoes is None:
            done.append(move)
            undone.clear()
            return
        is_undo = any(each.number == move.undoes for each in done) if move.how in MUTING else move.how == "undo"
        source, target = (done, undone) if is_undo else (undone, done)
        if reversed_move := next((each for each in reversed(source) if each.number == move.undoes), None):
            source.remove(reversed_move)
        target.append(move)

    def candidates(self, board: str, redo: bool) -> list[Move]:
        """Newest first. Of the moves on one parameter only the last counts, since it has built on the others."""
        last: dict[tuple[int | None, bool], Move] = {}
        for move in reversed((self.undone if redo else self.done)[board]):
            if move.before != move.after or move.how in MUTING:
                last.setdefault((move.place, move.how in MUTING), move)
        return list(last.values())
