"""PReLU: a leaky ReLU whose leaks are parameters. That makes it a layer, where other activations are only functions."""

from dataclasses import dataclass
from math import prod
from operator import index

import numpy as np

from knobnet_service.network.architecture import MAX_AXES
from knobnet_service.network.arrays import NOISE, Array, Shape, require, shape_text
from knobnet_service.network.layer import HANDLING, Slopes, Tunable

START_LEAK = 0.25


@dataclass(eq=False)
class PReLU(Tunable):
    """`weight` holds a leak for each unit along `axis`, or one leak for all."""

    kind = "prelu"
    axes = ("unit",)
    meaning = "A PReLU lets a positive number through, and multiplies a negative one by a leak that can be tuned."
    numpy = "np.where(a > 0, a, a * {weight}.reshape{layer.spread})"

    axis: int = -1  # counted from the end: -1 for a row of units, -3 for an image's channels
    activation: str = "linear"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.axis = index(self.axis)
        require(-MAX_AXES <= self.axis < 0, "a PReLU's axis counts from the end, as -1 for the last")
        require(self.bias is None, "a PReLU has no biases")
        self.spread = (-1, *[1] * (-self.axis - 1))  # the shape in which the leaks line up with that axis

    def sums(self, x: Array) -> Array:
        return np.where(x > 0, x, x * self.weight.reshape(self.spread))

    def backward(self, x: Array, delta: Array) -> Array:
        return np.where(x > NOISE, delta, delta * self.weight.reshape(self.spread))

    def gradients(self, x: Array, delta: Array) -> Slopes:
        """A leak is a weight whose input is the negative part of x."""
        by_unit = np.moveaxis(delta * np.minimum(x, 0), self.axis, 0)
        return by_unit.reshape(len(self.weight), -1).sum(axis=1), np.empty(0)

    def output_shape(self, shape: Shape) -> Shape:
        fits = -self.axis <= len(shape) and len(self.weight) in (1, shape[self.axis])
        require(fits, f"its {len(self.weight)} leaks do not fit axis {self.axis} of {shape_text(shape)}")
        return shape

    def randomize(self, rng: np.random.Generator) -> None:
        self.weight[...] = START_LEAK

    @property
    def fan_in(self) -> int:
        return 1

    def cost(self, shape: Shape) -> int:
        return HANDLING * prod(shape)
