"""Model files: reading other frameworks' and writing our own. docs/model-files.md lists what is understood.

A reader reproduces the network or refuses it by name. Each format's library is imported only when it is needed.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Network
from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats.containers import SIZE_LIMIT, ModelFile, read_file
from knobnet_service.tasks.formats.state_dict import check_activation
from knobnet_service.tasks.formats.teachable_machine import LABELS
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically

__all__ = ["READABLE", "WRITABLE", "WRITERS", "decode", "encode", "load", "model_among", "read", "save"]


class Writer(NamedTuple):
    module: str
    title: str


_READERS = {
    ".safetensors": "safetensors_file",
    ".onnx": "onnx_reader",
    **dict.fromkeys((".keras", ".h5", ".hdf5", ".zip"), "keras_process"),
    **dict.fromkeys((".pt", ".pth", ".ckpt", ".bin"), "torch_file"),
    ".dbl": "dbl",
}
WRITERS = {
    ".safetensors": Writer("safetensors_file", "safetensors"),
    ".onnx": Writer("onnx_writer", "ONNX"),
    ".dbl": Writer("dbl", ".dbl (the ReLU lab)"),
    ".py": Writer("script", "A numpy script"),
}
READABLE, WRITABLE = tuple(_READERS), tuple(WRITERS)


def load(path: Path | str, activation: str | None = None) -> Network:
    """The network in a file. `activation` is for files that hold only weights: it goes between their layers."""
    path = Path(path).expanduser()
    return read(ModelFile(path.name, read_file(path), activation, path.parent))


def decode(content: bytes, filename: str, activation: str | None = None) -> Network:
    """`load` for an upload, which has no folder and so can reach no other file."""
    require(len(content) <= limits.FILE_BYTES, f"{filename} is larger than {SIZE_LIMIT}.")
    return read(ModelFile(filename, content, activation, None))


def model_among(files: Sequence[tuple[str, bytes]]) -> ModelFile:
    """Of files that were given together, by name and content: the model, with the others as its companions."""
    names = [name for name, _ in files]
    require(sum(len(content) for _, content in files) <= limits.FILE_BYTES, f"The model is larger than {SIZE_LIMIT}.")
    require(len(set(names)) == len(names), "Two of the files have the same name.")
    models = [name for name in names if _extension(name) in _READERS]
    if any(_extension(name) == ".onnx" for name in models):  # some exporters call its data .bin
        models = [name for name in models if _extension(name) != ".bin"]
    require(len(models) < 2, f"Give one model at a time, not {' and '.join(name[:80] for name in models[:2])}.")
    if not models and any(_extension(name) == ".data" or name == LABELS for name in names):
        raise KnobnetError("This is only a part of a model. Add the model's own file too.", "incomplete")
    companions, name = dict(files), (models or names)[0]
    return ModelFile(name, companions.pop(name), None, None, companions)


def encode(network: Network, extension: str) -> bytes:
    """The content of a file with one of the WRITABLE extensions."""
    require(extension.lower() in WRITERS, f"Knobnet writes {', '.join(WRITABLE)} files, not {extension!r}.")
    content: bytes = import_module(f"{__name__}.{WRITERS[extension.lower()].module}").write(network)
    require(len(content) <= limits.FILE_BYTES, f"As {extension}, this network would be larger than {SIZE_LIMIT}.")
    return content


def save(network: Network, path: Path | str) -> None:
    """The extension picks the format."""
    path = Path(path).expanduser()
    write_atomically(path, encode(network, path.suffix))


def _extension(name: str) -> str:
    return Path(name.lower().removesuffix(".tar")).suffix  # checkpoints are often called x.pth.tar


def read(file: ModelFile) -> Network:
    extension = _extension(file.name)
    require(extension in _READERS, f"Cannot read {file.name}: Knobnet reads {', '.join(READABLE)} files.")
    reader = import_module(f"{__name__}.{_READERS[extension]}")
    try:
        with np.errstate(all="ignore"):  # the layers refuse what is not finite
            network: Network = reader.read(file)
        check_activation(network, file.activation)
    except KnobnetError as error:
        raise KnobnetError(f"Cannot read {file.name}: {error}", error.kind) from error
    except Exception as error:  # the container libraries have no one exception for a bad file
        raise KnobnetError(f"Cannot read {file.name}: it is damaged, cut short, or no {extension} file.") from error
    return network
