"""The fully connected layer: every unit takes a weighted sum of every input."""

from dataclasses import dataclass

from knobnet_service.network.arrays import Array, Shape, require
from knobnet_service.network.layer import Slopes, Tunable


def affine(x: Array, weight: Array, bias: Array | None) -> Array:
    """z = Wx + b, along the last axis."""
    sums = x @ weight.T
    if bias is not None:
        sums += bias
    return sums


def affine_gradients(x: Array, delta: Array) -> Slopes:
    """A weight's slope is its input times its unit's delta. A bias is a weight whose input is always 1."""
    x, delta = x.reshape(-1, x.shape[-1]), delta.reshape(-1, delta.shape[-1])
    return delta.T @ x, delta.sum(axis=0)


@dataclass(eq=False)
class Dense(Tunable):
    """Acts on the last axis, so in a sequence it treats every position alike."""

    kind = "dense"
    axes = ("unit", "input")
    unit_axis = -1
    numpy = "a @ {weight}.T{plus_bias}"

    activation: str = "linear"

    def output_shape(self, shape: Shape) -> Shape:
        units, inputs = self.weight.shape
        require(shape[-1] == inputs, f"it takes {inputs} inputs, but gets {shape[-1]}")
        self.require_bias((units,))
        return (*shape[:-1], units)

    def sums(self, x: Array) -> Array:
        return affine(x, self.weight, self.bias)

    def backward(self, x: Array, delta: Array) -> Array:
        return delta @ self.weight

    def gradients(self, x: Array, delta: Array) -> Slopes:
        return affine_gradients(x, delta)
