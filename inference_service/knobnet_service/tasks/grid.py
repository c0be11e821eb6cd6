"""The values that a knob can reach."""

from math import floor, log10, sqrt
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_shared import limits
from knobnet_shared.messages import Kind

STEPS_EACH_WAY = 60  # an 8-bit converter then has two counts for each step
SMALL_LAYER = 64  # weights


class Grid(NamedTuple):
    low: float
    high: float
    step: float

    def snap(self, values: Array) -> Array:
        """The nearest reachable values. Rounding makes 3 × 0.05 the same 0.15 that a person would type."""
        snapped: Array = np.round(np.round(values / self.step) * self.step, 12).clip(self.low, self.high) + 0.0
        return snapped


USUAL = Grid(-3.0, 3.0, 0.05)


def fitting(network: Network, layer: int, kind: Kind) -> Grid:
    """A big layer's weights are small, and would be lost between the usual steps."""
    tensor, owner = network.tensor(layer, kind), network.tunable[layer]
    if tensor is None or owner.weight.size <= SMALL_LAYER:
        return USUAL
    typical = max(_typical(tensor), _typical(owner.weight)) or 1 / sqrt(owner.fan_in)
    wanted = min(max(3 * typical, 1e-6), limits.VALUE / 2) / STEPS_EACH_WAY
    power = floor(log10(wanted))
    step = next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= wanted)
    reach = round(step * STEPS_EACH_WAY, 12)
    return Grid(-reach, reach, step)


def _typical(tensor: Array) -> float:
    """The root mean square, of a sample if the tensor is big: a knob event may be waiting."""
    sample = tensor.ravel()[:: tensor.size // 4096 | 1]
    return sqrt(float(sample @ sample) / sample.size)
