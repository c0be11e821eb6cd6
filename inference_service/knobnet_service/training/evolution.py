"""An evolution strategy: a parent has many slightly different children, and the best of them blend into the next.

The parent is replaced even by a worse one. That lets it leave a dead end, where keeping the best would not.
"""

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array

SELECTED = 0.15  # the share of the children that count for the next parent


def mutate(parent: Array, free: NDArray[np.intp], count: int, mutation: float, rng: np.random.Generator) -> Array:
    """A row for each child. It differs from the parent at the `free` positions, by up to about `mutation`."""
    children = np.tile(parent, (count, 1))
    children[:, free] += rng.normal(size=(count, len(free))) * mutation * 0.5 ** rng.random((count, 1))
    return children


def blend(children: Array, costs: Array) -> Array:
    """The mean of those with the lowest costs, in which the better count for more."""
    count = max(1, round(SELECTED * len(children)))
    shares = np.log((count + 0.5) / np.arange(1, count + 1))
    parent: Array = shares @ children[np.argsort(costs, kind="stable")[:count]] / shares.sum()
    return parent
