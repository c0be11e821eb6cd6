"""A language room's whole network: a gain for each attention head, block by block."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from knobnet_service.network import Array, Network, Tunable
from knobnet_service.network.layer import Slopes
from knobnet_service.tasks.language.model_file import BLOCKS, HEADS
from knobnet_service.tasks.language.reader import Gains


@dataclass(eq=False)
class HeadGains(Tunable):
    """Multiplies each of its inputs by a gain of its own. The rest of the model is in gpt.py, and never changes."""

    kind = "head_gains"
    axes: ClassVar[tuple[str, ...]] = ("head",)

    def sums(self, x: Array) -> Array:
        return x * self.weight

    def backward(self, x: Array, delta: Array) -> Array:
        return delta * self.weight

    def gradients(self, x: Array, delta: Array) -> Slopes:
        return (x * delta).sum(axis=0), np.empty(0)


def untouched() -> Network:
    return Network((HEADS,), [HeadGains(np.ones(HEADS)) for _ in range(BLOCKS)])


def gains_of(network: Network) -> Gains:
    return tuple(tuple(layer.weight.tolist()) for layer in network.tunable)
