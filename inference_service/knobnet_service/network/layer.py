"""What all layers have in common: inputs become sums, and sums become activations."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from math import prod
from typing import ClassVar

import numpy as np

from knobnet_service.network.activations import ACTIVATIONS, Function
from knobnet_service.network.arrays import LARGEST_WEIGHT, Array, Shape, bounded, numbers, require, spell
from knobnet_service.network.foreign import LEAK

MAX_SLOPE = 10


@dataclass(eq=False)
class Layer(ABC):
    """Arrays have the cases along their first axis. A shape describes one case, and so leaves that axis out."""

    kind: ClassVar[str]

    slope: float = field(default=LEAK, kw_only=True)
    activation = "linear"  # a field of each subclass, so that it can come last among its arguments

    def __post_init__(self) -> None:
        known = ", ".join(ACTIVATIONS)
        require(self.activation in ACTIVATIONS, f"there is no activation {self.activation!r}; there are: {known}")
        self.slope = float(self.slope)
        require(abs(self.slope) <= MAX_SLOPE, f"a leaky ReLU's slope must be within ±{MAX_SLOPE}")

    def output_shape(self, shape: Shape) -> Shape:
        """What this layer makes of an input of that shape. KnobnetError if it does not fit."""
        return shape

    def workspace(self, shape: Shape) -> int:
        """The most numbers that one case needs at a time."""
        return prod(self.output_shape(shape))

    @abstractmethod
    def sums(self, x: Array) -> Array:
        """The layer's result before its activation."""

    @abstractmethod
    def backward(self, x: Array, delta: Array) -> Array:
        """The loss's slope in each input, given `delta`, its slope in each sum."""

    @property
    def function(self) -> Function:
        return ACTIVATIONS[self.activation](self.slope)

    def activate(self, sums: Array) -> Array:
        return self.function.forward(bounded(sums))

    def delta(self, sums: Array, activations: Array, error: Array) -> Array:
        """The loss's slope in each sum, given `error`, its slope in each activation."""
        return self.function.backward(sums, activations, bounded(error))


@dataclass(eq=False)
class Fixed(Layer):
    """A layer with nothing to tune."""

    activation: str = field(default="linear", kw_only=True)


@dataclass(eq=False)
class Tunable(Layer):
    """A layer with parameters: one tensor of weights, and at most one of biases."""

    axes: ClassVar[tuple[str, ...]]  # what each index of a weight counts

    weight: Array
    bias: Array | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.weight = np.array(numbers(self.weight, "weights", LARGEST_WEIGHT), np.float64, order="C")
        require(
            self.weight.ndim == len(self.axes) and self.weight.size,
            f"{self.kind} weights go by {' × '.join(self.axes)}, but these are {spell(self.weight.shape)}",
        )
        if self.bias is not None:
            self.bias = np.array(numbers(self.bias, "biases", LARGEST_WEIGHT), np.float64, order="C")

    def require_bias(self, shape: Shape) -> None:
        if self.bias is not None:
            require(self.bias.shape == shape, f"it needs {spell(shape)} biases, but has {spell(self.bias.shape)}")

    @property
    def fan_in(self) -> int:
        """How many inputs meet in one sum."""
        return int(self.weight.shape[-1])

    @abstractmethod
    def gradients(self, x: Array, delta: Array) -> tuple[Array, Array]:
        """The loss's slope in each weight and in each bias, summed over the cases."""
