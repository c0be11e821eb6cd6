"""Writes a tuned network as the state dict that it came from, with that one's keys and types. Needs no torch."""

import io
import json
import pickle
import struct
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.network.arrays import require
from knobnet_service.network.saved_keys import SavedKey, SavedKeys
from knobnet_service.tasks.formats import safetensors_file, torch_file

EXTENSIONS = (".pt", ".pth", ".ckpt", ".bin", ".safetensors")


class _Tensor(NamedTuple):
    name: str
    dtype: str
    numbers: Any  # little-endian; of bfloat16, the bits


def write(network: Network, saved: SavedKeys, extension: str) -> bytes:
    require(extension in EXTENSIONS, f"A state dict is saved as {', '.join(EXTENSIONS)}, not as {extension!r}.")
    values = {(layer, kind): tensor for layer, kind, tensor in network.tensors()}
    tensors = {key.name: _Tensor(key.name, key.dtype, _rounded(values[key.layer, key.kind], key)) for key in saved.keys}
    for key in saved.keys:
        if key.tied_to:
            own, other = tensors[key.name].numbers, tensors[key.tied_to].numbers
            require(
                np.array_equal(own.T if key.transposed else own, other),
                f"{key.tied_to[:80]!r} and {key.name[:80]!r} are tied in the model, but were tuned apart. "
                "PyTorch would keep only one of them. Give both the same values, or save the network as ONNX.",
            )
    listed = list(tensors.values())
    return _safetensors(listed) if extension == ".safetensors" else _torch_zip(listed, saved.modules)


def _rounded(values: Array, key: SavedKey) -> Any:
    if key.dtype == "bfloat16":  # the top half of a float32, rounded to the nearest even
        bits = values.astype(np.float32).view(np.uint32)
        return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("<u2")
    most = float(np.finfo(key.dtype).max)
    require(
        np.abs(values).max() <= most, f"{key.name[:80]!r} has a value past ±{most:g}, the limit of its {key.dtype}."
    )
    return values.astype(np.dtype(key.dtype).newbyteorder("<"))


def _safetensors(tensors: Sequence[_Tensor]) -> bytes:
    """The library's numpy interface has no bfloat16."""
    codes = {dtype: code for code, dtype in safetensors_file.FLOATS.items()}
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    data = bytearray()
    for name, dtype, numbers in sorted(tensors, key=lambda tensor: -tensor.numbers.itemsize):  # keeps each aligned
        place = [len(data), len(data) + numbers.nbytes]
        header[name] = {"dtype": codes[dtype], "shape": numbers.shape, "data_offsets": place}
        data += numbers.tobytes()
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + data


def _torch_zip(tensors: Sequence[_Tensor], modules: Sequence[str]) -> bytes:
    """The pickle is spelt out, because `pickle` names only what it can import."""
    state_dict = _ordered((each.name, _pickled_tensor(each, number)) for number, each in enumerate(tensors))
    metadata = _text("_metadata") + _ordered((module, pickle.EMPTY_DICT) for module in modules)
    state = pickle.EMPTY_DICT + metadata + pickle.SETITEM + pickle.BUILD
    files = {"data.pkl": pickle.PROTO + b"\x02" + state_dict + state * bool(modules) + pickle.STOP}
    files |= {f"data/{number}": each.numbers.tobytes() for number, each in enumerate(tensors)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in (files | {"byteorder": b"little", "version": b"3\n"}).items():
            archive.writestr(zipfile.ZipInfo(f"archive/{name}"), data)
    return content.getvalue()


def _pickled_tensor(tensor: _Tensor, number: int) -> bytes:
    kind = next(kind for kind, dtype in torch_file.FLOATS.items() if dtype == tensor.dtype)
    shape = tensor.numbers.shape
    strides = (*shape[1:], 1)  # of a bias or a dense weight
    place = _text("storage"), _name(f"torch.{kind}Storage"), _text(str(number)), _text("cpu")
    storage = _tuple(*place, _whole(tensor.numbers.size)) + pickle.BINPERSID
    view = _whole(0), _tuple(*map(_whole, shape)), _tuple(*map(_whole, strides))
    return _name(torch_file.TENSOR) + _tuple(storage, *view, pickle.NEWFALSE, _ordered(())) + pickle.REDUCE


def _ordered(items: Iterable[tuple[str, bytes]]) -> bytes:
    filling = b"".join(_text(key) + value + pickle.SETITEM for key, value in items)
    return _name("collections.OrderedDict") + pickle.EMPTY_TUPLE + pickle.REDUCE + filling


def _name(dotted: str) -> bytes:
    module, _, name = dotted.rpartition(".")
    return pickle.GLOBAL + f"{module}\n{name}\n".encode()


def _tuple(*parts: bytes) -> bytes:
    return pickle.MARK + b"".join(parts) + pickle.TUPLE


def _text(text: str) -> bytes:
    content = text.encode(errors="surrogatepass")
    return pickle.BINUNICODE + struct.pack("<I", len(content)) + content


def _whole(number: int) -> bytes:
    return pickle.BININT + struct.pack("<i", number)
