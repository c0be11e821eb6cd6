"""The Python API's own few functions. The rest of it is the engine and the board themselves."""

import atexit
import contextlib
import secrets
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from knobnet.accounts import add_board
from knobnet.control import call
from knobnet_edge.api import Board
from knobnet_service.network import Array, Dataset, Network, Param
from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.formats import decode, encode
from knobnet_service.tasks.task import Task
from knobnet_service.training import Recipe, Trainer
from knobnet_service.training.state import EpochLosses
from knobnet_shared.commands.classroom import RemoveBoard
from knobnet_shared.commands.workshop import ExportRoom, ImportModel, ListMoves, LoadWeights
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import label, named_param
from knobnet_shared.settings import DataFolder


def build(sizes: Sequence[int], activation: str = "relu", output: str = "linear", seed: int = 0) -> Network:
    """Dense layers with random weights: [2, 3, 1] has two inputs, three hidden units and one output."""
    network = Network.dense(sizes, activation, output)
    network.randomize(np.random.default_rng(seed))
    return network


class Losses(list[float]):
    """The training loss after each epoch. If there were test cases, `test` has their loss after each."""

    def __init__(self, history: Sequence[EpochLosses]) -> None:
        super().__init__(epoch.train for epoch in history[1:])
        self.test = [epoch.test for epoch in history[1:] if epoch.test is not None]
        self.best_epoch = min(history, key=lambda epoch: epoch.deciding).epoch  # 0 if training only made it worse


def train(
    network: Network,
    dataset: Dataset,
    loss: str = "mse",
    recipe: Recipe | None = None,
    frozen: Collection[Param | str] = (),
    test: Dataset | None = None,
) -> Losses:
    """Change the network in place. It never learns from `test`."""
    trainer = Trainer(network, dataset, loss, recipe or Recipe(), list(map(network.param, frozen)), held_out=test)
    trainer.keeps_history = True
    trainer.run()
    return Losses(trainer.history)


def challenge(name: str, data: Path | str | None = None) -> Task:
    """A built-in challenge or one of your own, with its data or world, and its starting network."""
    return Library(_folder(data).challenges).load(name)


def connect(room: str = "main", data: Path | str | None = None) -> "Room":
    """Join a room of the `knobnet up` that runs on this computer, on the data folder `data`."""
    return Room(room, _folder(data))


class Room:
    """A live room, joined as one more board: what it sets shows on every screen, and is a move in the history."""

    def __init__(self, room: str, data: DataFolder) -> None:
        self.id, self._data = room, data
        call(data, ListMoves(room, count=1))  # refuses a mistyped room, which AddBoard would make
        self._board_id = f"notebook-{secrets.token_hex(3)}"
        with contextlib.ExitStack() as leaving:
            leaving.callback(self._remove_account)
            self._board = leaving.enter_context(Board(add_board(data, self._board_id, room)))
            self._board.wait()
            self._leaving = leaving.pop_all()
        atexit.register(self.close)

    @property
    def network(self) -> Network:
        """A copy of the room's network as it is now."""
        return decode(call(self._data, ExportRoom(self.id)).file, "room.safetensors")

    @property
    def loss(self) -> float:
        self._board.press("action")  # it changes no weight, and is answered at once with the newest loss
        return self._board.wait().loss

    def get(self, param: Param | str) -> float:
        return self.network.get(param)

    def set(self, param: Param | str, value: float) -> float:
        """Returns the new loss. Refused while another board holds the parameter."""
        param = named_param(param) if isinstance(param, str) else param
        try:
            return self._board.tune(int(param.layer), param.kind, [int(n) for n in param.index], value)
        except KnobnetError as error:
            raise KnobnetError(f"{label(param)} was not set: {error}", error.kind) from None

    def load(self, network: Network) -> None:
        """With the room's own layers it is one move. With others it is a new run, as after `knobnet import`."""
        alike = network.architecture() == self.network.architecture()
        command = LoadWeights(self.id) if alike else ImportModel(self.id, "notebook.safetensors")
        call(self._data, command, encode(network, ".safetensors"))

    def predict(self, rows: ArrayLike) -> Array:
        """A row of outputs for each row of inputs, from the weights as they are now."""
        return self.network.predict(rows)

    def close(self) -> None:
        """Leave the room and give up the account. The moves stay."""
        atexit.unregister(self.close)
        self._leaving.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _remove_account(self) -> None:
        with contextlib.suppress(KnobnetError):  # the system may have stopped first
            call(self._data, RemoveBoard(self._board_id))


def _folder(data: Path | str | None) -> DataFolder:
    return DataFolder.default() if data is None else DataFolder(Path(data).expanduser().resolve())
