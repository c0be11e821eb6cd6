"""Writes a network as a Python script that a student can read, and that needs only numpy."""

import re
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import (
    ACTIVATIONS,
    Activation,
    Attention,
    AvgPool2D,
    Conv2D,
    Dense,
    Embedding,
    Features,
    Flatten,
    LastToken,
    Layer,
    MaxPool2D,
    Network,
    Reshape,
    Scale,
    Shape,
    Transpose,
)
from knobnet_service.network.arrays import require, spell
from knobnet_shared.errors import KnobnetError

MOST_PARAMETERS = 2_000_000

_FEATURES = {"x^2": "x * x", "y^2": "y * y", "xy": "x * y", "sin x": "np.sin(x)", "sin y": "np.sin(y)"}
_SCRIPT = '''"""A neural network with {size:,} weights and biases, saved by Knobnet. It needs only numpy.

Import `predict`, or run this file with the inputs of one case ({inputs}) as its arguments.
"""

import sys

import numpy as np


def predict(rows):
    """A row of outputs for each row of inputs."""
    a = np.asarray(rows, dtype=float).reshape(-1, {shape})
{steps}
    return a.reshape(len(a), -1)


{functions}{tensors}


if __name__ == "__main__":
    if len(sys.argv) != 1 + {inputs}:
        sys.exit("Give the inputs of one case ({inputs}) as arguments.")
    print(*predict([float(word) for word in sys.argv[1:]])[0])
'''


def write(network: Network) -> bytes:
    require(network.size <= MOST_PARAMETERS, f"A script holds at most {MOST_PARAMETERS:,} parameters. Use .onnx.")
    steps, tensors = [], []
    for place, (layer, shape) in enumerate(zip(network.layers, network.shapes[1:], strict=True)):
        values: dict[str, ArrayLike | None] = {}
        if isinstance(layer, Scale):
            values = {f"SCALE{place}": layer.scale, f"SHIFT{place}": layer.shift}
        for number, tunable in enumerate(network.tunable):
            if tunable is layer:
                values = {f"W{number}": tunable.weight, f"B{number}": tunable.bias}
        names = [name if value is not None else "0" for name, value in values.items()]
        tensors += [f"{name} = {_literal(value)}" for name, value in values.items() if value is not None]
        if isinstance(layer, Features):
            steps.append("    x, y = a.T")
        steps.append(f"    a = {_activate(layer, _sums(layer, shape, *names))}  # {layer.kind}: {spell(shape)}")
    text = _SCRIPT.format(
        size=network.size,
        inputs=network.input_size,
        shape=", ".join(map(str, network.input_shape)),
        steps="\n".join(steps),
        functions=_functions("\n".join(steps)),
        tensors="\n".join(tensors),
    )
    return text.replace("×", "x").encode()


def _sums(layer: Layer, shape: Shape, first: str = "", second: str = "0") -> str:
    plus = "" if second == "0" else f" + {second}"
    match layer:
        case Dense():
            return f"a @ {first}.T{plus}"
        case Conv2D():
            return f"convolve(a, {first}, {second}, stride={layer.stride}, padding={layer.padding})"
        case MaxPool2D() | AvgPool2D():
            window = f"a, size={layer.size}, stride={layer.stride}, padding={layer.padding}"
            if isinstance(layer, AvgPool2D):
                return f"average_pool({window}, count_padding={bool(layer.count_include_pad)})"
            return f"max_pool({window})"
        case Embedding():
            return f"{first}[a.astype(int)]{plus}"
        case Attention():
            return f"attend(a, {first}, {second if plus else [0] * 4})"
        case LastToken():
            return "a[:, -1]"
        case Flatten() | Reshape():
            return f"a.reshape{(-1, *shape)}"
        case Transpose():
            return f"a.transpose{(0, *(axis + 1 for axis in layer.axes))}"
        case Scale():
            return f"a * {first}{plus}"
        case Features():
            return f"np.stack([{', '.join(_FEATURES.get(name, name) for name in layer.names)}], axis=1)"
        case Activation():
            return "a"
    raise KnobnetError(f"A {layer.kind} layer cannot be written as a script.")


def _activate(layer: Layer, sums: str) -> str:
    if layer.activation == "linear":
        return sums
    return _signature(layer.activation, sums, f"leak={layer.slope}")


def _signature(activation: str, z: str, leak: str) -> str:
    """A call of the script's function for that activation, or the head of its definition."""
    arguments = f"{z}, {leak}" if "leak" in ACTIVATIONS[activation].numpy else z
    return f"{activation.replace('-', '_')}({arguments})"


def _functions(steps: str) -> str:
    """The source of the functions that the steps call, and that those call in turn."""
    sources = files(__package__).joinpath("script_functions.txt").read_text(encoding="utf-8").strip().split("\n\n\n")
    sources += [f"def {_signature(name, 'z', 'leak')}:\n    return {each.numpy}" for name, each in ACTIVATIONS.items()]
    wanted, chosen = steps, []
    for source in sources:  # callers come first
        name = source.removeprefix("def ").partition("(")[0]
        if re.search(rf"(?<![\w.]){name}\(", wanted):
            wanted += source
            chosen.append(source + "\n\n\n")
    return "".join(chosen)


def _literal(values: ArrayLike) -> str:
    """Every number in full, so that it reads back exactly, with a line for each row."""
    array = np.asarray(values)
    if array.ndim < 2:
        return f"np.array({array.tolist()})"
    return "np.array([\n" + "".join(f"    {row.tolist()},\n" for row in array) + "])"
