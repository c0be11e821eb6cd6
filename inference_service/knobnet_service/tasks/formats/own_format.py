"""The versioned description that Knobnet puts in the metadata of the files it writes."""

import json
from collections.abc import Callable, Mapping

import numpy as np

from knobnet_service.network import Network, legend
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.table_inputs import explain_inputs

KEY = "knobnet"
VERSION = 2

# What a reader of version 1 knows.
_FIRST_KINDS = {"dense", "conv2d", "embedding", "attention", "max-pool2d", "avg-pool2d", "last-token", "features"}
_FIRST_KINDS |= {"activation", "flatten", "reshape", "transpose", "scale"}
_FIRST_ACTIVATIONS = {"linear", "relu", "leaky-relu", "relu-20", "tanh", "sigmoid", "step", "sine"}
_FIRST_ACTIVATIONS |= {"softmax", "log-softmax"}


def tensor_name(layer: int, kind: str) -> str:
    return f"{layer}.{kind}"


def metadata(network: Network) -> dict[str, str]:
    version = 1 if _fits_first_version(network) else VERSION
    explained = {"inputs": "\n".join(explain_inputs(network))} if network.encoding else {}
    return {KEY: json.dumps({"version": version, **legend.describe(network), **network.architecture()}), **explained}


def _fits_first_version(network: Network) -> bool:
    known = all(layer.kind in _FIRST_KINDS and layer.activation in _FIRST_ACTIVATIONS for layer in network.layers)
    return known and not network.pixels and not (network.encoding and network.encoding.has_words)


def restore(metadata: Mapping[str, str], tensor: Callable[[str], Array]) -> Network:
    description = json.loads(metadata[KEY])
    version = description.pop("version")
    require(version <= VERSION, f"a newer Knobnet wrote it (format version {version}; this one reads {VERSION}).")
    network = Network.from_architecture(description)
    legend.attach(network, description)
    parts: list[Array] = [np.empty(0)]
    for layer, kind, zeros in network.tensors():
        values = tensor(tensor_name(layer, kind))
        require(values.shape == zeros.shape, f"layer {layer}'s {kind} has not the shape that its architecture gives.")
        parts.append(values.ravel())
    network.load_vector(np.concatenate(parts))
    return network
