"""What every neuron makes of the input plane, or of the input line."""

from base64 import b64encode
from functools import lru_cache
from math import isqrt
from weakref import WeakKeyDictionary

import numpy as np

from knobnet_service.network import Array, Dataset, Network, Tunable
from knobnet_service.network.forward import every_stage, trace
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.task import Task
from knobnet_shared.views import PictureLayer, Pictures

SIDE = 48  # points along each side of the plane; the browser smooths between them
LINE = 160  # points along the line, where there is one input
MOST_UNITS = 256  # in all layers together; beyond that only the output has a picture
MOST_WORK = 4_000_000  # parameters × points: a bigger network gets coarser pictures
COARSEST = 6
ALL_POINTS = MOST_UNITS * SIDE * SIDE

Bounds = tuple[tuple[float, float], ...]

_bounds: WeakKeyDictionary[Dataset, Bounds] = WeakKeyDictionary()


def can_picture(network: Network) -> bool:
    return network.input_size <= 2 and all(len(shape) == 1 for shape in network.shapes)


def bounds_of(dataset: Dataset) -> Bounds:
    """The data's range, with a margin that keeps a truth table's corners well inside the picture."""
    if dataset not in _bounds:
        low, high = dataset.inputs.min(axis=0), dataset.inputs.max(axis=0)
        margin = np.where(high > low, (high - low) * (0.25 if len(dataset) <= 4 else 0.05), 1)
        _bounds[dataset] = tuple(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))
    return _bounds[dataset]


def draw(
    network: Network, task: Task, run: int, version: int, points: int = ALL_POINTS, neurons: bool = True
) -> Pictures | None:
    """With about this many `points` in all. Where they are scarce, the output gets the most.

    Without `neurons`, only the output has a picture.
    """
    if not isinstance(task, Challenge) or not can_picture(network):
        return None
    bounds = bounds_of(task.train)
    hidden = sum(len(layer.weight) for layer in network.tunable[:-1])
    crowded = hidden + network.output_size > MOST_UNITS or not network.is_dense  # only wires show neurons
    inner_units = 0 if crowded else hidden * (neurons + (len(bounds) == 1))

    def side_for(affordable: int) -> int:
        affordable = min(affordable, MOST_WORK // network.size)
        return max(COARSEST, min(LINE, affordable) if len(bounds) == 1 else min(SIDE, isqrt(affordable)))

    side = side_for(points * (2 if inner_units else 3) // 3 // network.output_size)
    inner_side = side_for((points - side ** len(bounds) * network.output_size) // inner_units) if inner_units else side
    inner_side = min(inner_side, side)
    stages = inner = trace(network.layers, _points(bounds, side))
    if inner_side != side:
        inner = trace(network.layers, _points(bounds, inner_side))
    # What the next tunable layer receives includes any activation that is a layer of its own.
    received = [stage.inputs for stage in every_stage(inner) if isinstance(stage.layer, Tunable)]
    pieces = pack(received[-1] * network.tunable[-1].weight[0]) if len(bounds) == 1 and inner_units else None
    shown = 0 if not neurons else 1 if crowded else len(received)
    layers = [pack(values) if depth < shown else PictureLayer(0, [], "") for depth, values in enumerate(received)]
    return Pictures(run, version, list(bounds), [*layers, pack(stages[-1].activations)], pieces)


def pack(values: Array) -> PictureLayer:
    """From [point, unit]."""
    units = np.ascontiguousarray(values.T)
    scale = np.abs(units).max(axis=1)
    data = np.rint(units * (127 / np.maximum(scale, 1e-30))[:, None]).astype(np.int8)
    return PictureLayer(len(units), [float(f"{most:.5g}") for most in scale], b64encode(data.tobytes()).decode())


@lru_cache(maxsize=64)
def _points(bounds: Bounds, side: int) -> Array:
    axes = np.meshgrid(*(np.linspace(low, high, side) for low, high in bounds))
    return np.stack([axis.ravel() for axis in axes], axis=1)
