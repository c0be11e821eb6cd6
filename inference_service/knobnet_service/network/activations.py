"""Activation functions: what a neuron makes of its sum z, and how an error passes back through that.

To add one, write a subclass of `Function` here. Challenge files, pages, explanations and model files all follow.
"""

from abc import ABC, abstractmethod
from math import pi, sqrt
from typing import ClassVar

import numpy as np

from knobnet_service.network.arrays import NOISE, Array
from knobnet_service.network.bell import area_below, bell
from knobnet_service.network.foreign import LEAK, SUM, Foreign


class Function(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]  # for a worked example: {z} is the sum, and {total} is Σ exp(z) over the layer
    meaning: ClassVar[str] = ""
    slope_meaning: ClassVar[str] = ""

    gain: ClassVar[float] = 1  # the variance of the start weights, times the number of inputs
    can_die: ClassVar[bool] = False  # its value and slope are 0 for every sum below 0
    steepest: ClassVar[float | None] = None  # its greatest slope, if it can saturate
    across_units: ClassVar[bool] = False  # one unit's sum moves every unit's activation
    gives_chances: ClassVar[bool] = False

    numpy: ClassVar[str]  # for an exported script: an expression in z and leak
    onnx: ClassVar[tuple[Foreign, ...]]  # operators, applied in turn
    keras: ClassVar[tuple[Foreign, ...]] = ()  # its function, its other names, and its layer class
    torch: ClassVar[str] = ""  # only where it differs from `name` by more than case and hyphens

    def __init__(self, leak: float = LEAK) -> None:
        self.leak = leak

    @abstractmethod
    def forward(self, z: Array) -> Array:
        """The activation a."""

    @abstractmethod
    def backward(self, z: Array, a: Array, error: Array) -> Array:
        """The loss's slope in z, given `error`, its slope in a."""


def sigmoid(z: Array) -> Array:
    """1 / (1 + e^-z), arranged so that no exponent is positive and nothing overflows."""
    a: Array = np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
    return a


class Linear(Function):
    name, title, formula = "linear", "Linear", "{z}"
    numpy, onnx, keras, torch = "z", (), (Foreign("linear"),), "Identity"

    def forward(self, z: Array) -> Array:
        return z

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error


class ReLU(Function):
    name, title, formula = "relu", "ReLU", "max(0, {z})"
    meaning = "A ReLU lets a positive sum through, and turns a negative one into 0."
    slope_meaning = (
        "A ReLU's slope is 1 where its sum is positive, and otherwise 0: no blame gets through a ReLU that is off."
    )
    gain, can_die = 2, True  # it silences half of its sums
    numpy, onnx, keras = "np.maximum(z, 0)", (Foreign("Relu"),), (Foreign("relu"), Foreign("ReLU"))

    def forward(self, z: Array) -> Array:
        return np.maximum(z, 0)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * (z > NOISE)


