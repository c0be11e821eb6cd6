"""The skip connection, a layer that holds layers: x + layers(x).

The layers need only learn what to change about x, and blame has a short way back past them. That is what lets a
network be a hundred layers deep.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

from knobnet_service.network.architecture import cost_of, follow
from knobnet_service.network.arrays import Array, Shape, require, shape_text
from knobnet_service.network.backprop import input_error
from knobnet_service.network.forward import forward, trace
from knobnet_service.network.layer import HANDLING, Fixed, Layer, Tunable


@dataclass(eq=False)
class Skip(Fixed):
    """Where `layers` change the shape, the `shortcut` needs a layer that does the same: a projection."""

    kind = "skip"
    meaning = "A skip connection adds up what comes along its two paths: through its layers, and around them."
    numpy = "{paths}"

    layers: Sequence[Layer]
    shortcut: Sequence[Layer] = ()

    def sums(self, x: Array) -> Array:
        return forward(self.layers, x) + forward(self.shortcut, x)

    def backward(self, x: Array, delta: Array) -> Array:
        """A sum hands its blame to both of its terms, and x collects what comes back along each path."""
        return input_error(trace(self.layers, x), delta) + input_error(trace(self.shortcut, x), delta)

    @property
    def paths(self) -> tuple[Sequence[Layer], ...]:
        return self.layers, self.shortcut

    @property
    def unit_owner(self) -> Tunable | None:
        return self.layers[-1].unit_owner if self.layers and self.layers[-1].activation == "linear" else None

    def twin(self) -> Self:
        layers, shortcut = ([layer.twin() for layer in path] for path in self.paths)
        return replace(self, layers=layers, shortcut=shortcut)

    def output_shape(self, shape: Shape) -> Shape:
        through, around = (follow(shape, path)[0][-1] for path in self.paths)
        require(through == around, f"its layers give {shape_text(through)}, but its shortcut {shape_text(around)}")
        return through

    def workspace(self, shape: Shape) -> int:
        return max(follow(shape, path)[1] for path in self.paths)

    def cost(self, shape: Shape) -> int:
        return sum(cost_of(shape, path) for path in self.paths) + HANDLING * prod(self.output_shape(shape))
