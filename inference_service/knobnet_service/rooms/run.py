"""A run: one network on one task, and the moves that change it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from knobnet_service.network import Array
from knobnet_service.rooms import archive
from knobnet_service.rooms.archive import Checkpoint, RunInfo
from knobnet_service.rooms.moves import Move, Tally
from knobnet_service.rooms.muting import Mutes, Neuron, neuron_of, places_of
from knobnet_service.rooms.rival import Rival
from knobnet_service.rooms.setups import Setup
from knobnet_service.rooms.undo import UndoStacks
from knobnet_service.runtime import Clock, Signal
from knobnet_service.store import Store
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_shared.messages import Kind, Param
from knobnet_shared.views import How

REST_SECONDS = 1.0  # a move, and with it the hold on its parameter, ends after this much rest
HELD_SECONDS = 10.0  # or after this much, while a hand stays on the knob
_CHECKPOINT_MOVES = 500


@dataclass
class Hold:
    board: str
    move: Move
    held_knob: int | None  # the knob that a hand stays on, if the board can tell
    until: float = 0.0

    def renew(self, now: float) -> None:
        self.until = now + (REST_SECONDS if self.held_knob is None else HELD_SECONDS)


@dataclass(slots=True)
class SetOne:
    how: How
    board: str
    param: Param
    value: float
    undoes: int | None = None
    receipt: str | None = None
    held_knob: int | None = None


@dataclass(slots=True)
class SetMuted:
    board: str
    neuron: Neuron
    muted: bool
    undoes: int | None = None

    @property
    def how(self) -> How:
        return "mute" if self.muted else "unmute"


@dataclass
class _Unscored:
    """Changes that are scored together, and where the run stood after the last of them."""

    changes: Changes = field(default_factory=Changes)
    moves: dict[int, Move] = field(default_factory=dict)
    seconds: float = 0.0
    count: int = 0
    edits: int = 0


class Run:
    """Applies whatever it is given, so only its room changes it. A change takes effect at once, and is scored later."""

    def __init__(self, info: RunInfo, setup: Setup, state: Checkpoint, store: Store, clock: Clock) -> None:
        self.info, self.id = info, info.id
        self.task, self.scoring, self.score = setup.task, setup.scoring, setup.score
        self.network, self.start = setup.network, setup.start
        self.places = self.network.places
        self.trend = 0  # the sign of the loss's last change
        self.version = 0  # rises with every change of the weights or the score
        self.edits = self.edits_scored = 0  # how many changes there have been, and how many the score includes
        self.count = state.number
        self.curve = state.curve
        self.seconds = state.curve.points[-1][0]
        self.holds: dict[Param, Hold] = {}
        self.undo = UndoStacks()
        self.mutes = Mutes(self.network, state.muted)
        self.checkpoint_bytes = 0  # of the last one written
        self.rival: Rival | None = None
        self.rescored: Signal[[]] = Signal()
        self._store, self._clock = store, clock
        self._counted = state.tally
        self._uncounted: dict[int, Move] = {}
        self._training: Move | None = None  # further slices of training add to this move
        self._unscored, self._being_scored = _Unscored(), _Unscored()
        self._edits_of: dict[Param, int] = {}
        self._checkpointed = 0
        self._grids: dict[tuple[int, Kind], Grid] = {}

    @property
    def is_being_trained(self) -> bool:
        return self._training is not None

    def grid(self, param: Param) -> Grid:
        """A large layer's grid follows its weights' scale, so it is kept until they change wholesale."""
        key = param.layer, param.kind
        if key not in self._grids:
            self._grids[key] = self.task.grid(self.network, *key)
        return self._grids[key]

    def edits_beside(self, param: Param) -> int:
        """Stays the same for as long as no other parameter changes."""
        return self.edits - self._edits_of.get(param, 0)

    def tally(self) -> Tally:
        tally = replace(self._counted, shares=dict(self._counted.shares))
        for move in self._uncounted.values():
            tally.add(move)
        return tally

    def set_one(self, change: SetOne) -> None:
        """A knob goes on with the move that it holds. A new grab, and anything else, is a move of its own."""
        param, value, turned = change.param, change.value, change.how == "knob"
        hold = self.holds.pop(param, None)
        if hold is None or not turned or change.held_knob not in (None, hold.held_knob):
            move = self._begin(change.board, change.how, self.places.place(param), self.network.get(param))
            move.undoes, move.receipt = change.undoes, change.receipt
            self.undo.record(move)
            hold = Hold(change.board, move, change.held_knob)
        if turned:
            self.holds[param] = hold
            hold.renew(self._clock.now)
        move = hold.move
        move.after = value
        self._edits_of[param] = self._edits_of.get(param, 0) + 1
        self.network.set(param, value)
        self._unscored.changes.values[param], self._unscored.changes.known = value, None
        self._touch(move)

    def set_muted(self, change: SetMuted) -> None:
        self.holds = {param: hold for param, hold in self.holds.items() if neuron_of(param) != change.neuron}
        move = self._begin(change.board, change.how, places_of(self.places, change.neuron)[0], None)
        move.undoes = change.undoes
        self.undo.record(move)
        self.mutes.set(change.neuron, change.muted)
        self._unscored.changes = Changes({}, self.network.vector())
        self._touch(move)

    def set_all(self, how: How, weights: Array, known: Score | None) -> None:
        """Slices of training add to one move until another comes between."""
        self.network.load_vector(weights)
        self.mutes.forget_overwritten()
        ongoing = self._training if how == "train" and self._training and self._training.number == self.count else None
        move = ongoing or self._begin(None, how, None, None)
        self._training = move if how == "train" else None
        self._unscored.changes = Changes({}, weights, known)
        self._grids.clear()
        self._touch(move)
        self.save_checkpoint()

    def end_training_move(self) -> None:
        self._training = None

    def release(self, ended: Callable[[Hold], bool] = lambda hold: True) -> bool:
        """End the moves that `ended` picks, and say whether there were any."""
        params = [param for param, hold in self.holds.items() if ended(hold)]
        for param in params:
            del self.holds[param]
        return bool(params)

    def take_changes(self) -> Changes:
        """All that is not scored yet. `accept` must get its score before more is taken."""
        self._being_scored, self._unscored = self._unscored, _Unscored()
        changes = self._being_scored.changes
        return Changes({}, self.network.vector(), changes.known) if self.scoring.is_sent_away else changes

    def take_back(self) -> None:
        """The scoring failed, and may be anywhere. The next one starts from all the weights."""
        failed, self._being_scored = self._being_scored, _Unscored()
        newest = self._unscored if self._unscored.moves else failed
        self._unscored = replace(newest, changes=Changes({}, self.network.vector()), moves=failed.moves | newest.moves)

    def accept(self, score: Score) -> None:
        scored, self._being_scored = self._being_scored, _Unscored()
        gain = self.score.loss - score.loss
        self.trend = 0 if abs(gain) <= 1e-12 * score.loss else -1 if gain > 0 else 1
        self.score, self.edits_scored = score, scored.edits
        self.version += 1
        self.curve.add(scored.seconds, score.loss)
        for move in scored.moves.values():
            move.note(score.loss, bool(score.solved), scored.seconds, scored.count)
            move.gain += gain / len(scored.moves)
            archive.save_move(self._store, move)
        self.rescored.emit()

    def score_anew(self, scoring: Scoring, score: Score) -> None:
        """Its task had a problem when the run was opened, and can be scored now."""
        self.scoring, self.score = scoring, score
        self.version += 1
        self.rescored.emit()

    def tidy(self) -> None:
        """Count the moves that are over, and write a checkpoint when enough have piled up."""
        if not self._uncounted:
            return
        busy = {*(hold.move.number for hold in self.holds.values()), *self._unscored.moves, *self._being_scored.moves}
        for number in [number for number in self._uncounted if number not in busy]:
            if self._uncounted[number] is not self._training:
                self._counted.add(self._uncounted.pop(number))
        if self.count - self._checkpointed >= max(_CHECKPOINT_MOVES, self.network.size // 50):
            self.save_checkpoint()

    def save_checkpoint(self) -> None:
        turning = [hold.move.number for hold in self.holds.values()]
        checkpoint = Checkpoint(
            self.count, self._counted, self.curve, turning, list(self._uncounted), self.mutes.stored
        )
        self.checkpoint_bytes = archive.save_checkpoint(self._store, self.id, checkpoint, self.network.vector())
        self._checkpointed = self.count

    def _begin(self, board: str | None, how: How, place: int | None, before: float | None) -> Move:
        self.count += 1
        at, loss = self._clock.date(), self.score.loss
        move = Move(self.id, self.count, board, how, place, before, before, at, self.seconds, loss)
        self._uncounted[move.number] = move
        return move

    def _touch(self, move: Move) -> None:
        self.version += 1
        self.edits += 1
        unscored = self._unscored
        unscored.moves[move.number] = move
        unscored.seconds = move.seconds = self.seconds
        unscored.count, unscored.edits = self.count, self.edits
        archive.save_move(self._store, move)
