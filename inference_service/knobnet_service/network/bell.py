"""The bell curve and the area under it, which GELU needs and numpy lacks."""

import math
from functools import cache

import numpy as np

from knobnet_service.network.arrays import Array

_REACH = 9  # beyond ±9 the area is 0 or 1, to more digits than a number has
_STEPS = 2048  # of the table, from one whole number to the next


def bell(z: Array) -> Array:
    """The density of the standard normal distribution."""
    height: Array = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return height


def area_below(z: Array) -> Array:
    """Φ(z), to 12 decimals: the area up to the table's nearest step, and the thin strip from there to z."""
    z = z.clip(-_REACH, _REACH)
    steps = np.rint(z * _STEPS)
    nearest = steps / _STEPS
    known: Array = _table()[steps.astype(np.intp) + _REACH * _STEPS].astype(z.dtype)
    return known + (z - nearest) * bell((z + nearest) / 2)


@cache
def _table() -> Array:
    steps = range(-_REACH * _STEPS, _REACH * _STEPS + 1)
    return np.array([(1 + math.erf(step / _STEPS / math.sqrt(2))) / 2 for step in steps])
