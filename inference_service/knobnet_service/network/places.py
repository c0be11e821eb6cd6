"""A parameter's place in the flat order of a network's weights, which is how moves are stored and stepped through."""

import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knobnet_service.network.arrays import Array
from knobnet_shared.messages import Kind, Param


@lru_cache(maxsize=4096)  # each knob event asks for its board's cursor several times
def _param(layer: int, kind: Kind, shape: tuple[int, ...], number: int) -> Param:
    return Param(layer, kind, tuple(map(int, np.unravel_index(number, shape))))


@dataclass(frozen=True)
class Block:
    """One tensor's stretch of the flat order."""

    layer: int
    kind: Kind
    shape: tuple[int, ...]
    offset: int
    size: int

    def param(self, number: int) -> Param:
        """The tensor's parameter `number`, row-major and wrapping."""
        return _param(self.layer, self.kind, self.shape, number % self.size)

    def number(self, param: Param) -> int:
        number = 0
        for position, length in zip(param.index, self.shape, strict=True):
            number = number * length + position
        return number


class Places:
    """Takes it on trust that a parameter exists. `Network.position` and `param_at` check."""

    def __init__(self, tensors: Iterable[tuple[int, Kind, Array]]) -> None:
        self.blocks: dict[tuple[int, Kind], Block] = {}
        self.layers = self.size = 0
        for layer, kind, tensor in tensors:
            self.blocks[layer, kind] = Block(layer, kind, tensor.shape, self.size, tensor.size)
            self.layers, self.size = layer + 1, self.size + tensor.size
        self._ordered = list(self.blocks.values())

    def place(self, param: Param) -> int:
        block = self.blocks[param.layer, param.kind]
        return block.offset + block.number(param)

    def param(self, place: int) -> Param:
        place %= self.size
        block = self._ordered[bisect.bisect(self._ordered, place, key=lambda block: block.offset) - 1]
        return block.param(place - block.offset)

    def has(self, param: Param) -> bool:
        block = self.blocks.get((param.layer, param.kind))
        return (
            block is not None
            and len(param.index) == len(block.shape)
            and all(position < length for position, length in zip(param.index, block.shape, strict=True))
        )

    def neurons(self, layer: int) -> int:
        return self.blocks[layer, "weight"].shape[0]
