"""The HDF5 container, in which Keras keeps its weights. This is the only file that uses pyfive's private members."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
import pyfive
from pyfive.core import UNDEFINED_ADDRESS
from pyfive.dataobjects import EXTERNAL_DATA_FILES_MSG_TYPE

from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.containers import Budget
from knobnet_shared.errors import KnobnetError

MOST_GROUPS = 20_000
_CONTIGUOUS, _CHUNKED, _VIRTUAL = 1, 2, 3  # the ways to lay out a data set, after the compact one


class Hdf5:
    """HDF5 can point at other files in three ways: links, external storage and virtual data. None is followed."""

    def __init__(self, content: bytes) -> None:
        with _refusing_external_links("its top group"):
            root = pyfive.File(io.BytesIO(content))
        require(len(content) >= root._superblock._contents["end_of_file_address"], "it is cut short.")
        self._content, self._root = content, root
        self._found: dict[tuple[int, str], Any] = {}  # by parent and name: opening a group reads all its links
        self._budget = Budget()

    def find(self, path: str) -> Any:
        """The group or data set at `path`, or None."""
        item = self._root
        for name in filter(None, path.split("/")):
            if name not in item._links:
                return None
            require(not isinstance(item._links[name], str), f"{path!r} is a link to somewhere else.")
            if (key := (id(item), name)) not in self._found:
                with _refusing_external_links(repr(path)):
                    self._found[key] = item.get_lazy_view(name)
            item = self._found[key]
        return item

    def parents_of(self, name: str) -> Iterator[str]:
        """The paths of the groups that hold something of that name."""
        paths = [""]
        for path in paths:
            require(len(paths) <= MOST_GROUPS, f"it has more than the limit of {MOST_GROUPS:,} groups.")
            item = self.find(path)
            children = list(item) if isinstance(item, pyfive.Group) else []
            if name in children:
                yield path
            paths += [f"{path}/{child}".lstrip("/") for child in children if child != name]

    def tensor(self, path: str) -> Array:
        data = self.find(path)
        require(data is not None, f"the weights {path!r} are missing.")
        header = self._root._get_dataobjects(data.parent._links[path.rpartition("/")[2]])
        layout = data.id.layout_class
        elsewhere = layout == _VIRTUAL or header.find_msg_type(EXTERNAL_DATA_FILES_MSG_TYPE)
        require(not elsewhere, f"{path!r} is stored in another file.")
        require(data.dtype.kind in "fiu", f"{path!r} holds {data.dtype}, which Knobnet cannot read.")
        self._budget.spend(data.shape)
        require(layout != _CHUNKED, f"{path!r} is in chunks, which Keras does not write and could unpack to any size.")
        if layout != _CONTIGUOUS or data.id.data_offset == UNDEFINED_ADDRESS:
            return np.asarray(data[()], dtype=np.float64)
        # From memory, pyfive pads data that is cut short, and can scramble a data set of over 4 MB.
        start = self._root.userblock_size + data.id.data_offset
        return np.frombuffer(self._content, data.dtype, prod(data.shape), start).reshape(data.shape).astype(np.float64)


@contextmanager
def _refusing_external_links(where: str) -> Iterator[None]:
    """pyfive has only an assertion for them, as for much damage."""
    try:
        yield
    except AssertionError:
        raise KnobnetError(f"{where} is damaged, or there is a link to another file on the way.") from None
