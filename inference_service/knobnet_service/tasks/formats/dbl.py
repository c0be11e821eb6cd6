"""The one-neuron lab's files: 501 big-endian doubles, as Java's DataOutputStream writes them, and no header.

`weights.dbl` holds 500 weights and the bias. A data file holds 500 inputs and the target.
"""

import numpy as np

from knobnet_service.network import Dense, Network
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_shared import limits

INPUTS = 500
_BYTES = 8 * (INPUTS + 1)


def doubles(content: bytes) -> Array:
    """With no header, size and plausible values are all that tell a good file from a cut or byte-swapped one."""
    require(len(content) == _BYTES, f"a .dbl file has {_BYTES} bytes ({INPUTS + 1} doubles), not {len(content)}.")
    values = np.frombuffer(content, ">f8").astype(np.float64)
    sizes = np.abs(values[values != 0])
    plausible = not sizes.size or (sizes.max() <= limits.VALUE and sizes.max() > 1e-200)
    require(plausible, f"its numbers are not big-endian doubles within ±{limits.VALUE:g}. Is its byte order wrong?")
    return values


def read(file: ModelFile) -> Network:
    values = doubles(file.content)
    return Network((INPUTS,), [Dense(values[None, :-1], values[-1:], "relu-20")])


def write(network: Network) -> bytes:
    lab = Network.dense([INPUTS, 1], output="relu-20")
    require(
        network.architecture() == lab.architecture(),
        f"A .dbl file holds only the lab's neuron: {INPUTS} inputs, a bias and relu-20. Use .safetensors or .onnx.",
    )
    return network.vector().astype(">f8").tobytes()
