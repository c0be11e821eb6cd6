"""A run: one network on one challenge, and the moves that change it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

from knobnet_service.network import Array, Network
from knobnet_service.rooms import archive
from knobnet_service.rooms.archive import Checkpoint, RunInfo
from knobnet_service.rooms.judge import Judge, Verdict
from knobnet_service.rooms.moves import How, Move, Tally
from knobnet_service.rooms.rival import Rival
from knobnet_service.rooms.undo import UndoStacks
from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.jobs import Jobs, Pending
from knobnet_service.store import Store
from knobnet_service.tasks.challenges import Challenge, Grid
from knobnet_shared.messages import Kind, Param
from knobnet_shared.views import Training

REST_SECONDS = 1.0  # a move, and with it the hold on its parameter, ends after this much rest
_CHECKPOINT_MOVES = 500


@dataclass
class Hold:
    move: Move
    until: float


@dataclass
class _Batch:
    """Changes that are scored together."""

    changes: dict[Param, float]
    moves: dict[int, Move]
    weights: Array | None = None
    known: Verdict | None = None
    seconds: float = 0.0
    count: int = 0
    scored: Future[None] | None = None


@dataclass(frozen=True)
class Setup:
    """The slow part of opening a run, which can be made on a thread."""

    challenge: Challenge
    network: Network
    judge: Judge
    start: Network


class Run:
    """Applies whatever it is given: whether a change is allowed is the room's business.

    A change takes effect at once, and is scored by `settle`, so that many changes cost one pass.
    """

    def __init__(self, info: RunInfo, setup: Setup, state: Checkpoint, store: Store, jobs: Jobs, clock: Clock) -> None:
        self.info = info
        self.challenge = setup.challenge
        self.network = setup.network
        self.start = setup.start
        self.places = self.network.places
        self.verdict = setup.judge.first
        self.trend = 0  # the sign of the loss's last change
        self.version = 0  # rises with every change of the weights or the verdict
        self.count = state.number
        self.curve = state.curve
        self.seconds = state.curve.points[-1][0]
        self.holds: dict[Param, Hold] = {}
        self.undo = UndoStacks()
        self.rival: Rival | None = None
        self.training: Training | None = None
        self.on_verdict: Callable[[], None] = lambda: None
        self._judge, self._store, self._jobs, self._clock = setup.judge, store, jobs, clock
        self._counted = state.tally
        self._uncounted: dict[int, Move] = {}
        self._spell: Move | None = None  # the training that is going on
        self._batch = _Batch({}, {})
        self._scoring: tuple[_Batch, Pending[Verdict]] | None = None
        self._checkpointed = 0
        self._grids: dict[tuple[int, Kind], Grid] = {}

    def grid(self, param: Param) -> Grid:
        """A large layer's grid follows its weights' scale, so it is kept until they change wholesale."""
        key = param.layer, param.kind
        if key not in self._grids:
            self._grids[key] = self.challenge.grid(self.network, *key)
        return self._grids[key]

    @property
    def is_heavy(self) -> bool:
        return self._judge.is_heavy

    def tally(self) -> Tally:
        tally = replace(self._counted, shares=dict(self._counted.shares))
        for move in self._uncounted.values():
            tally.add(move)
        return tally

    def change(
        self, board: str, how: How, param: Param, value: float, undoes: int | None = None, receipt: str | None = None
    ) -> None:
        """A knob goes on with the move that it holds; anything else is a move of its own."""
        hold = self.holds.pop(param, None)
        if hold is not None and how == "knob":
            move = hold.move
        else:
            move = self._begin(board, how, self.places.place(param), self.network.get(param))
            move.undoes, move.receipt = undoes, receipt
            self.undo.record(move)
        if how == "knob":
            self.holds[param] = Hold(move, self._clock.now() + REST_SECONDS)
        move.after = value
        self.network.set(param, value)
        self._batch.changes[param], self._batch.known = value, None
        self._touch(move)

    def replace_weights(self, how: How, weights: Array, verdict: Verdict | None = None) -> Move:
        """Set all weights but those that are held. Slices of training add to one move until another comes between."""
        weights = weights.copy()
        for param in self.holds:
            weights[self.places.place(param)] = self.network.get(param)
        self.network.load_vector(weights)
        self._batch.known = None if self.holds else verdict
        spell = self._spell if how == "train" and self._spell and self._spell.number == self.count else None
        move = spell or self._begin(None, how, None, None)
        self._spell = move if how == "train" else None
        self._batch.weights, self._batch.changes = weights, {}
        self._grids.clear()
        self._touch(move)
        self.save_checkpoint()
        return move

    def end_spell(self) -> None:
        self._spell = None

    def release(self, ended: Callable[[Hold], bool]) -> bool:
        """End the moves that `ended` picks, and say whether there were any."""
        params = [param for param, hold in self.holds.items() if ended(hold)]
        for param in params:
            del self.holds[param]
        return bool(params)

    def settle(self, wait: bool = False) -> None:
        """Score what has changed. A heavy network is scored on a thread, unless the caller must `wait`."""
        if self._scoring is not None:
            if not wait:
                return
            self._finish_scoring()
        batch = self._batch
        if batch.moves:
            self._batch = _Batch({}, {})
            score = partial(self._judge.score, batch.weights, batch.changes, batch.known)
            if self._judge.is_heavy and not wait:
                self._scoring = batch, self._jobs.run("urgent", score)
                self._jobs.spawn(self._await_scoring())
            else:
                self._apply(batch, score())

    async def scored(self) -> Verdict:
        """The verdict on all changes so far."""
        self.settle()
        batch = self._batch if self._batch.moves else self._scoring and self._scoring[0]
        if batch:
            batch.scored = batch.scored or Future()
            await Pending(batch.scored)
        return self.verdict

    def tidy(self) -> None:
        """Count the moves that are over, and write a checkpoint when enough have piled up."""
        busy = {hold.move.number for hold in self.holds.values()} | self._batch.moves.keys()
        busy |= self._scoring[0].moves.keys() if self._scoring else set()
        for number in [number for number in self._uncounted if number not in busy]:
            if self._uncounted[number] is not self._spell:
                self._counted.add(self._uncounted.pop(number))
        if self.count - self._checkpointed >= max(_CHECKPOINT_MOVES, self.network.size // 50):
            self.save_checkpoint()

    def save_checkpoint(self) -> None:
        turning = [hold.move.number for hold in self.holds.values()]
        checkpoint = Checkpoint(self.count, self._counted, self.curve, turning, list(self._uncounted))
        archive.save_checkpoint(self._store, self.info.id, checkpoint, self.network.vector())
        self._checkpointed = self.count

    def _begin(self, board: str | None, how: How, place: int | None, before: float | None) -> Move:
        self.count += 1
        at, loss = self._clock.date(), self.verdict.loss
        move = Move(self.info.id, self.count, board, how, place, before, before, at, self.seconds, loss)
        self._uncounted[move.number] = move
        return move

    def _touch(self, move: Move) -> None:
        self.version += 1
        self._batch.moves[move.number] = move
        self._batch.seconds = move.seconds = self.seconds
        self._batch.count = self.count
        archive.save_move(self._store, move)

    async def _await_scoring(self) -> None:
        scoring = self._scoring
        assert scoring is not None
        await scoring[1]
        if self._scoring is scoring:
            self._finish_scoring()
            self.settle()

    def _finish_scoring(self) -> None:
        assert self._scoring is not None
        (batch, pending), self._scoring = self._scoring, None
        self._apply(batch, pending.future.result())

    def _apply(self, batch: _Batch, verdict: Verdict) -> None:
        gain = self.verdict.loss - verdict.loss
        self.trend = 0 if abs(gain) <= 1e-12 * verdict.loss else -1 if gain > 0 else 1
        self.verdict = verdict
        self.version += 1
        self.curve.add(batch.seconds, verdict.loss)
        for move in batch.moves.values():
            move.note(verdict.loss, verdict.solved, batch.seconds, batch.count)
            move.gain += gain / len(batch.moves)
            archive.save_move(self._store, move)
        if batch.scored:
            batch.scored.set_result(None)
        self.on_verdict()
