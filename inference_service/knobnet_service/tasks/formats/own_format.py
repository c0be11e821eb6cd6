"""The versioned description that Knobnet puts in the metadata of the files it writes."""

import json
from collections.abc import Callable, Mapping

import numpy as np

from knobnet_service.network import Network
from knobnet_service.network.arrays import Array, require

KEY = "knobnet"
VERSION = 1


def tensor_name(layer: int, kind: str) -> str:
    return f"{layer}.{kind}"


def metadata(network: Network) -> dict[str, str]:
    return {KEY: json.dumps({"version": VERSION, "input_names": list(network.input_names), **network.architecture()})}


def restore(metadata: Mapping[str, str], tensor: Callable[[str], Array]) -> Network:
    description = json.loads(metadata[KEY])
    version = description.pop("version")
    require(version <= VERSION, f"a newer Knobnet wrote it (format version {version}; this one reads {VERSION}).")
    network = Network.from_architecture(description)
    network.input_names = list(map(str, description.get("input_names", ())))
    require(len(network.input_names) in (0, network.input_size), "it names more or fewer inputs than it has.")
    parts: list[Array] = [np.empty(0)]
    for layer, kind, zeros in network.tensors():
        values = tensor(tensor_name(layer, kind))
        require(values.shape == zeros.shape, f"layer {layer}'s {kind} has not the shape that its architecture gives.")
        parts.append(values.ravel())
    network.load_vector(np.concatenate(parts))
    return network
