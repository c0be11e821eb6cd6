"""What every neuron makes of the input plane, or of the input line."""

from base64 import b64encode
from dataclasses import dataclass
from math import isqrt

import numpy as np

from knobnet_service.network import Array, Dataset, Dense, Network, Tunable

SIDE = 48  # points along each side of the plane; the browser smooths between them
LINE = 160  # points along the line, where there is one input
MOST_UNITS = 256  # in all layers together; beyond that only the output has a picture
MOST_WORK = 4_000_000  # parameters × points: a bigger network gets coarser pictures
COARSEST = 8

Bounds = list[tuple[float, float]]


@dataclass(frozen=True)
class PictureLayer:
    units: int
    scale: list[float]  # a value is its byte / 127 * its unit's scale
    data: str  # base64 of signed bytes, [unit][y][x]; y runs upward


@dataclass(frozen=True)
class Pictures:
    run: int
    version: int
    side: int
    bounds: Bounds
    layers: list[PictureLayer]  # what the first tunable layer receives, then each tunable layer
    pieces: PictureLayer | None  # with one input: what each unit of the last hidden layer adds to the output's sum


def can_picture(network: Network) -> bool:
    dense = all(isinstance(layer, Dense) for layer in network.tunable)
    return network.input_size <= 2 and dense and all(len(shape) == 1 for shape in network.shapes)


def bounds_of(dataset: Dataset) -> Bounds:
    """The data's range, with a margin that keeps a truth table's corners well inside the picture."""
    low, high = dataset.inputs.min(axis=0), dataset.inputs.max(axis=0)
    margin = np.where(high > low, (high - low) * (0.25 if len(dataset) <= 4 else 0.05), 1)
    return list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))


def draw(network: Network, bounds: Bounds, run: int, version: int) -> Pictures:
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
