"""What all layers have in common: inputs become sums, and sums become activations.

To add a layer, write a subclass of `Fixed` or `Tunable` that has a `kind`.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod, sqrt
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from knobnet_service.network.activations import ACTIVATIONS, Function
from knobnet_service.network.arrays import LARGEST_WEIGHT, Array, Shape, bounded, numbers, require, shape_text
from knobnet_service.network.foreign import LEAK, Foreign

MAX_SLOPE = 10
HANDLING = 10  # the cost of copying or comparing a number; a multiplication within a matrix product costs 1

KINDS: dict[str, type["Layer"]] = {}  # every subclass that has a kind
Slopes = tuple[Array, Array]  # the loss's slope in each weight, and in each bias


@lru_cache(maxsize=256)  # each knob event asks for every layer's
def _function(activation: str, leak: float) -> Function:
    return ACTIVATIONS[activation](leak)


class Sizes(NamedTuple):
    """What an entry of a challenge file's `front` asks for, and how many tokens the data has."""

    units: int
    size: int
    stride: int | None
    padding: int
    tokens: int


@dataclass(eq=False)
class Layer(ABC):
    """Arrays have the cases along their first axis. A shape describes one case, and so leaves that axis out."""

    kind: ClassVar[str]
    meaning: ClassVar[str] = ""  # for a worked example
    in_front: ClassVar[bool] = False  # a challenge file may put it before the dense layers
    takes_images: ClassVar[bool] = False
    hands_on: ClassVar[bool] = False  # its sums are some or all of its inputs, in the same order
    unit_axis: ClassVar[int | None] = None  # where its sums count units that each have their own weights and bias
    linear_in_parameters: ClassVar[bool] = False  # its sums are a straight line in any one parameter
    numpy: ClassVar[str] = ""  # for an exported script; script.py lists the placeholders

    slope: float = field(default=LEAK, kw_only=True)
    activation = "linear"  # a field of each subclass, so that it can come last among its arguments

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __post_init__(self) -> None:
        known = ", ".join(ACTIVATIONS)
        require(self.activation in ACTIVATIONS, f"there is no activation {self.activation!r}; there are: {known}")
        self.slope = float(self.slope)
        require(abs(self.slope) <= MAX_SLOPE, f"a leaky ReLU's slope must be within ±{MAX_SLOPE}")

    @classmethod
    def sized(cls, shape: Shape, sizes: Sizes) -> dict[str, Any]:
        """The settings and tensor shapes of such a layer in a challenge's `front`, for inputs of that shape."""
        return {}

    @property
    def paths(self) -> tuple[Sequence["Layer"], ...]:
        """The rows of layers that it holds. Each row gets its input, and its sums are the total of their results."""
        return ()

    @property
    def tunable(self) -> list["Tunable"]:
        """The layers with parameters that this one is, or holds."""
        return [leaf for path in self.paths for layer in path for leaf in layer.tunable]

    @property
    def unit_owner(self) -> "Tunable | None":
        """The layer whose weights and bias move each of this one's units by itself, if there is one."""
        return None

    @property
    def onnx(self) -> Foreign | None:
        """The one operator that makes its sums from its input, weights and biases, if there is one."""
        return None

    def twin(self) -> Self:
        """A copy that shares the parameters, until it is given others."""
        return copy.copy(self)

    def output_shape(self, shape: Shape) -> Shape:
        """What this layer makes of an input of that shape. KnobnetError if it does not fit."""
        return shape

    def workspace(self, shape: Shape) -> int:
        """The most numbers that one case needs at a time."""
        return prod(self.output_shape(shape))

    def cost(self, shape: Shape) -> int:
        """Roughly the time that one case takes, counted in multiplications."""
        return 0 if self.hands_on else HANDLING * self.workspace(shape)

    @abstractmethod
    def sums(self, x: Array) -> Array:
        """The layer's result before its activation."""

    @abstractmethod
    def backward(self, x: Array, delta: Array) -> Array:
        """The loss's slope in each input, given `delta`, its slope in each sum."""

    @property
    def function(self) -> Function:
        return _function(self.activation, self.slope)

    def activate(self, sums: Array) -> Array:
        return self.function.forward(bounded(sums))

    def delta(self, sums: Array, activations: Array, error: Array) -> Array:
        """The loss's slope in each sum, given `error`, its slope in each activation."""
        return self.function.backward(sums, activations, bounded(error))


@dataclass(eq=False)
class Fixed(Layer):
    """A layer with no parameters of its own."""

    activation: str = field(default="linear", kw_only=True)


@dataclass(eq=False)
class Tunable(Layer):
    """A layer with parameters: one tensor of weights, and at most one of biases."""

    axes: ClassVar[tuple[str, ...]]  # what each index of a weight counts
    linear_in_parameters = True

    weight: Array
    bias: Array | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.weight = np.array(numbers(self.weight, "weights", LARGEST_WEIGHT), np.float64, order="C")
        require(
            self.weight.ndim == len(self.axes) and self.weight.size,
            f"{self.kind} weights go by {' × '.join(self.axes)}, but these are {shape_text(self.weight.shape)}",
        )
        if self.bias is not None:
            self.bias = np.array(numbers(self.bias, "biases", LARGEST_WEIGHT), np.float64, order="C")

    def require_bias(self, shape: Shape) -> None:
        if self.bias is not None:
            require(
                self.bias.shape == shape, f"it needs {shape_text(shape)} biases, but has {shape_text(self.bias.shape)}"
            )

    @property
    def fan_in(self) -> int:
        """How many inputs meet in one sum."""
        return int(self.weight.shape[-1])

    @property
    def tunable(self) -> list["Tunable"]:
        return [self]

    @property
    def unit_owner(self) -> "Tunable | None":
        return None if self.unit_axis is None else self

    def cost(self, shape: Shape) -> int:
        return prod(self.output_shape(shape)) * (self.fan_in + (self.bias is not None))

    def randomize(self, rng: np.random.Generator) -> None:
        """Weights shrink with the number of inputs, so that sums keep their size from layer to layer."""
        reach = sqrt(3 * self.function.gain / self.fan_in)
        self.weight[...] = rng.uniform(-reach, reach, self.weight.shape)
        if self.bias is not None:
            self.bias[...] = rng.uniform(0, reach / 10, self.bias.shape)  # above 0, so that no ReLU starts dead

    def unit_peaks(self, values: Array) -> Array:
        """The largest of each unit's values, which are laid out as the sums are. Empty without a `unit_axis`."""
        if self.unit_axis is None:
            return np.empty(0)
        peaks: Array = np.moveaxis(values, self.unit_axis, 0).reshape(len(self.weight), -1).max(axis=1)
        return peaks

    @abstractmethod
    def gradients(self, x: Array, delta: Array) -> Slopes:
        """Summed over the cases."""
