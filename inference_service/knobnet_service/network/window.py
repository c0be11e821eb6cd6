"""A window that slides over images: the geometry that convolution and pooling share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from operator import index

import numpy as np

from knobnet_service.network.arrays import Array, Shape, require, shape_text

Sides = int | Sequence[int]


def per_side(value: Sides, count: int, what: str, least: int) -> Shape:
    """One number for every side, or one for each."""
    sides = tuple(map(index, value)) if isinstance(value, Sequence) else (index(value),) * count
    require(len(sides) == count and min(sides) >= least, f"{what} must be {count} whole numbers, {least} or more")
    return sides


@dataclass(frozen=True)
class Window:
    """Patches are laid out [channel, place in the window, row, column, case].

    The cases come last because there are many of them, and numpy is quick along a long last axis.
    """

    size: Shape  # height, width
    stride: Shape  # down, across
    padding: Shape  # top, left, bottom, right

    @property
    def onnx(self) -> dict[str, object]:
        return {"kernel_shape": self.size, "strides": self.stride, "pads": self.padding}

    def padded(self, shape: Shape) -> Shape:
        top, left, bottom, right = self.padding
        return shape[0], top + shape[1] + bottom, left + shape[2] + right

    def stops(self, shape: Shape) -> Shape:
        """At how many rows and columns the window stops, on an image of that shape."""
        require(len(shape) == 3, f"it takes channels × height × width, but gets {shape_text(shape)}")
        room = self.padded(shape)[1:]
        stops = tuple((room[axis] - self.size[axis]) // self.stride[axis] + 1 for axis in (0, 1))
        require(min(stops) > 0, f"its {shape_text(self.size)} window is larger than the {shape_text(room)} image")
        return stops

    def workspace(self, shape: Shape) -> int:
        return max(shape[0] * prod(self.size) * prod(self.stops(shape)), prod(self.padded(shape)))

    def patches(self, images: Array, fill: float = 0) -> Array:
        """What the window sees at each stop."""
        shape = images.shape[1:]
        canvas = np.moveaxis(images, 0, -1)
        if any(self.padding):
            canvas = np.full((*self.padded(shape), len(images)), fill, images.dtype)
            self._inside(canvas, shape)[...] = np.moveaxis(images, 0, -1)
        patches = np.empty((shape[0], prod(self.size), *self.stops(shape), len(images)), images.dtype)
        for place, pixels in enumerate(self._places(canvas, shape)):
            patches[:, place] = pixels
        return patches

    def scatter(self, patches: Array, shape: Shape) -> Array:
        """The way back: each pixel collects from every patch that it was part of."""
        canvas = np.zeros((*self.padded(shape), patches.shape[-1]), patches.dtype)
        for place, pixels in enumerate(self._places(canvas, shape)):
            pixels += patches[:, place]
        return np.moveaxis(self._inside(canvas, shape), -1, 0)

    def _inside(self, canvas: Array, shape: Shape) -> Array:
        top, left = self.padding[:2]
        return canvas[:, top : top + shape[1], left : left + shape[2]]

    def _places(self, canvas: Array, shape: Shape) -> Iterator[Array]:
        """For each place in the window, the pixels that pass under it."""
        (rows, columns), (down, across) = self.stops(shape), self.stride
        for row, column in np.ndindex(self.size):
            yield canvas[:, row::down, column::across][:, :rows, :columns]