class LeakyReLU(Function):
    name, title, formula = "leaky-relu", "Leaky ReLU", "leaky({z})"
    meaning = "A leaky ReLU lets a positive sum through, and multiplies a negative one by a small leak."
    slope_meaning = "A leaky ReLU's slope is 1 where its sum is positive, and otherwise its leak."
    gain = 2
    numpy, onnx = "np.where(z > 0, z, leak * z)", (Foreign("LeakyRelu", leak_options=["alpha"]),)
    keras = Foreign("leaky_relu", leak=0.2), Foreign("LeakyReLU", leak_options=["alpha", "negative_slope"], leak=0.3)

    def forward(self, z: Array) -> Array:
        return np.where(z > 0, z, self.leak * z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return np.where(z > NOISE, error, self.leak * error)


class ReLU20(Function):
    name, title, formula = "relu-20", "ReLU / 20", "max(0, {z} / 20)"
    meaning = "A positive sum is divided by 20; a negative one becomes 0."
    slope_meaning = "The slope is 1 / 20 where the sum is positive, and otherwise 0."
    gain, can_die = 2, True
    numpy, onnx = "np.maximum(z / 20, 0)", (Foreign("Div", operands=[20]), Foreign("Relu"))

    def forward(self, z: Array) -> Array:
        return np.maximum(z / 20, 0)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * (z > NOISE) / 20


class ReLU6(Function):
    name, title, formula = "relu6", "ReLU6", "min(max(0, {z}), 6)"
    meaning = "A ReLU6 turns a negative sum into 0, and lets a positive one through, up to 6."
    slope_meaning = "A ReLU6's slope is 1 where its sum is between 0 and 6, and otherwise 0."
    gain, can_die = 2, True
    numpy, onnx, keras = "np.clip(z, 0, 6)", (Foreign("Clip", operands=[0, 6]),), (Foreign("relu6"),)

    def forward(self, z: Array) -> Array:
        return z.clip(0, 6)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * ((z > NOISE) & (z < 6))


class ELU(Function):
    name, title, formula = "elu", "ELU", "elu({z})"
    meaning = "An ELU lets a positive sum through, and turns a negative one into e^z − 1, which levels off at −1."
    slope_meaning, steepest = "An ELU's slope is 1 where its sum is positive, and otherwise a + 1.", 1.0
    gain = 1.5  # it takes about a third off the mean square of its sums
    numpy = "np.where(z > 0, z, np.expm1(np.minimum(z, 0)))"
    onnx, keras = (Foreign("Elu", {"alpha": 1.0}),), (Foreign("elu"), Foreign("ELU", {"alpha": 1.0}))

    def forward(self, z: Array) -> Array:
        return np.where(z > 0, z, np.expm1(np.minimum(z, 0)))

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return np.where(z > 0, error, error * (a + 1))


class SELU(Function):
    SCALE, DEPTH = 1.0507009873554805, 1.6732632423543772  # with these, a mean of 0 and a variance of 1 carry on

    name, title, formula = "selu", "SELU", "selu({z})"
    meaning = "A SELU multiplies a positive sum by 1.0507, and turns a negative one into 1.7581 × (e^z − 1)."
    slope_meaning = "A SELU's slope is 1.0507 where its sum is positive, and otherwise a + 1.7581."
    steepest = SCALE * DEPTH
    numpy = f"{SCALE} * np.where(z > 0, z, {DEPTH} * np.expm1(np.minimum(z, 0)))"
    onnx, keras = (Foreign("Selu", {"alpha": DEPTH, "gamma": SCALE}),), (Foreign("selu"),)

    def forward(self, z: Array) -> Array:
        return self.SCALE * np.where(z > 0, z, self.DEPTH * np.expm1(np.minimum(z, 0)))

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return np.where(z > 0, error * self.SCALE, error * (a + self.SCALE * self.DEPTH))


class Softplus(Function):
    name, title, formula = "softplus", "Softplus", "softplus({z})"
    meaning = "Softplus, ln(1 + e^z), is a ReLU with its corner rounded off."
    slope_meaning, steepest = "The slope of softplus is sigmoid(z).", 1.0
    numpy, onnx, keras = "np.logaddexp(z, 0)", (Foreign("Softplus"),), (Foreign("softplus"),)

    def forward(self, z: Array) -> Array:
        return np.logaddexp(z, 0)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * sigmoid(z)


# The next four are z × gate(z), where the gate opens smoothly from 0 to 1. The product rule gives their slopes.


class SiLU(Function):
    name, title, formula = "silu", "SiLU", "silu({z})"
    meaning = "A SiLU, also called swish, multiplies each sum by its own sigmoid."
    slope_meaning = "A SiLU's slope is s + z × s × (1 − s), where s is sigmoid(z)."
    gain = 2
    numpy, onnx = "z * (1 + np.tanh(z / 2)) / 2", (Foreign("Sigmoid"), Foreign("Mul", operands=[SUM]))
    keras = (Foreign("silu"), Foreign("swish"))

    def forward(self, z: Array) -> Array:
        return z * sigmoid(z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        gate = sigmoid(z)
        return error * (gate + z * gate * (1 - gate))


class HardSwish(Function):
    name, title, formula = "hard-swish", "Hard-swish", "hardswish({z})"
    meaning = "Hard-swish gives 0 below −3, lets a sum above 3 through, and between them gives z × (z + 3) / 6."
    slope_meaning = "The slope of hard-swish is 0 below −3, 1 above 3, and between them (2z + 3) / 6."
    gain = 2
    numpy, onnx = "z * np.clip((z + 3) / 6, 0, 1)", (Foreign("HardSwish"),)
    keras = (Foreign("hard_silu"), Foreign("hard_swish"))

    def forward(self, z: Array) -> Array:
        gate: Array = ((z + 3) / 6).clip(0, 1)
        return z * gate

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * np.where(np.abs(z) < 3, (2 * z + 3) / 6, z > 0)


_HALF_OF_ONE_MORE_TIMES_Z = Foreign("Add", operands=[1]), Foreign("Mul", operands=[SUM]), Foreign("Mul", operands=[0.5])


class GELU(Function):
    name, title, formula = "gelu", "GELU", "gelu({z})"
    meaning = "A GELU multiplies each sum by Φ(z), the share of the bell curve that lies below it."
    slope_meaning = "A GELU's slope is Φ(z), plus z times the bell curve's height at z."
    gain = 2
    numpy, keras = "z * (1 + erf(z / np.sqrt(2))) / 2", (Foreign("gelu"),)
    onnx = Foreign("Div", operands=[sqrt(2)]), Foreign("Erf"), *_HALF_OF_ONE_MORE_TIMES_Z

    def forward(self, z: Array) -> Array:
        return z * area_below(z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * (area_below(z) + z * bell(z))


class GELUTanh(Function):
    LINEAR, CUBIC = sqrt(2 / pi), 0.044715 * sqrt(2 / pi)

    name, title, formula = "gelu-tanh", "GELU (tanh)", "gelu_tanh({z})"
    meaning = "This GELU multiplies each sum by (1 + tanh(0.7979z + 0.0357z³)) / 2, a gate that opens from 0 to 1."
    slope_meaning = "A GELU's slope is its gate, plus z times the gate's slope."
    gain = 2
    numpy = f"z * (1 + np.tanh({LINEAR} * z + {CUBIC} * z**3)) / 2"
    onnx = (
        *(Foreign("Mul", operands=[factor]) for factor in (SUM, CUBIC)),
        Foreign("Add", operands=[LINEAR]),
        Foreign("Mul", operands=[SUM]),
        Foreign("Tanh"),
        *_HALF_OF_ONE_MORE_TIMES_Z,
    )

    def forward(self, z: Array) -> Array:
        return z * (1 + self._tanh(z)) / 2

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        tanh = self._tanh(z)
        gate_slope = (1 - tanh * tanh) * (self.LINEAR + 3 * self.CUBIC * z * z) / 2
        return error * ((1 + tanh) / 2 + z * gate_slope)

    def _tanh(self, z: Array) -> Array:
        z = z.clip(-20, 20)  # the tanh is ±1 by then, and a huge sum's cube would overflow
        return np.tanh(self.LINEAR * z + self.CUBIC * z * z * z)


class Tanh(Function):
    name, title, formula = "tanh", "Tanh", "tanh({z})"
    meaning = "Tanh squashes each sum into the range from −1 to 1."
    slope_meaning, steepest = "The slope of tanh is 1 − a².", 1.0
    numpy, onnx, keras = "np.tanh(z)", (Foreign("Tanh"),), (Foreign("tanh"),)

    def forward(self, z: Array) -> Array:
        return np.tanh(z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * (1 - a * a)


class Sigmoid(Function):
    name, title, formula = "sigmoid", "Sigmoid", "sigmoid({z})"
    meaning = "The sigmoid, 1 / (1 + e^−z), squashes each sum into the range from 0 to 1."
    slope_meaning, steepest = "The slope of the sigmoid is a × (1 − a).", 0.25
    gives_chances = True
    numpy, onnx, keras = "(1 + np.tanh(z / 2)) / 2", (Foreign("Sigmoid"),), (Foreign("sigmoid"),)

    def forward(self, z: Array) -> Array:
        return sigmoid(z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * a * (1 - a)


class Step(Function):
    name, title, formula = "step", "Step", "step({z})"
    meaning = "A step gives 1 for a positive sum, and otherwise 0."
    slope_meaning = "A step is flat on both sides, so no blame gets through it."
    numpy = f"np.where(z > {NOISE}, 1.0, 0.0)"
    onnx = Foreign("Greater", operands=[0]), Foreign("Cast", {"to": 1})  # type 1 is float

    def forward(self, z: Array) -> Array:
        return (z > NOISE).astype(z.dtype)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return np.zeros_like(error)


class Sine(Function):
    name, title, formula = "sine", "Sine", "sin({z})"
    meaning = "Each sum becomes its sine."
    slope_meaning = "The slope of the sine is cos(z)."
    numpy, onnx, torch = "np.sin(z)", (Foreign("Sin"),), "sin"

    def forward(self, z: Array) -> Array:
        return np.sin(z)

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        return error * np.cos(z)


class Softmax(Function):
    name, title, formula = "softmax", "Softmax", "exp({z}) / {total}"
    meaning = "Softmax makes the sums into shares of 1: each one's exp, over the total of them all."
    slope_meaning = "In softmax each sum moves every output, so all the outputs' slopes come into its blame."
    across_units = gives_chances = True
    numpy = "np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))"
    onnx, keras = (Foreign("Softmax"),), (Foreign("softmax"), Foreign("Softmax"))

    def forward(self, z: Array) -> Array:
        """Along the last axis. Taking away the largest sum changes nothing, and prevents overflow."""
        shares: Array = np.exp(z - z.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return shares

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        mean: Array = (error * a).sum(axis=-1, keepdims=True)
        return a * (error - mean)


class LogSoftmax(Function):
    name, title, formula = "log-softmax", "Log-softmax", "ln(exp({z}) / {total})"
    meaning = "The logarithm of each sum's share, as softmax gives it."
    across_units = True
    numpy = "z - np.logaddexp.reduce(z, axis=-1, keepdims=True)"
    onnx, keras = (Foreign("LogSoftmax"),), (Foreign("log_softmax"),)

    def forward(self, z: Array) -> Array:
        shifted: Array = z - z.max(axis=-1, keepdims=True)
        shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
        return shifted

    def backward(self, z: Array, a: Array, error: Array) -> Array:
        total: Array = error.sum(axis=-1, keepdims=True)
        return error - np.exp(a) * total


ACTIVATIONS = {function.name: function for function in Function.__subclasses__()}
