"""Layers for images, which are channels × height × width: convolution and pooling."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from knobnet_service.network.arrays import Array, Shape, require
from knobnet_service.network.foreign import Foreign
from knobnet_service.network.layer import HANDLING, Fixed, Sizes, Slopes, Tunable
from knobnet_service.network.window import Sides, Window, per_side


@dataclass(eq=False)
class Convolution(Tunable):
    """Filters that slide over an image. Each makes one channel of the result: its feature map."""

    axes = ("filter", "channel", "row", "column")
    takes_images = True
    unit_axis = 1

    stride: Sides = 1  # down, across
    padding: Sides = 0  # top, left, bottom, right
    activation: str = "linear"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stride = per_side(self.stride, 2, "stride", 1)
        self.padding = per_side(self.padding, 4, "padding", 0)
        self.window = Window(self.weight.shape[2:], self.stride, self.padding)

    @property
    def channels(self) -> int:
        """Of the images that it takes."""
        return int(self.weight.shape[1])

    @property
    def fan_in(self) -> int:
        return prod(self.weight.shape[1:])

    def output_shape(self, shape: Shape) -> Shape:
        stops = self.window.stops(shape)
        require(shape[0] == self.channels, f"it takes {self.channels} channels, but gets {shape[0]}")
        self.require_bias(self.weight.shape[:1])
        return (len(self.weight), *stops)

    def workspace(self, shape: Shape) -> int:
        return max(super().workspace(shape), self.window.workspace(shape))

    def cost(self, shape: Shape) -> int:
        return super().cost(shape) + HANDLING * self.workspace(shape)

    def _with_bias(self, maps: Array) -> Array:
        """The sums, from [filter, row, column, case]."""
        if self.bias is not None:
            maps += self.bias[:, None, None, None]
        return np.moveaxis(maps, -1, 0)


@dataclass(eq=False)
class Conv2D(Convolution):
    """One small dense layer, applied to every patch of the image. Each of its units is a filter."""

    kind = "conv2d"
    in_front = True
    numpy = "convolve(a, {weight}, {bias}, stride={layer.stride}, padding={layer.padding})"

    @classmethod
    def sized(cls, shape: Shape, sizes: Sizes) -> dict[str, Any]:
        weight = [sizes.units, shape[0], sizes.size, sizes.size]
        return {"weight": weight, "bias": [sizes.units], "stride": sizes.stride or 1, "padding": sizes.padding}

    @property
    def onnx(self) -> Foreign:
        return Foreign("Conv", self.window.onnx)

    def sums(self, x: Array) -> Array:
        return self._with_bias(np.tensordot(self._filters(), self.window.patches(x), axes=2))

    def backward(self, x: Array, delta: Array) -> Array:
        patches = np.tensordot(self._filters(), np.moveaxis(delta, 0, -1), axes=(0, 0))
        return self.window.scatter(patches, x.shape[1:])

    def gradients(self, x: Array, delta: Array) -> Slopes:
        """A filter is used at every stop, so its slope is the sum over all of them."""
        weight = np.tensordot(np.moveaxis(delta, 0, -1), self.window.patches(x), axes=((1, 2, 3), (2, 3, 4)))
        return weight.reshape(self.weight.shape), delta.sum(axis=(0, 2, 3))

    def _filters(self) -> Array:
        """[filter, channel, place in the window]"""
        return self.weight.reshape(*self.weight.shape[:2], -1)


@dataclass(eq=False)
class Pool2D(Fixed):
    """Sums up each patch of each channel in one number. Without a stride, the patches lie side by side."""

    in_front = takes_images = True

    size: Sides = 2
    stride: Sides | None = None
    padding: Sides = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.size = per_side(self.size, 2, "size", 1)
        self.stride = per_side(self.size if self.stride is None else self.stride, 2, "stride", 1)
        self.padding = per_side(self.padding, 4, "padding", 0)
        require(
            all(pad < size for pad, size in zip(self.padding, self.size * 2, strict=True)),
            "a pool's padding must be smaller than its window",
        )
        self.window = Window(self.size, self.stride, self.padding)

    @classmethod
    def sized(cls, shape: Shape, sizes: Sizes) -> dict[str, Any]:
        return {"size": sizes.size, "stride": sizes.stride, "padding": sizes.padding}

    def output_shape(self, shape: Shape) -> Shape:
        return (shape[0], *self.window.stops(shape))

    def workspace(self, shape: Shape) -> int:
        return self.window.workspace(shape)


@dataclass(eq=False)
class MaxPool2D(Pool2D):
    kind = "max-pool2d"
    numpy = "max_pool(a, size={layer.size}, stride={layer.stride}, padding={layer.padding})"

    @property
    def onnx(self) -> Foreign:
        return Foreign("MaxPool", self.window.onnx)

    def sums(self, x: Array) -> Array:
        largest: Array = self.window.patches(x, -np.inf).max(axis=1)
        return np.moveaxis(largest, -1, 0)

    def backward(self, x: Array, delta: Array) -> Array:
        """Only the winner of a patch is to blame; in a tie, the first."""
        patches = self.window.patches(x, -np.inf)
        blame = np.zeros_like(patches)
        np.put_along_axis(blame, patches.argmax(axis=1, keepdims=True), np.moveaxis(delta, 0, -1)[:, None], axis=1)
        return self.window.scatter(blame, x.shape[1:])


@dataclass(eq=False)
class AvgPool2D(Pool2D):
    kind = "avg-pool2d"
    numpy = "average_pool(a, {layer.size}, {layer.stride}, {layer.padding}, count_padding={layer.count_include_pad})"

    count_include_pad: bool = False  # whether the padding's zeros count towards an average

    def __post_init__(self) -> None:
        super().__post_init__()
        self.count_include_pad = bool(self.count_include_pad)

    @property
    def onnx(self) -> Foreign:
        return Foreign("AveragePool", self.window.onnx | {"count_include_pad": int(self.count_include_pad)})

    def sums(self, x: Array) -> Array:
        means: Array = self.window.patches(x).sum(axis=1) / self._counts(x)
        return np.moveaxis(means, -1, 0)

    def backward(self, x: Array, delta: Array) -> Array:
        share = np.moveaxis(delta, 0, -1) / self._counts(x)
        return self.window.scatter(share[:, None].repeat(prod(self.window.size), axis=1), x.shape[1:])

    def _counts(self, x: Array) -> Array:
        ones = np.ones((1, 1, *x.shape[2:]), x.dtype)
        counts: Array = self.window.patches(ones, fill=1 if self.count_include_pad else 0).sum(axis=1)
        return counts
