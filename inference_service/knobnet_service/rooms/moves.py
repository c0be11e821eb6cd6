"""A move, and the tally that a run's moves add up to."""

from dataclasses import dataclass, field

from knobnet_shared.views import Curve, How

BY_HAND: tuple[How, ...] = ("knob", "undo", "redo")
MUTING: tuple[How, ...] = ("mute", "unmute")  # such a move has the place of its neuron's first weight, and no values

_CURVE_POINTS = 240


@dataclass(slots=True)
class Move:
    run: int
    number: int  # from 1, in the order in which the moves began
    board: str | None
    how: How
    place: int | None  # None where all weights changed at once; a checkpoint then has them
    before: float | None
    after: float | None
    at: float  # Unix time
    seconds: float  # on the run's clock
    loss: float  # when it ended
    gain: float = 0.0  # its share of how far the loss fell
    best: float | None = None  # the lowest loss on the way
    best_seconds: float | None = None
    solved_seconds: float | None = None
    solved_moves: int | None = None  # how many moves had begun by then
    undoes: int | None = None  # the move that an undo or redo reverses
    receipt: str | None = None  # of a tune that must be applied only once

    def note(self, loss: float, solved: bool, seconds: float, moves: int) -> None:
        """Take the score of where the move has got to."""
        self.loss = loss
        if self.best is None or loss < self.best:
            self.best, self.best_seconds = loss, seconds
        if solved and self.solved_seconds is None:
            self.solved_seconds, self.solved_moves = seconds, moves


@dataclass
class BoardTally:
    moves: int = 0
    gain: float = 0.0


@dataclass
class Tally:
    """Does not depend on the order in which moves are added, so the stored moves always give it again."""

    best: float
    best_seconds: float = 0.0
    solved_seconds: float | None = None
    solved_moves: int | None = None
    moves: int = 0
    shares: dict[str, BoardTally] = field(default_factory=dict)

    def add(self, move: Move) -> None:
        self.moves += 1
        if move.board is not None:
            share = self.shares.get(move.board) or BoardTally()
            self.shares[move.board] = BoardTally(share.moves + 1, share.gain + move.gain)
        self.add_results(move)

    def add_results(self, move: Move) -> None:
        if move.best is not None and move.best_seconds is not None:
            self.best, self.best_seconds = min((self.best, self.best_seconds), (move.best, move.best_seconds))
        if move.solved_seconds is not None and (
            self.solved_seconds is None or move.solved_seconds < self.solved_seconds
        ):
            self.solved_seconds, self.solved_moves = move.solved_seconds, move.solved_moves

    def then(self, later: "Tally") -> "Tally":
        """Of two runs on one clock, one after the other."""
        best = min((self.best, self.best_seconds), (later.best, later.best_seconds))
        both = Tally(*best, self.solved_seconds, self.solved_moves, self.moves + later.moves, dict(self.shares))
        if self.solved_seconds is None and later.solved_seconds is not None:
            both.solved_seconds, both.solved_moves = later.solved_seconds, self.moves + (later.solved_moves or 0)
        for board, share in later.shares.items():
            earlier = self.shares.get(board) or BoardTally()
            both.shares[board] = BoardTally(earlier.moves + share.moves, earlier.gain + share.gain)
        return both


@dataclass
class LossHistory:
    """The loss over a run's time, in a bounded number of points: they are spaced more widely as it grows."""

    points: Curve
    spacing: float = 0.1

    def add(self, seconds: float, loss: float) -> None:
        points = self.points
        seconds = max(seconds, points[-1][0])
        if len(points) > 1 and points[-1][0] - points[-2][0] < self.spacing:
            points.pop()
        points.append((round(seconds, 2), loss))
        if len(points) > _CURVE_POINTS:
            self.points = [*points[:-1:2], points[-1]]
            self.spacing = max(self.spacing, 2 * seconds / _CURVE_POINTS)


def sketch(curve: Curve, most: int = 60) -> Curve:
    """Fewer points, for a page that shows many curves."""
    return [*curve[: -1 : 1 + len(curve) // most], *curve[-1:]]
