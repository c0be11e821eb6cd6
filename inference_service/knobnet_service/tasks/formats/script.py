"""Writes a network as a Python script that a student can read, and that needs only numpy.

A layer's `numpy` is its line of the script. It may use its inputs `a`, the functions in script_functions.txt, {layer},
its output's {shape}, {weight}, {bias} (0 if it has none), {plus_bias}, for a scaling {scale} and {shift},
and for a skip connection the sum of its {paths}.
"""

import re
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import ACTIVATIONS, Layer, Network, Scale, Shape, Skip, Tunable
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
    script = _Script(network)
    script.row(network.layers, network.input_shape)
    steps, tensors = [f"    {line}" for line in script.lines], script.tensors
    text = _SCRIPT.format(
        size=network.size,
        inputs=network.input_size,
        shape=", ".join(map(str, network.input_shape)),
        steps="\n".join(steps).replace("×", "x"),
        functions=_functions("\n".join(steps)),
        tensors="\n".join(tensors),
        table=table_inputs.as_python(network),
    )
    return text.encode()


class _Script:
    def __init__(self, network: Network) -> None:
        self.lines: list[str] = []
        self.tensors: list[str] = []
        self._network = network
        self._done = self._skips = 0

    def row(self, layers: Sequence[Layer], shape: Shape) -> None:
        for layer in layers:
            require(layer.numpy, f"A {layer.kind} layer cannot be written as a script.")
            names = {"paths": self._paths(layer, shape)} if isinstance(layer, Skip) else self._tensors(layer)
            shape = layer.output_shape(shape)
            result = layer.numpy.format(layer=layer, shape=", ".join(map(str, shape)), **names)
            if layer.activation != "linear":
                result = _signature(layer.activation, result, f"leak={layer.slope}")
            self.lines.append(f"a = {result}  # {layer.kind}: {shape_text(shape)}")
            self._done += 1

    def _paths(self, skip: Skip, shape: Shape) -> str:
        """Write both, and return their sum."""
        self._skips += 1
        kept = f"kept{self._skips}"
        self.lines.append(f"{kept} = a  # for a skip connection")
        self.row(skip.layers, shape)
        if skip.shortcut:
            self.lines.append(f"a, {kept} = {kept}, a  # now its shortcut")
            self.row(skip.shortcut, shape)
        return f"a + {kept}"

    def _tensors(self, layer: Layer) -> dict[str, str]:
        """Write them, and return their placeholders."""
        names = {}
        if isinstance(layer, Scale):
            names = {"scale": f"SCALE{self._done}", "shift": f"SHIFT{self._done}"}
        elif isinstance(layer, Tunable):
            number = self._network.tunable.index(layer)
            names = {"weight": f"W{number}"} | ({} if layer.bias is None else {"bias": f"B{number}"})
        self.tensors += [f"{name} = {_literal(getattr(layer, field))}" for field, name in names.items()]
        return names | ({"plus_bias": f" + {names['bias']}"} if "bias" in names else {"bias": "0", "plus_bias": ""})


def _signature(activation: str, z: str, leak: str) -> str:
    """A call of the script's function for that activation, or the head of its definition."""
    arguments = f"{z}, {leak}" if "leak" in ACTIVATIONS[activation].numpy else z
    return f"{activation.replace('-', '_')}({arguments})"


def _functions(steps: str) -> str:
    """The source of the functions that the steps call, and that those call in turn."""
    sources = files(__package__).joinpath("script_functions.txt").read_text(encoding="utf-8").strip().split("\n\n\n")
    sources += [f"def {_signature(name, 'z', 'leak')}:\n    return {each.numpy}" for name, each in ACTIVATIONS.items()]
    wanted, chosen = steps, []
    for source in sources * 2:  # a caller may come after what it calls
        name = source.removeprefix("def ").partition("(")[0]
        if re.search(rf"(?<![\w.]){name}\(", wanted) and source + "\n\n\n" not in chosen:
            wanted += source
            chosen.append(source + "\n\n\n")
    return "".join(chosen)


def _literal(values: ArrayLike) -> str:
    """Every number in full, so that it reads back exactly, with a line for each row."""
    array = np.asarray(values)
    if array.ndim < 2:
        return f"np.array({array.tolist()})"
    return "np.array([\n" + "".join(f"    {row.tolist()},\n" for row in array) + "])"
