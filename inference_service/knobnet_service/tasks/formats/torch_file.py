"""Files of `torch.save`: a state dict, alone or inside a checkpoint. Needs no torch."""

import io
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knobnet_service.network import Network
from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats.containers import Archive, Budget, ModelFile, floats
from knobnet_service.tasks.formats.inert_pickle import Call, read_pickle
from knobnet_service.tasks.formats.state_dict import ONNX_CURE, Stored, from_state_dict

FLOATS = {"Half": "float16", "BFloat16": "bfloat16", "Float": "float32", "Double": "float64"}
_WIDTHS = {"Byte": 1, "Char": 1, "Bool": 1, "Short": 2, "Half": 2, "BFloat16": 2, "Int": 4, "Float": 4}  # others: 8
TENSOR, _PARAMETER = "torch._utils._rebuild_tensor_v2", "torch._utils._rebuild_parameter"
# Beside the tensors, the plain values that people keep in a checkpoint.
_EXPECTED = re.compile(
    r"torch\.(_utils\._rebuild_(tensor_v2|parameter)|\w+Storage|Size|device|b?float\d+|torch_version\.TorchVersion)"
    r"|collections\.(OrderedDict|defaultdict|Counter|deque)|argparse\.Namespace|_codecs\.encode|datetime\.\w+"
    r"|numpy\.(dtype|ndarray|_?core\.multiarray\.(scalar|_reconstruct))|pathlib\.[\w.]*Path"
    r"|(builtins|__builtin__)\.(set|list|dict|int|long|float|bytes)"
)
_SAVE_CURE = "Save it with torch.save(model.state_dict(), path), or export it with torch.onnx.export."
_STREAM_MAGIC = 0x1950A86A20F9469CFC6C

Storages = Callable[[str], bytes]


def read(file: ModelFile) -> Network:
    root, storages = (_open_zip if file.content.startswith(b"PK") else _open_stream)(file.content)
    state_dict = _find_state_dict(root)
    budget = Budget()

    @cache
    def storage(key: str, kind: str) -> Any:
        return floats(storages(key), FLOATS[kind])

    def tensor(name: str) -> Stored:
        call = state_dict.items[name]
        require(_is_tensor(call), f"{name!r} is not a tensor. {ONNX_CURE}")
        call = call.arguments[0] if call.function == _PARAMETER else call
        reference, offset, shape, strides, _, _, *flags = call.arguments
        _, storage_type, key, *_ = reference.arguments
        kind = _kind(storage_type)
        require(kind in FLOATS and not any(flags), f"{name!r} does not hold plain floating-point numbers.")
        budget.spend(shape)
        values = storage(key, kind)
        # Unlike as_strided, the constructor checks that the view lies inside its buffer.
        steps = [values.itemsize * int(stride) for stride in strides]
        view: Any = np.ndarray(shape, values.dtype, values, values.itemsize * int(offset), steps)
        memory = key, offset, *sorted(zip(shape, steps, strict=True))
        return Stored(view.astype(np.float64), FLOATS[kind], memory, steps)

    modules = state_dict.state.items.get("_metadata") if isinstance(state_dict.state, Call) else None
    names, listed = list(state_dict.items), list(modules.items) if modules else []
    return from_state_dict(names, tensor, file.activation, extension=".pt", ordered=True, modules=listed)


def _check_name(name: str) -> None:
    require(
        len(name) < 100 and _EXPECTED.fullmatch(name),
        f"it holds the Python object {name[:80]!r}, and Knobnet never runs code from a file. {_SAVE_CURE}",
    )


def _open_zip(content: bytes) -> tuple[Any, Storages]:
    archive = Archive(content)
    folder = archive.names[0].partition("/")[0]
    require(f"{folder}/constants.pkl" not in archive.names, f"it is a TorchScript program. {_SAVE_CURE}")
    require(f"{folder}/data.pkl" in archive.names, f"it is not a file of torch.save. {_SAVE_CURE}")
    if f"{folder}/byteorder" in archive.names:
        require(archive.read(f"{folder}/byteorder") == b"little", f"it is big-endian. {ONNX_CURE}")
    root = read_pickle(io.BytesIO(archive.read(f"{folder}/data.pkl")), _check_name)
    return root, lambda key: archive.read(f"{folder}/data/" + key)


def _open_stream(content: bytes) -> tuple[Any, Storages]:
    """The form without a zip: five pickles, then each storage after its count of elements."""
    stream = io.BytesIO(content)
    require(read_pickle(stream, _check_name) == _STREAM_MAGIC, f"it is not a file of torch.save. {_SAVE_CURE}")
    _, _, root, keys = (read_pickle(stream, _check_name) for _ in range(4))
    references = [call.arguments[:3] for call in _calls(root) if call.function == "persistent"]
    widths = {key: _WIDTHS.get(_kind(storage_type), 8) for _, storage_type, key in references}
    storages = {}
    for key in keys:
        size = int.from_bytes(stream.read(8), "little") * widths[key]
        storages[key] = stream.read(size)
        require(size and len(storages[key]) == size, "it is cut short.")
    return root, storages.__getitem__


def _kind(storage_type: str) -> str:
    return storage_type.removeprefix("torch.").removesuffix("Storage")


def _is_tensor(value: object) -> bool:
    return isinstance(value, Call) and value.function in (TENSOR, _PARAMETER)


def _calls(root: Any) -> list[Call]:
    """Every call below `root`, once each: a pickle can hold cycles."""
    seen, queue = {id(root)}, [root]
    for value in queue:
        inside = [value.arguments, *value.items.values()] if isinstance(value, Call) else value
        for child in inside if isinstance(inside, list) else ():
            if isinstance(child, Call | list) and id(child) not in seen:
                seen.add(id(child))
                queue.append(child)
    return [value for value in queue if isinstance(value, Call)]


def _find_state_dict(root: Any) -> Call:
    calls = _calls(root)
    found = [
        call
        for call in calls
        if any(name.endswith("weight") and _is_tensor(value) for name, value in call.items.items())
    ]
    require(found, f"it holds no state dict with weights. {_SAVE_CURE}")
    ids = set(map(id, found))
    keys = ", ".join([repr(key[:40]) for call in calls for key, value in call.items.items() if id(value) in ids][:5])
    require(len(found) == 1, f"it holds {len(found)} state dicts ({keys}). Save the one you mean by itself.")
    return found[0]
