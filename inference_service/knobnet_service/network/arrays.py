"""The arrays that flow through a network, and the bounds that keep them finite."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knobnet_shared.errors import KnobnetError

Array = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

# Every sum saturates at CEILING, as an amplifier does at its supply voltage. With these two bounds, no product or
# square can overflow even in single precision, however deep the network.
CEILING = 1e15
NOISE = 1e-12  # a sum this near 0 is 0 but for rounding, like 0.1 + 0.2 - 0.3, and counts so at a bend or a step
LARGEST_WEIGHT = 1e12

CHUNK_VALUES = 2**21  # the numbers that one layer holds at a time, when many cases go through


def bounded(values: Array) -> Array:
    return values.clip(-CEILING, CEILING)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise KnobnetError(problem)


def numbers(values: ArrayLike, what: str, largest: float = CEILING) -> Array:
    """`values` as floats, all finite and within ±largest. Single precision stays so, to spare a big table's memory."""
    try:
        array = np.asarray(values)
        floats: Array = array if array.dtype == np.float32 else array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise KnobnetError(f"{what} must be numbers, in rows of equal length") from error
    within = -largest <= floats.min(initial=0) and floats.max(initial=0) <= largest  # false for NaN too
    require(within, f"{what} must be finite numbers within ±{largest:g}")
    return floats


def chunks(cases: int, width: int) -> Iterator[slice]:
    """Runs of cases, short enough that memory does not grow with their number."""
    length = max(1, CHUNK_VALUES // width)
    return (slice(start, start + length) for start in range(0, max(cases, 1), length))


def copy_overlap(source: Array, target: Array) -> int:
    """Copy the entries whose index exists in both arrays, and return their number."""
    overlap = tuple(map(slice, np.minimum(source.shape, target.shape)))
    target[overlap] = source[overlap]
    return target[overlap].size


def shape_text(shape: Shape) -> str:
    return "×".join(map(str, shape))
