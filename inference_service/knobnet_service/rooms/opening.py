"""Beginning a run, and bringing a stored one back."""

import json
import sqlite3
from dataclasses import dataclass, replace

from knobnet_service.rooms import archive
from knobnet_service.rooms.archive import Checkpoint, RunInfo
from knobnet_service.rooms.moves import LossHistory, Move, Tally
from knobnet_service.rooms.muting import Mutes
from knobnet_service.rooms.run import Run
from knobnet_service.rooms.setups import Setup, set_up
from knobnet_service.runtime import Clock
from knobnet_service.store import Store
from knobnet_service.tasks.store import TaskStore

_UNDO_MEMORY = 1000  # moves that are read back


@dataclass(frozen=True)
class StoredRun:
    info: RunInfo
    setup: Setup
    state: Checkpoint
    last_moves: list[Move]

    def as_start(self) -> Setup:
        """For a new run from these weights. It begins with nothing muted, so muted neurons get theirs back."""
        setup = self.setup
        if self.state.muted:
            return set_up(setup.task, Mutes(setup.network, self.state.muted).all_back(), None, setup.score.loss)
        return replace(setup, start=setup.network.copy())


def read_stored_run(
    database: sqlite3.Connection, tasks: TaskStore, room_key: str, run: int, number: int = archive.NEWEST
) -> StoredRun:
    """As it was after a move; unless one is named, the last."""
    info = archive.read_run(database, room_key, run)
    state, weights = archive.read_state(database, run, number)
    setup = set_up(tasks.open(info.task), info.network(weights), recorded_loss=state.curve.points[-1][1])
    setup = replace(setup, start=info.network(archive.read_checkpoint(database, run, 0)[1]))
    last_moves = archive.read_moves(database, run, state.number - _UNDO_MEMORY, state.number)
    return StoredRun(info, setup, state, list(last_moves))


class RunOpener:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._last_id = archive.last_run_id(store.database)

    def begin(self, room_key: str, setup: Setup, resumable: bool = True) -> Run:
        self._last_id += 1
        task, architecture, loss = setup.task, json.dumps(setup.network.architecture()), setup.score.loss
        parent, move = (setup.parent.run, setup.parent.move) if setup.parent else (None, None)
        info = RunInfo(
            self._last_id, room_key, task.name, architecture, self._clock.date(), task.key, parent, move, resumable
        )
        run = Run(info, setup, Checkpoint(0, Tally(loss), LossHistory([(0.0, loss)]), [], []), self._store, self._clock)
        archive.save_run(self._store, info)
        run.save_checkpoint()
        return run

    def branch(self, stored: StoredRun) -> Run:
        """A new run with the history of the stored one so far. That one stays as it is."""
        self._last_id += 1
        old, number = stored.info, stored.state.number
        info = replace(old, id=self._last_id, at=self._clock.date(), parent=old.id, parent_move=number, resumable=True)
        archive.save_run(self._store, info)
        archive.copy_history(self._store, old.id, info.id, number)
        moves = [replace(move, run=info.id, receipt=None) for move in stored.last_moves]
        for move in moves:  # as they were read: a knob may have turned on since
            archive.save_move(self._store, move)
        run = self.resume(replace(stored, info=info, last_moves=moves))
        run.save_checkpoint()
        return run

    def resume(self, stored: StoredRun) -> Run:
        state, score = stored.state, stored.setup.score
        if stored.last_moves and stored.setup.scoring.is_slow:
            # A slow run's move is stored before it is scored, and the service may have died in between.
            move = max(stored.last_moves, key=lambda move: (move.seconds, move.number))
            move.note(score.loss, bool(score.solved), move.seconds, state.number)
            state.tally.add_results(move)
            archive.save_move(self._store, move)
        run = Run(stored.info, stored.setup, state, self._store, self._clock)
        for move in stored.last_moves:
            run.undo.record(move)
        return run
