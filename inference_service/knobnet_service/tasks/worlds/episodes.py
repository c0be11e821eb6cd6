"""Letting networks loose in a world. A step costs little more for a hundred than for one, so all go at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.tasks.worlds.drivers import Drivers
from knobnet_service.tasks.worlds.world import Flags, World

LASTED = "time"  # the ending of an episode that nothing ended early
_MOST_EPISODES, _MOST_NUMBERS = 2000, 2_000_000  # in one batch; the numbers are parameters × episodes


@dataclass(frozen=True, eq=False)
class Episode:
    """Row t of `inputs` and `outputs` is what the network saw and did in row t of `states`, which has one row more."""

    states: Array
    inputs: Array
    outputs: Array
    ending: str
    achieved: float
    lap_seconds: float | None

    @property
    def steps(self) -> int:
        return len(self.inputs)


class Trials:
    """An episode from each of the world's starts, for a network like `network` with each row of `weights`.

    The episodes from the first `recorded` starts can be played back.
    """

    def __init__(self, world: World, network: Network, weights: Array, recorded: int = 0) -> None:
        self.world = world
        shape = len(weights), world.starts.shape[1]
        self._recorded = min(recorded, shape[1])
        sizes = len(world.state_names), len(world.input_names), len(world.output_names)
        self._columns = np.cumsum(sizes[:2])
        self._film = np.empty((world.steps + 1, len(weights) * self._recorded, sum(sizes)), np.float32)
        self._endings = np.full(shape, LASTED, object)
        self.steps = np.full(shape, world.steps)  # [network, start]
        last = self._play(Drivers(network, weights.repeat(shape[1], axis=0)), np.tile(world.starts, len(weights)))
        self.achieved = world.achieved(last, self.steps.ravel().astype(float)).reshape(shape)
        self.losses: Array = 1 - np.minimum(self.achieved / world.goal, 1).mean(axis=1)

    def solved(self, row: int) -> bool:
        return self.world.solves(self.achieved[row])

    def episode(self, row: int, start: int = 0) -> Episode:
        film = self._film[: self.steps[row, start] + 1, row * self._recorded + start].copy()
        states, inputs, outputs = np.split(film, self._columns, axis=1)
        ending, achieved = self._endings[row, start], float(self.achieved[row, start])
        return Episode(states, inputs[:-1], outputs[:-1], ending, achieved, self.world.lap_seconds(states))

    def _play(self, drivers: Drivers, state: Array) -> Array:
        """Returns each episode's last state. Those that have ended are left out of further steps."""
        world, shown = self.world, self._columns[0]
        last, going = state.copy(), np.arange(state.shape[1])
        row, start = np.divmod(going, self.steps.shape[1])
        filmed, tracks = start < self._recorded, row * self._recorded + start
        rows, slots = np.flatnonzero(filmed), tracks[filmed]
        for step in range(world.steps):
            inputs = world.sense(state)
            outputs = drivers.outputs(inputs)
            if len(rows):
                self._film[step, slots] = np.concatenate([state[:shown].T, inputs, outputs], axis=1)[rows]
            state = world.step(state, outputs)
            endings = world.endings(state)
            over = np.logical_or.reduce(list(endings.values()))
            if over.any():
                for ending, these in reversed(endings.items()):
                    self._endings.flat[going[these]] = ending
                self.steps.flat[going[over]], last[:, going[over]] = step + 1, state[:, over]
                going, state = going[~over], np.compress(~over, state, axis=1)
                drivers.keep(~over)
                rows = np.flatnonzero(filmed[going])
                slots = tracks[going[rows]]
                if not len(going):
                    break
        last[:, going] = state
        self._film[self.steps.ravel()[filmed], tracks[filmed], :shown] = last[:shown, filmed].T
        return last


def batches(world: World, network: Network, count: int) -> Iterator[slice]:
    """So many networks like this one, in portions whose trials need little memory."""
    size = max(1, min(_MOST_EPISODES, _MOST_NUMBERS // network.size) // world.starts.shape[1])
    return (slice(first, first + size) for first in range(0, count, size))


class Verdicts(NamedTuple):
    losses: Array
    solved: Flags


def judge(world: World, network: Network, weights: Array) -> Verdicts:
    """`network` with each row of `weights`."""
    parts = [Trials(world, network, weights[part]) for part in batches(world, network, len(weights))]
    solved = [trials.solved(row) for trials in parts for row in range(len(trials.losses))]
    return Verdicts(np.concatenate([np.empty(0), *(trials.losses for trials in parts)]), np.array(solved, bool))
