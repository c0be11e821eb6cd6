"""A layer that holds layers, and so has all their weights and biases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from knobnet_service.network.architecture import follow
from knobnet_service.network.arrays import Array, Shape
from knobnet_service.network.backprop import backward, parameter_slopes
from knobnet_service.network.forward import forward, trace
from knobnet_service.network.layer import Fixed, Layer, Slopes, Tunable


@dataclass(eq=False)
class Holder(Fixed):
    """Runs `layers` in a row. A subclass gives a `kind`, and may join the layers in another way.

    A loss sees only the holder's own activation, so a final softmax or sigmoid belongs there and not inside.
    """

    layers: Sequence[Layer]

    @property
    def tunable(self) -> list[Tunable]:
        return [leaf for layer in self.layers for leaf in layer.tunable]

    def twin(self) -> Self:
        return replace(self, layers=[layer.twin() for layer in self.layers])

    def output_shape(self, shape: Shape) -> Shape:
        return follow(shape, self.layers)[0][-1]

    def workspace(self, shape: Shape) -> int:
        return follow(shape, self.layers)[1]

    def cost(self, shape: Shape) -> int:
        shapes = follow(shape, self.layers)[0]
        return sum(layer.cost(before) for layer, before in zip(self.layers, shapes, strict=False))

    def sums(self, x: Array) -> Array:
        return forward(self.layers, x)

    def backward(self, x: Array, delta: Array) -> Array:
        *_, (first, delta) = backward(trace(self.layers, x), delta)
        return first.layer.backward(x, delta)

    def slopes(self, x: Array, delta: Array) -> list[Slopes]:
        return list(parameter_slopes(trace(self.layers, x), delta))[::-1]
