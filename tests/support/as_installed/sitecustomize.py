"""With this folder on its path, Python cannot import the libraries that `make run` leaves out."""

import sys
from pathlib import Path

_LINES = (Path(__file__).parents[3] / "scripts/unused_libraries.txt").read_text().splitlines()
_UNUSED = {line.replace("-", "_") for line in _LINES if line[:1].isalpha()}


class _Hiding:
    def __init__(self, finder):
        self._finder = finder

    def find_spec(self, name, *where):
        return None if name in _UNUSED else self._finder.find_spec(name, *where)

    def __getattr__(self, name):
        return getattr(self._finder, name)


sys.meta_path[:] = map(_Hiding, sys.meta_path)
