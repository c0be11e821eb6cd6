"""Named arrays in one compressed file."""

import hashlib
import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from knobnet_shared.errors import KnobnetError

VERSION = 1

Arrays = dict[str, Any]


def pack(**arrays: Any) -> bytes:
    """As `np.savez_compressed` does, but at the quickest level: a host may be waiting for all of MNIST."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in {"version": VERSION, **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
    return buffer.getvalue()


def read(path: Path, *required: str) -> Arrays:
    if not path.is_file():
        raise KnobnetError(f"its file {path.name} is missing", "damaged")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if (version := int(archive["version"])) > VERSION:
                cause = f"{path.name} is version {version}, but this Knobnet reads {VERSION}; update Knobnet"
                raise KnobnetError(cause, "newer")
            return {name: archive[name] for name in {*required, *archive} - {"version"}}
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError) as error:
        raise KnobnetError(f"{path.name} is damaged, or was not written by Knobnet", "damaged") from error


def content_hash(arrays: Arrays) -> str:
    """Of the names, types, shapes and values, which is much quicker than packing them."""
    digest = hashlib.sha256()
    for name in sorted(arrays):
        array = np.ascontiguousarray(arrays[name])
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()[:32]
