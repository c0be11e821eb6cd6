"""Where a picture's pixels are in a row of inputs, and making a picture smaller."""

from math import prod
from typing import NamedTuple, Self

import numpy as np

from knobnet_service.network.arrays import Array
from knobnet_service.network.fixed import Transpose
from knobnet_service.network.network import Network


class PictureShape(NamedTuple):
    channels: int
    height: int
    width: int
    channels_last: bool = False

    @classmethod
    def of(cls, network: Network) -> Self | None:
        """If the network's input has a picture's three axes, and is grey or in colour."""
        shape = network.input_shape
        if len(shape) != 3:
            return None
        last = has_channels_last(network)
        found = cls(shape[2], shape[0], shape[1], True) if last else cls(shape[0], shape[1], shape[2])
        return found if found.channels in (1, 3) and min(found.height, found.width) > 1 else None

    @property
    def size(self) -> int:
        return prod(self[:3])

    def planes(self, row: Array) -> Array:
        """[channel, row, column]"""
        if self.channels_last:
            return row.reshape(self.height, self.width, self.channels).transpose(2, 0, 1)
        return row.reshape(self[:3])


def has_channels_last(network: Network) -> bool:
    shape, transposed = network.input_shape, any(isinstance(layer, Transpose) for layer in network.layers[:2])
    return shape[-1] in (1, 3) and (transposed or shape[0] not in (1, 3))


def shrunk(planes: Array, side: int) -> Array:
    """With at most `side` rows and columns, each pixel the mean of those that it stands for."""
    longest = max(planes.shape[-2:])
    for axis in (-2, -1) if longest > side else ():
        length = planes.shape[axis]
        count = max(1, length * side // longest)
        starts = np.arange(count) * length // count
        sizes = np.diff(starts, append=length)
        planes = np.add.reduceat(planes, starts, axis) / (sizes if axis == -1 else sizes[:, None])
    return planes
