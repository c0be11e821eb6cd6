"""From the [network] section to a network that fits the cases."""

from math import prod
from typing import Any

import numpy as np

from knobnet_service.network import Array, Dataset, Network, Shape
from knobnet_service.network.layer import KINDS, Sizes
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.rule import are_bits
from knobnet_service.tasks.challenges.spec import Design

Description = dict[str, Any]  # of one layer, as in Network.architecture()


def assemble(design: Design, cases: Cases, train: Dataset, loss: str) -> Network:
    """All zeros: scaling, features, front layers, hidden layers, the output layer, and scaling back."""
    input_shape = (1, *cases.image)[-3:] if cases.image and design.front else train.inputs.shape[1:]
    layers = _input_scaling(design, cases, train.inputs)
    if design.features:
        layers.append({"kind": "features", "names": design.features})

    def network() -> Network:
        return Network.from_architecture({"input_shape": input_shape, "layers": layers})

    def shape() -> Shape:
        return network().output_shape if layers else input_shape

    for entry in design.front:
        sizes = Sizes(entry.units, entry.size, entry.stride, entry.padding, len(cases.tokens))
        layers.append({"kind": entry.kind, "activation": entry.activation, **KINDS[entry.kind].sized(shape(), sizes)})
        if not entry.bias:
            layers[-1].pop("bias", None)
    if not design.dense:
        return network()
    front = shape()
    if len(front) > 1:
        layers.append({"kind": "flatten"})
    inputs = prod(front)
    activations = [design.activation] * len(design.hidden) + [design.output]
    for units, activation in zip([*design.hidden, train.targets.shape[1]], activations, strict=True):
        layers.append({"kind": "dense", "weight": [units, inputs], "bias": [units], "activation": activation})
        inputs = units
    if design.scale and loss != "cross-entropy" and design.output == "linear" and _needs_scaling(train.targets):
        mean, deviation = _moments(train.targets)
        layers.append({"kind": "scale", "scale": deviation, "shift": mean})
    return network()


def _input_scaling(design: Design, cases: Cases, inputs: Array) -> list[Description]:
    if (design.mean, design.deviation) != (0, 1):
        mean, deviation = np.array(design.mean), np.array(design.deviation)
    elif design.scale and not cases.tokens and _needs_scaling(inputs):
        mean, deviation = _moments(inputs.ravel() if cases.image else inputs)  # an image's pixels share one scale
        if cases.table and cases.table.encoding.has_words:  # they stay 0 or 1, or a rare one would drown all else
            is_word = [bool(column.words) for column in cases.table.encoding.columns for _ in column.input_names]
            mean, deviation = np.where(is_word, 0, mean), np.where(is_word, 1, deviation)
    else:
        return []
    return [{"kind": "scale", "scale": 1 / deviation, "shift": -mean / deviation}]


def _needs_scaling(columns: Array) -> bool:
    """Numbers that are near 1 already are left as they are, so that a student can follow the sums."""
    deviations = columns.std(axis=0)
    too_close = ((deviations > 0) & (deviations < 0.1)).any()
    return not are_bits(columns) and bool(np.abs(columns).max() > 3 or too_close)


def _moments(columns: Array) -> tuple[Any, Any]:
    """The mean and the standard deviation. A column that never changes is only shifted."""
    mean, deviation = columns.mean(axis=0, dtype=np.float64), columns.std(axis=0, dtype=np.float64)
    return mean, np.where(deviation > 1e-12 * np.maximum(np.abs(mean), 1), deviation, 1.0)
