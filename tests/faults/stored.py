"""What the database holds, read while the service runs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knobnet_service.rooms import archive
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.messages import Param

_RUN_OF_ROOM = """SELECT json_extract(json, '$.key'), json_extract(json, '$.run')
    FROM (SELECT CAST(document AS TEXT) AS json FROM records WHERE kind = 'room')
    WHERE json_extract(json, '$.id') = ? ORDER BY 2 DESC"""


class State(NamedTuple):
    weights: np.ndarray
    moves: int
    loss: float


class StoredRoom:
    """A room's present run. Of several classes' rooms with one id, it is the newest."""

    def __init__(self, data, room):
        self.id = room
        self._path = data.database
        with open_for_reading(self._path) as database:
            self._run = archive.read_run(database, *database.execute(_RUN_OF_ROOM, (room,)).fetchone())
            self._start = archive.read_checkpoint(database, self._run.id, 0)[1]
        self._task = TaskStore(data.tasks).open(self._run.task)
        self.places, self.inputs = (network := self._run.network(self._start)).places, network.input_size
        self._loss_of = lru_cache(1)(self._loss_of)
        self._trained = {}  # the weights after each of the trainer's moves that is over

    def place(self, param):
        """Of a parameter as a message names it."""
        return self.places.place(Param(param["layer"], param["kind"], tuple(param["index"])))

    def state(self):
        """What a service that started now would have."""
        with open_for_reading(self._path) as database:
            database.execute("BEGIN")
            checkpoint, weights = archive.read_state(database, self._run.id)
        return State(weights, checkpoint.number, self._loss_of(tuple(weights)))

    def moves(self):
        with open_for_reading(self._path) as database:
            return list(archive.read_moves(database, self._run.id))

    def replay(self, moves):
        """The weights from the start and the moves alone. Each move must begin where the one before it ended."""
        weights = self._start.copy()
        for number, move in enumerate(moves, 1):
            assert move.number == number, f"{self.id} has no move {number}"
            if move.place is None:
                weights = self._after_training(number, is_over=number < len(moves))
                continue
            assert move.before == weights[move.place], f"{move} does not start from {weights[move.place]}"
            weights[move.place] = move.after
        return weights

    def _after_training(self, number, is_over):
        if (weights := self._trained.get(number)) is None:
            with open_for_reading(self._path) as database:
                checkpoint, weights = archive.read_checkpoint(database, self._run.id, number)
            assert checkpoint.number == number, f"{self.id}'s move {number} has no weights"
        if is_over:
            self._trained[number] = weights
        return weights.copy()

    def _loss_of(self, weights):
        return self._task.scoring(self._run.network(np.array(weights))).first_score().loss
