"""The versioned description that Knobnet puts in the metadata of the files it writes."""

import json
from collections.abc import Callable, Mapping

import numpy as np

from knobnet_service.network import Network, legend
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.table_inputs import explain_inputs

KEY = "knobnet"
VERSION = 2


def tensor_name(layer: int, kind: str) -> str:
    return f"{layer}.{kind}"


def metadata(network: Network) -> dict[str, str]:
    version = VERSION if network.encoding and network.encoding.has_words else 1
    explained = {"inputs": "\n".join(explain_inputs(network))} if network.encoding else {}
    return {KEY: json.dumps({"version": version, **legend.describe(network), **network.architecture()}), **explained}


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
