"""The loss as a function of the parameters, on a copy of a network that the coach may change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Dataset, Network, Param, Scorer, gradients
from knobnet_service.network.forward import forward, trace
from knobnet_service.network.objective import Objective
from knobnet_shared.messages import Kind

MOST_WORK = 20_000_000  # multiplications in one pass over the cases; beyond that a sample of them stands in
MOST_INPUTS = 400_000  # numbers in that sample, which has to travel to a worker process
FEWEST_CASES, MOST_CASES = 8, 4000
MOST_STOPS = 241  # on one knob's curve
AT_ONCE_VALUES = 1_000_000  # numbers that one layer may hold when all of a knob's stops are tried at once
SLOW_STOPS = 61  # where they have to be tried one by one

Grids = Mapping[tuple[int, Kind], tuple[float, float, float]]  # per tensor: low, high, step


def sample(network: Network, dataset: Dataset, work: int = MOST_WORK) -> Dataset:
    """The cases, or as many of them as can be gone through quickly, evenly spread."""
    count = max(FEWEST_CASES, min(MOST_CASES, work // max(network.cost, 1), MOST_INPUTS // network.input_size))
    if count >= len(dataset):
        return dataset
    chosen = np.linspace(0, len(dataset) - 1, count).astype(np.intp)
    return Dataset(dataset.inputs[chosen], dataset.targets[chosen])


@dataclass(eq=False)
class LossSurface:
    """Its methods change `network`, so give it a copy. A parameter is known by its position in `network.vector()`."""

    network: Network
    dataset: Dataset
    loss_name: str
    grids: Grids
    free: NDArray[np.bool_]  # which positions are not frozen
    passes: Callable[[Scorer], bool] | None  # None where a sample of the cases cannot tell

    @cached_property
    def _objective(self) -> Objective:
        return Objective(self.network, self.dataset, self.loss_name)

    def loss(self) -> float:
        return self._objective.mean_loss(self._objective.scores())

    def solved(self) -> bool:
        return self.passes is not None and self.passes(Scorer(self.network, self.dataset, self.loss_name))

    def gradient(self) -> Array:
        return gradients(self.network, self.dataset, self.loss_name).vector()

    def ranges(self) -> Array:
        """Three rows with a number for each position: low, high and step."""
        tensors = list(self.network.tensors())
        grids = np.array([self.grids[layer, kind] for layer, kind, _ in tensors])
        return np.repeat(grids, [tensor.size for _, _, tensor in tensors], axis=0).T

    def stops(self, param: Param, most: int = MOST_STOPS) -> Array:
        """The values that the knob can be turned to, thinned out where there are very many.

        A value outside the range widens the range, as it does on a board.
        """
        value = self.network.get(param)
        low, high, step = self.grids[param.layer, param.kind]
        first, last = ceil(min(low, value) / step - 1e-6), floor(max(high, value) / step + 1e-6)
        count = min(last - first + 1, most, MOST_STOPS if self._fits_at_once(param) else SLOW_STOPS)
        return np.round(np.linspace(first, last, count).round() * step, 12)

    def sweep(self, param: Param, values: Array) -> Array:
        """The loss at each of these values of one parameter. The network is left as it was."""
        before = self.network.get(param)
        losses = self._all_at_once(param, values) if self._fits_at_once(param) else self._one_by_one(param, values)
        self.network.set(param, before)
        return losses

    def best_stop(self, param: Param) -> tuple[float, float]:
        """The value with the lowest loss, and that loss. Of equally good ones, the nearest."""
        value = self.network.get(param)
        values = np.append(self.stops(param), value)
        losses = self.sweep(param, values)
        lowest = losses <= losses.min() * (1 + 1e-9) + 1e-15
        best = np.where(lowest, np.abs(values - value), np.inf).argmin()
        return float(values[best]), float(losses[best])

    def influential(self, count: int) -> list[Param]:
        """Up to `count` free parameters: all of them if they are that few, else those with the steepest slopes."""
        positions = np.flatnonzero(self.free)
        if len(positions) > count:
            low, high, _ = self.ranges()
            gradient, values = self.gradient(), self.network.vector()
            downhill = np.maximum(np.where(gradient > 0, values - low, high - values), 0)  # how far the knob can go
            promise = (np.abs(gradient) * downhill)[positions]
            positions = np.sort(positions[np.argpartition(-promise, count)[:count]])
        return [self.network.param_at(int(position)) for position in positions]

    def _fits_at_once(self, param: Param) -> bool:
        small = MOST_STOPS * len(self.dataset) * self.network.width <= AT_ONCE_VALUES
        return small and self.network.layers[self.network.depths[param.layer]].linear_in_parameters

    def _all_at_once(self, param: Param, values: Array) -> Array:
        """A layer's sums are a straight line in any one of its parameters, so two passes give them for every value."""
        layers = self._objective.layers
        depth = self.network.depths[param.layer]
        self.network.set(param, 0)
        stage = trace(layers[: depth + 1], self._objective.inputs.astype(np.float64))[-1]
        self.network.set(param, 1)
        sums = stage.sums + np.multiply.outer(values, stage.layer.sums(stage.inputs) - stage.sums)
        scores = forward(layers[depth + 1 :], stage.layer.activate(sums.reshape(-1, *sums.shape[2:])))
        repeated = Objective(self.network, self.dataset, self.loss_name)
        repeated.targets = np.tile(self.dataset.targets, (len(values), 1))
        losses: Array = repeated.errors(scores).reshape(len(values), -1).mean(axis=1)
        return losses

    def _one_by_one(self, param: Param, values: Array) -> Array:
        scorer = Scorer(self.network, self.dataset, self.loss_name)
        losses = []
        for value in values:
            scorer.set(param, float(value))
            losses.append(scorer.loss)
        return np.array(losses)
