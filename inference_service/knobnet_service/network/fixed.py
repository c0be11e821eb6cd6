"""Layers with nothing to tune: they rearrange, scale or extend what passes through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from operator import index
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network.arrays import Array, Shape, numbers, require, shape_text
from knobnet_service.network.foreign import Foreign
from knobnet_service.network.layer import Fixed


@dataclass(eq=False)
class Activation(Fixed):
    """An activation by itself."""

    kind = "activation"
    hands_on, numpy = True, "a"

    activation: str = "linear"

    def sums(self, x: Array) -> Array:
        return x

    def backward(self, x: Array, delta: Array) -> Array:
        return delta


@dataclass(eq=False)
class Rearranging(Fixed):
    """Gives the same numbers another shape."""

    hands_on, numpy = True, "a.reshape(-1, {shape})"

    def sums(self, x: Array) -> Array:
        return x.reshape(len(x), *self.output_shape(x.shape[1:]))

    def backward(self, x: Array, delta: Array) -> Array:
        return delta.reshape(x.shape)


@dataclass(eq=False)
class Flatten(Rearranging):
    kind = "flatten"

    def output_shape(self, shape: Shape) -> Shape:
        return (prod(shape),)


@dataclass(eq=False)
class Reshape(Rearranging):
    kind = "reshape"

    shape: Sequence[int]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.shape = tuple(map(index, self.shape))

    def output_shape(self, shape: Shape) -> Shape:
        fits = min(self.shape, default=0) > 0 and prod(self.shape) == prod(shape)
        require(fits, f"{shape_text(shape)} numbers do not make {shape_text(tuple(self.shape))}")
        return tuple(self.shape)


@dataclass(eq=False)
class Transpose(Rearranging):
    """Reorders one case's axes: (2, 0, 1) turns height × width × channels into channels × height × width."""

    kind = "transpose"
    hands_on, numpy = False, "a.transpose{layer.order}"

    axes: Sequence[int]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.axes = tuple(map(index, self.axes))
        self.order = (0, *(axis + 1 for axis in self.axes))  # with the axis of the cases

    @property
    def onnx(self) -> Foreign:
        return Foreign("Transpose", {"perm": self.order})

    def output_shape(self, shape: Shape) -> Shape:
        require(
            sorted(self.axes) == list(range(len(shape))), f"{self.axes} is no order of the axes of {shape_text(shape)}"
        )
        return tuple(shape[axis] for axis in self.axes)

    def sums(self, x: Array) -> Array:
        return x.transpose(self.order)

    def backward(self, x: Array, delta: Array) -> Array:
        return delta.transpose(*np.argsort(self.order))


@dataclass(eq=False)
class Scale(Fixed):
    """x · scale + shift, so that the scaling of inputs or outputs travels with the network."""

    kind = "scale"
    meaning = "Each number is scaled and shifted by fixed amounts."
    numpy = "a * {scale} + {shift}"

    scale: ArrayLike = 1.0
    shift: ArrayLike = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.scale = np.array(numbers(self.scale, "scales"), np.float64)
        self.shift = np.array(numbers(self.shift, "shifts"), np.float64)

    def output_shape(self, shape: Shape) -> Shape:
        for own in (np.shape(self.scale), np.shape(self.shift)):
            fits = len(own) <= len(shape) and all(a in (1, b) for a, b in zip(own[::-1], shape[::-1], strict=False))
            require(fits, f"its {shape_text(own)} numbers do not fit an input of {shape_text(shape)}")
        return shape

    def sums(self, x: Array) -> Array:
        return x * np.asarray(self.scale, x.dtype) + np.asarray(self.shift, x.dtype)

    def backward(self, x: Array, delta: Array) -> Array:
        return delta * np.asarray(self.scale, x.dtype)


class Feature(NamedTuple):
    value: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], tuple[Array | float, Array | float]]  # in x and in y
    numpy: str
    onnx: tuple[str, ...]  # an operator, if one is needed, and then its inputs


FEATURES = {
    "x": Feature(lambda x, y: x, lambda x, y: (1, 0), "x", ("", "x")),
    "y": Feature(lambda x, y: y, lambda x, y: (0, 1), "y", ("", "y")),
    "x^2": Feature(lambda x, y: x * x, lambda x, y: (2 * x, 0), "x * x", ("Mul", "x", "x")),
    "y^2": Feature(lambda x, y: y * y, lambda x, y: (0, 2 * y), "y * y", ("Mul", "y", "y")),
    "xy": Feature(lambda x, y: x * y, lambda x, y: (y, x), "x * y", ("Mul", "x", "y")),
    "sin x": Feature(lambda x, y: np.sin(x), lambda x, y: (np.cos(x), 0), "np.sin(x)", ("Sin", "x")),
    "sin y": Feature(lambda x, y: np.sin(y), lambda x, y: (0, np.cos(y)), "np.sin(y)", ("Sin", "y")),
}


@dataclass(eq=False)
class Features(Fixed):
    """Turns a point of the plane into the named FEATURES, so that a straight cut through them is a curve."""

    kind = "features"
    meaning = "The point becomes the chosen features."
    numpy = "np.array([[{layer.formulas}] for x, y in a])"

    names: Sequence[str] = tuple(FEATURES)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.names = tuple(self.names)
        require(self.names, "choose at least one feature")
        for name in self.names:
            require(name in FEATURES, f"there is no feature {name!r}; there are: {', '.join(FEATURES)}")
        self.formulas = ", ".join(FEATURES[name].numpy for name in self.names)

    def output_shape(self, shape: Shape) -> Shape:
        require(shape == (2,), f"it takes 2 inputs, but gets {shape_text(shape)}")
        return (len(self.names),)

    def sums(self, x: Array) -> Array:
        return np.stack([FEATURES[name].value(*x.T) for name in self.names], axis=1)

    def backward(self, x: Array, delta: Array) -> Array:
        error = np.zeros_like(x)
        for name, column in zip(self.names, delta.T, strict=True):
            for axis, slope in enumerate(FEATURES[name].slopes(*x.T)):
                error[:, axis] += column * slope
        return error
