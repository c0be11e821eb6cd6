"""Layer normalisation: whatever size the numbers arrive in, they leave in a size that the layer chooses."""

from dataclasses import dataclass
from math import prod

import numpy as np

from knobnet_service.network.arrays import Array, Shape, require
from knobnet_service.network.foreign import Foreign
from knobnet_service.network.layer import HANDLING, Slopes, Tunable

LEAST_EPSILON = 1e-20


@dataclass(eq=False)
class LayerNorm(Tunable):
    """weight × (x − mean) / deviation + bias, where the mean and the deviation are those of x's last axis."""

    kind = "layer-norm"
    axes = ("unit",)
    meaning = "The numbers are moved and stretched to a mean of 0 and a spread of 1. Then each gets its gain and bias."
    unit_axis = -1
    numpy = "normalise(a, epsilon={layer.epsilon}) * {weight}{plus_bias}"

    epsilon: float = 1e-5  # added to the variance, so that equal inputs divide by no 0
    activation: str = "linear"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.epsilon = float(self.epsilon)
        require(LEAST_EPSILON <= self.epsilon <= 1, f"epsilon must be from {LEAST_EPSILON:g} to 1")

    def sums(self, x: Array) -> Array:
        sums = self._standardised(x) * self.weight
        return sums if self.bias is None else sums + self.bias

    def backward(self, x: Array, delta: Array) -> Array:
        """Moving all the inputs together changes nothing, nor does stretching them. So both parts are taken out."""
        standard, error = self._standardised(x), delta * self.weight
        return (error - _mean(error) - standard * _mean(error * standard)) / self._deviation(x)

    def gradients(self, x: Array, delta: Array) -> Slopes:
        others = tuple(range(x.ndim - 1))
        return (delta * self._standardised(x)).sum(axis=others), delta.sum(axis=others)

    def _standardised(self, x: Array) -> Array:
        return (x - _mean(x)) / self._deviation(x)

    def _deviation(self, x: Array) -> Array:
        deviation: Array = np.sqrt(x.var(axis=-1, keepdims=True, dtype=np.float64) + self.epsilon)
        return deviation.astype(x.dtype)

    def output_shape(self, shape: Shape) -> Shape:
        require(shape[-1] == len(self.weight), f"it takes {len(self.weight)} inputs, but gets {shape[-1]}")
        self.require_bias(self.weight.shape)
        return shape

    def randomize(self, rng: np.random.Generator) -> None:
        """It starts by only standardising."""
        self.weight[...] = 1
        if self.bias is not None:
            self.bias[...] = 0

    @property
    def fan_in(self) -> int:
        return 1

    def cost(self, shape: Shape) -> int:
        return 4 * HANDLING * prod(shape)

    @property
    def onnx(self) -> Foreign:
        return Foreign("LayerNormalization", {"epsilon": self.epsilon})


def _mean(values: Array) -> Array:
    mean: Array = values.mean(axis=-1, keepdims=True)
    return mean
