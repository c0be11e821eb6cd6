"""Files and zip archives, read within a size limit and without reaching anything outside them."""

import io
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knobnet_service.network.arrays import require
from knobnet_shared import limits

MOST_NUMBERS = limits.FILE_BYTES // 4  # in all the tensors that are taken from one file
SIZE_LIMIT = f"the limit of {limits.FILE_BYTES // 2**20} MB"


class ModelFile(NamedTuple):
    name: str
    content: bytes
    activation: str | None  # the user's word for what a file of weights leaves out
    folder: Path | None  # the only place in which other files may be opened
    companions: Mapping[str, bytes] = {}  # the files that came with it, by name


def read_file(path: Path) -> bytes:
    """Only a plain file is opened: a pipe or a device might never end."""
    require(path.exists(), f"There is no file {path}.")
    require(path.is_file(), f"{path} is not a file.")
    require(path.stat().st_size <= limits.FILE_BYTES, f"{path.name} is larger than {SIZE_LIMIT}.")
    require(path.stat().st_size, f"{path.name} is empty.")
    return path.read_bytes()


class Budget:
    """Counts numbers before they are unpacked, since a few bytes can declare a tensor of any size."""

    def __init__(self) -> None:
        self._left = MOST_NUMBERS

    def spend(self, shape: Any) -> None:
        require(len(shape) <= 8 and all(type(n) is int and n >= 0 for n in shape), "a tensor's shape is damaged.")
        self._left -= math.prod(shape)
        require(self._left >= 0, f"its tensors hold more than the limit of {MOST_NUMBERS:,} numbers.")


class Archive:
    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.names = self._zip.namelist()
        unpacked = sum(member.file_size for member in self._zip.infolist())
        require(unpacked <= limits.FILE_BYTES, f"unpacked, it is larger than {SIZE_LIMIT}.")

    def read(self, name: str) -> bytes:
        member = self._zip.getinfo(name)
        # zipfile bounds what deflate unpacks at one go, but not bzip2 or LZMA, which no framework writes.
        require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "its compression is not deflate.")
        with self._zip.open(member) as file:
            return file.read(member.file_size + 1)


def floats(content: bytes | bytearray, dtype: str) -> Any:
    """Little-endian floats by their numpy name. bfloat16, which numpy lacks, is the top half of a float32."""
    if dtype == "bfloat16":
        return (np.frombuffer(content, "<u2").astype(np.uint32) << 16).view(np.float32)
    return np.frombuffer(content, np.dtype(dtype).newbyteorder("<"))
