"""Safetensors: our own format, with the architecture in its metadata, and other people's, which is a state dict."""

import json

import numpy as np
import safetensors
import safetensors.numpy

from knobnet_service.network import Network
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats import own_format
from knobnet_service.tasks.formats.containers import Budget, ModelFile, floats
from knobnet_service.tasks.formats.state_dict import Stored, from_state_dict

FLOATS = {"F16": "float16", "BF16": "bfloat16", "F32": "float32", "F64": "float64"}


def write(network: Network) -> bytes:
    tensors = {own_format.tensor_name(layer, kind): tensor for layer, kind, tensor in network.tensors()}
    return safetensors.numpy.save(tensors, own_format.metadata(network))


def read(file: ModelFile) -> Network:
    entries = dict(safetensors.deserialize(file.content))  # type: ignore[no-untyped-call]
    # The library gives the metadata only for a path. It has checked the header by now.
    header = json.loads(file.content[8 : 8 + int.from_bytes(file.content[:8], "little")])
    metadata = header.get("__metadata__") or {}
    budget = Budget()

    def tensor(name: str) -> Array:
        require(name in entries, f"the tensor {name!r} is missing.")
        entry = entries[name]
        require(entry["dtype"] in FLOATS, f"{name!r} holds {entry['dtype']} numbers, which Knobnet cannot read.")
        budget.spend(entry["shape"])
        return np.asarray(floats(entry["data"], FLOATS[entry["dtype"]]), np.float64).reshape(entry["shape"])

    def stored(name: str) -> Stored:
        return Stored(tensor(name), FLOATS[entries[name]["dtype"]], name)

    if own_format.KEY not in metadata:
        return from_state_dict(sorted(entries), stored, file.activation, extension=".safetensors", ordered=False)
    network = own_format.restore(metadata, tensor)
    require(len(entries) == len(list(network.tensors())), "it holds tensors that its architecture does not use.")
    return network
