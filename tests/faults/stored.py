"""What the database holds, read while the service runs."""

from typing import NamedTuple

import numpy as np

from knobnet_service.rooms import archive
from knobnet_service.store.schema import open_for_reading
from knobnet_shared.messages import Param

XOR_INPUTS, XOR_TARGETS = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
_RUN_OF_ROOM = """SELECT json_extract(json, '$.key'), json_extract(json, '$.run')
    FROM (SELECT CAST(document AS TEXT) AS json FROM records WHERE kind = 'room')
    WHERE json_extract(json, '$.id') = ?"""


class State(NamedTuple):
    weights: np.ndarray
    moves: int
    loss: float


class StoredRoom:
    """A room's present run, which must be on XOR."""

    def __init__(self, data, room):
        self.id = room
        self._path = data.database
        with open_for_reading(self._path) as database:
            self._run = archive.read_run(database, *database.execute(_RUN_OF_ROOM, (room,)).fetchone())
            self._start = archive.read_checkpoint(database, self._run.id, 0)[1]
        self.places = self._run.network(self._start).places

    def place(self, param):
        """Of a parameter as a message names it."""
        return self.places.place(Param(param["layer"], param["kind"], tuple(param["index"])))

    def state(self):
        """What a service that started now would have."""
        with open_for_reading(self._path) as database:
            database.execute("BEGIN")
            checkpoint, weights = archive.read_state(database, self._run.id)
        outputs = self._run.network(weights).predict(np.array(XOR_INPUTS, dtype=float))
        return State(weights, checkpoint.number, float(np.mean((outputs - XOR_TARGETS) ** 2)))

    def moves(self):
        with open_for_reading(self._path) as database:
            return list(archive.read_moves(database, self._run.id))

    def replay(self, moves):
        """The weights from the start and the moves alone. Each move must begin where the one before it ended."""
        weights = self._start.copy()
        for number, move in enumerate(moves, 1):
            assert move.number == number, f"{self.id} has no move {number}"
            assert move.before == weights[move.place], f"{move} does not start from {weights[move.place]}"
            weights[move.place] = move.after
        return weights
