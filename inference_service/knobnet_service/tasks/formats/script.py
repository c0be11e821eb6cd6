"""Writes a network as a Python script that a student can read, and that needs only numpy.

A layer's `numpy` is its line of the script. It may use its inputs `a`, the functions in script_functions.txt, {layer},
its output's {shape}, {weight}, {bias} (0 if it has none), {plus_bias}, and for a scaling {scale} and {shift}.
"""

import re
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import ACTIVATIONS, Network, Scale, Tunable
from knobnet_service.network.arrays import require, shape_text
from knobnet_service.tasks.formats import table_inputs

MOST_PARAMETERS = 2_000_000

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
{table}

if __name__ == "__main__":
    if len(sys.argv) != 1 + {inputs}:
        sys.exit("Give the inputs of one case ({inputs}) as arguments.")
    print(*predict([float(word) for word in sys.argv[1:]])[0])
'''


def write(network: Network) -> bytes:
    require(network.size <= MOST_PARAMETERS, f"A script holds at most {MOST_PARAMETERS:,} parameters. Use .onnx.")
    steps, tensors = [], []
    for depth, (layer, shape) in enumerate(zip(network.layers, network.shapes[1:], strict=True)):
        require(layer.numpy, f"A {layer.kind} layer cannot be written as a script.")
        names = {}
        if isinstance(layer, Scale):
            names = {"scale": f"SCALE{depth}", "shift": f"SHIFT{depth}"}
        elif isinstance(layer, Tunable):
            number = network.tunable.index(layer)
            names = {"weight": f"W{number}"} | ({} if layer.bias is None else {"bias": f"B{number}"})
        tensors += [f"{name} = {_literal(getattr(layer, field))}" for field, name in names.items()]
        names |= {"plus_bias": f" + {names['bias']}"} if "bias" in names else {"bias": "0", "plus_bias": ""}
        result = layer.numpy.format(layer=layer, shape=", ".join(map(str, shape)), **names)
        if layer.activation != "linear":
            result = _signature(layer.activation, result, f"leak={layer.slope}")
        steps.append(f"    a = {result}  # {layer.kind}: {shape_text(shape).replace('×', 'x')}")
    text = _SCRIPT.format(
        size=network.size,
        inputs=network.input_size,
        shape=", ".join(map(str, network.input_shape)),
        steps="\n".join(steps),
        functions=_functions("\n".join(steps)),
        tensors="\n".join(tensors),
        table=table_inputs.as_python(network),
    )
    return text.encode()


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
