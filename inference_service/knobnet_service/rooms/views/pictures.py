"""What every neuron makes of the input plane, or of the input line."""

from base64 import b64encode
from math import isqrt

import numpy as np

from knobnet_service.network import Array, Dataset, Network, Tunable
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.task import Task
from knobnet_shared.views import PictureLayer, Pictures

SIDE = 48  # points along each side of the plane; the browser smooths between them
LINE = 160  # points along the line, where there is one input
MOST_UNITS = 256  # in all layers together; beyond that only the output has a picture
MOST_WORK = 4_000_000  # parameters × points: a bigger network gets coarser pictures
COARSEST = 8

Bounds = list[tuple[float, float]]


def can_picture(network: Network) -> bool:
    return network.input_size <= 2 and network.is_dense


def bounds_of(dataset: Dataset) -> Bounds:
    """The data's range, with a margin that keeps a truth table's corners well inside the picture."""
    low, high = dataset.inputs.min(axis=0), dataset.inputs.max(axis=0)
    margin = np.where(high > low, (high - low) * (0.25 if len(dataset) <= 4 else 0.05), 1)
    return list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))


def draw(network: Network, task: Task, run: int, version: int) -> Pictures | None:
    if not isinstance(task, Challenge) or not can_picture(network):
        return None
    bounds = bounds_of(task.train)
    affordable = MOST_WORK // network.size
    side = max(COARSEST, min(LINE, affordable) if len(bounds) == 1 else min(SIDE, isqrt(affordable)))
    axes = np.meshgrid(*(np.linspace(low, high, side) for low, high in bounds))
    stages = network.trace(np.stack([axis.ravel() for axis in axes], axis=1))
    tunable = [stage for stage in stages if isinstance(stage.layer, Tunable)]
    # What the next tunable layer receives includes any activation that is a layer of its own.
    values = [*(stage.inputs for stage in tunable), stages[-1].activations]
    crowded = sum(layer.shape[1] for layer in values) > MOST_UNITS
    if crowded:
        values[1:-1] = [layer[:, :0] for layer in values[1:-1]]
    pieces = None
    if len(bounds) == 1 and len(tunable) > 1 and not crowded:
        pieces = pack(tunable[-1].inputs * network.tunable[-1].weight[0])
    return Pictures(run, version, side, bounds, [pack(layer) for layer in values], pieces)


def pack(values: Array) -> PictureLayer:
    """From [point, unit]."""
    units = np.ascontiguousarray(values.T)
    scale = np.abs(units).max(axis=1)
    data = np.rint(units * (127 / np.maximum(scale, 1e-30))[:, None]).astype(np.int8)
    return PictureLayer(len(units), scale.tolist(), b64encode(data.tobytes()).decode())
