"""The HDF5 container, in which Keras keeps its weights."""

import io
from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np

from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.containers import Budget

MOST_GROUPS = 20_000


class Hdf5:
    """HDF5 can point at other files in three ways: links, external storage and virtual data. None is followed."""

    def __init__(self, content: bytes) -> None:
        self._root = h5py.File(io.BytesIO(content), "r")
        self._budget = Budget()

    def find(self, path: str) -> Any:
        """The group or data set at `path`, or None."""
        item = self._root
        for name in filter(None, path.split("/")):
            link = item.get(name, getlink=True)
            if link is None:
                return None
            require(isinstance(link, h5py.HardLink), f"{path!r} is a link to somewhere else.")
            item = item[name]
        return item

    def parents_of(self, name: str) -> Iterator[str]:
        """The paths of the groups that hold something of that name."""
        paths = [""]
        for path in paths:
            require(len(paths) <= MOST_GROUPS, f"it has more than the limit of {MOST_GROUPS:,} groups.")
            item = self.find(path)
            children = list(item) if isinstance(item, h5py.Group) else []
            if name in children:
                yield path
            paths += [f"{path}/{child}".lstrip("/") for child in children if child != name]

    def tensor(self, path: str) -> Array:
        data = self.find(path)
        require(data is not None, f"the weights {path!r} are missing.")
        require(not data.external and not data.is_virtual, f"{path!r} is stored in another file.")
        require(data.dtype.kind in "fiu", f"{path!r} holds {data.dtype}, which Knobnet cannot read.")
        self._budget.spend(data.shape)
        require(data.chunks is None, f"{path!r} is in chunks, which Keras does not write and could unpack to any size.")
        return np.asarray(data[()], dtype=np.float64)
