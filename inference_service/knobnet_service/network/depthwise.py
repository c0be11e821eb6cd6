"""Depthwise convolution, which makes MobileNet small: each filter slides over one channel only."""

from dataclasses import dataclass
from math import prod
from operator import index

import numpy as np

from knobnet_service.network.arrays import Array, require
from knobnet_service.network.foreign import Foreign
from knobnet_service.network.images import Convolution
from knobnet_service.network.layer import Slopes


@dataclass(eq=False)
class DepthwiseConv2D(Convolution):
    """The first `per_channel` filters see channel 0, the next channel 1, and so on. A weight's channel is 0."""

    kind = "depthwise-conv2d"
    meaning = "Each filter slides over one channel only."
    numpy = "convolve_depthwise(a, {weight}, {bias}, stride={layer.stride}, padding={layer.padding})"

    per_channel: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.per_channel = index(self.per_channel)
        filters, channels = self.weight.shape[:2]
        require(channels == 1, f"a depthwise filter sees 1 channel, not {channels}")
        shared_out = self.per_channel > 0 and filters % self.per_channel == 0
        require(shared_out, f"{filters} filters are not {self.per_channel} for each channel")

    @property
    def channels(self) -> int:
        return len(self.weight) // self.per_channel

    def sums(self, x: Array) -> Array:
        patches = self.window.patches(x)
        maps = self._filters() @ _stops_in_a_row(patches)  # a small dense layer for each channel
        return self._with_bias(maps.reshape(len(self.weight), *patches.shape[2:]))

    def backward(self, x: Array, delta: Array) -> Array:
        patches = self._filters().mT @ self._by_channel(delta)
        return self.window.scatter(patches.reshape(*patches.shape[:2], *delta.shape[2:], len(x)), x.shape[1:])

    def gradients(self, x: Array, delta: Array) -> Slopes:
        weight = self._by_channel(delta) @ _stops_in_a_row(self.window.patches(x)).mT
        return weight.reshape(self.weight.shape), delta.sum(axis=(0, 2, 3))

    def _filters(self) -> Array:
        """[channel, its filter, place in the window]"""
        return self.weight.reshape(self.channels, self.per_channel, -1)

    def _by_channel(self, delta: Array) -> Array:
        """[channel, its filter, every stop of every case]"""
        return np.moveaxis(delta, 0, -1).reshape(self.channels, self.per_channel, prod(delta.shape[2:]) * len(delta))

    @property
    def onnx(self) -> Foreign:
        return Foreign("Conv", self.window.onnx | {"group": self.channels})


def _stops_in_a_row(patches: Array) -> Array:
    """[channel, place in the window, every stop of every case]"""
    return patches.reshape(*patches.shape[:2], prod(patches.shape[2:]))
