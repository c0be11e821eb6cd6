"""Recognises one activation, or one layer normalisation, that an exporter has spelt out in several operators.

Exporters spell an activation in many ways. So its operators are not compared with a pattern, but run: on numbers of
every size, and on both sides of each constant in them. They are an activation only if they agree with it on all.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

import numpy as np

from knobnet_service.network import ACTIVATIONS, CEILING, Array
from knobnet_service.network.activations import GELU, Function, GELUTanh, HardSwish, LeakyReLU, Softplus, sigmoid
from knobnet_service.network.bell import area_below
from knobnet_service.network.layer import MAX_SLOPE
from knobnet_service.tasks.formats.graph import Part, Step
from knobnet_service.tasks.formats.onnx_constants import ARITHMETIC, Constant, Constants, attributes, axes_of
from knobnet_service.tasks.formats.options import Options

MOST_STEPS = 16  # in one spelling
_TOLERANCE = 2e-6  # the constants are in single precision

_SIZES = np.concatenate([np.arange(0, 32, 1 / 32), np.geomspace(1e-6, CEILING, 400)])
_CANDIDATES = [each for each in ACTIVATIONS.values() if not each.across_units and each.name not in ("linear", "step")]
_GELUS = {"none": GELU(), "tanh": GELUTanh()}

# What the operators do to each number by itself. The arguments after `/` are attributes, under ONNX's names.
ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "Add": lambda a, b, /: a + b,
    "Sub": lambda a, b, /: a - b,
    "Mul": lambda a, b, /: a * b,
    "Div": lambda a, b, /: a / b,
    "Clip": lambda x, low=None, high=None, /, min=-np.inf, max=np.inf: x.clip(
        min if low is None else low, max if high is None else high
    ),
    "Erf": lambda x, /: 2 * area_below(x * np.sqrt(2)) - 1,
    "Exp": lambda x, /: np.exp(x),
    "Gelu": lambda x, /, approximate="none": _GELUS[approximate].forward(x),
    "Greater": lambda a, b, /: a > b,
    "HardSigmoid": lambda x, /, alpha=0.2, beta=0.5: (alpha * x + beta).clip(0, 1),
    "HardSwish": lambda x, /: HardSwish().forward(x),
    "Less": lambda a, b, /: a < b,
    "Log": lambda x, /: np.log(x),
    "Max": lambda a, b, /: np.maximum(a, b),
    "Min": lambda a, b, /: np.minimum(a, b),
    "Neg": lambda x, /: -x,
    "Pow": lambda a, b, /: a**b,
    "Relu": lambda x, /: np.maximum(x, 0),
    "Sigmoid": lambda x, /: sigmoid(x),
    "Softplus": lambda x, /: Softplus().forward(x),
    "Swish": lambda x, /, alpha=1.0: x * sigmoid(alpha * x),
    "Tanh": lambda x, /: np.tanh(x),
    "Where": lambda condition, a, b, /: np.where(condition, a, b),
}


class SpeltActivation(NamedTuple):
    parts: int  # how many it takes up
    function: Function


class SpeltNorm(NamedTuple):
    parts: int
    axes: list[int]
    epsilon: float
    gain: Constant | None
    bias: Constant | None


def activation(row: Sequence[Part], constants: Constants, shape: Sequence[int]) -> SpeltActivation | None:
    """The activation that the most parts at the start of the row make. A bias or a scaling begins none."""
    if not row[0].forks and row[0].last.work.op_type in ARITHMETIC:
        return None
    lengths = accumulate(len(part.steps) for part in row)
    run = [part for part, length in zip(row, lengths, strict=True) if length <= MOST_STEPS]
    run = list(takewhile(lambda part: all(_scalars(step, constants, shape) for step in part.steps), run))
    if not run:
        return None
    steps = [step for part in run for step in part.steps]
    edges = [abs(float(each.item())) for step in steps for each in _given(step, constants) if each is not None]
    sizes = np.concatenate([[1], _SIZES, np.outer(edges, [0.999, 1, 1.001]).ravel().clip(0, CEILING)])
    z = np.concatenate([-sizes, sizes])  # −1 comes first, which shows a leak
    values = dict(_run(steps, {run[0].start: z}, constants))
    for count in range(len(run), 0, -1):
        found = values.get(run[count - 1].last.result)
        if found is not None and (function := _like(z, found)):
            return SpeltActivation(count, function)
    return None


def layer_norm(row: Sequence[Part], constants: Constants, shape: Sequence[int]) -> SpeltNorm | None:
    """Before opset 17: d = x − mean(x), then d / sqrt(mean(d²) + epsilon), then perhaps × gain and + bias."""
    operators = [" ".join(step.work.op_type for step in part.steps) for part in row[:2]]
    if operators not in [["ReduceMean Sub", f"{square} ReduceMean Add Sqrt Div"] for square in ("Pow", "Mul")]:
        return None
    (mean, centred), (square, variance, widened, root, divided) = row[0].steps, row[1].steps
    d, axes = centred.result, _mean_axes(mean, constants, shape)
    power, epsilon = _operand(square, constants), _operand(widened, constants)
    squared = square.work.input[0] == d and power is not None and power.size == 1 and power.item() == 2
    wired = [list(step.sources) for step in (centred, variance, widened, root, divided)] == [
        [row[0].start, mean.result],
        [square.result],
        [variance.result],
        [widened.result],
        [d, root.result],
    ]
    if not (wired and axes and axes == _mean_axes(variance, constants, shape) and epsilon is not None):
        return None
    if not (squared if square.work.op_type == "Pow" else list(square.sources) == [d, d]) or epsilon.size > 1:
        return None
    count, own_shape, found = 2, tuple(shape[axis] for axis in axes), {}
    for operator in ("Mul", "Add") if axes[0] == len(shape) - len(axes) else ():
        if count < len(row) and not row[count].forks and row[count].last.work.op_type == operator:
            values = _operand(row[count].last, constants)
            if values is not None and values.shape == own_shape:
                found[operator], count = values, count + 1
    return SpeltNorm(count, axes, float(epsilon.item()), found.get("Mul"), found.get("Add"))


def _given(step: Step, constants: Constants) -> list[Constant | None]:
    return [constants.get(name) for name in step.work.input if name and name not in step.sources]


def _operand(step: Step, constants: Constants) -> Constant | None:
    return next(iter(_given(step, constants)), None)


def _scalars(step: Step, constants: Constants, shape: Sequence[int]) -> bool:
    """Whether the step treats each number by itself, and all alike."""
    return step.work.op_type in ELEMENTWISE and all(
        each is not None and each.size == 1 and each.ndim <= len(shape) for each in _given(step, constants)
    )


def _run(steps: Sequence[Step], values: dict[str, Any], constants: Constants) -> Iterator[tuple[str, Array]]:
    """Each step's results, until one has an input or an attribute that is not understood."""
    for step in steps:
        node = step.work
        for name in filter(None, node.input):
            if name not in values:
                values[name] = constants[name].astype(np.float64).ravel()
        try:
            values[step.result] = ELEMENTWISE[node.op_type](*map(values.get, node.input), **attributes(node))
        except (TypeError, KeyError):
            return
        yield step.result, values[step.result]


def _like(z: Array, found: Array) -> Function | None:
    leak = -float(found[0])
    for candidate in sorted(_CANDIDATES, key=lambda each: each is LeakyReLU):  # a ReLU is no leaky one
        leaks = candidate is LeakyReLU and abs(leak) <= MAX_SLOPE
        function = candidate(leak) if leaks else candidate()
        if np.allclose(found, function.forward(z), rtol=_TOLERANCE, atol=_TOLERANCE):
            return function
    return None


def _mean_axes(step: Step, constants: Constants, shape: Sequence[int]) -> list[int]:
    """Empty unless it is a plain mean that keeps its axes."""
    options = Options(attributes(step.work))
    axes = axes_of(_given(step, constants), options) or []
    plain = options.take("keepdims", 1) and not any(options.unread.values())
    return sorted({range(len(shape))[axis] for axis in axes}) if plain else []
