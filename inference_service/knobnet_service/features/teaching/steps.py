"""The parts that worked calculations are made of: numbers, names and sums of products.

A calculation goes on from each number as it is printed, so every line follows from the lines above it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import Array, Dense, Features, Network, Param, Stage, Tunable
from knobnet_service.network.activations import LeakyReLU
from knobnet_service.network.arrays import NOISE
from knobnet_service.network.forward import every_stage, trace
from knobnet_service.network.layer import Layer
from knobnet_shared.formatting import format_exponent, format_fixed, trimmed
from knobnet_shared.labels import label
from knobnet_shared.working import Line, Weight, Working

MOST_LINES = 8  # in one step; the other neurons are worked out in the same way
MOST_TERMS = 8  # in one sum; the smallest are lumped together

_DECIMALS = 6
_PLAIN = 1e-4, 1e7  # a size outside this range is printed with an exponent, to _DIGITS digits
_DIGITS = 4

Names = Callable[[int], str]  # of a layer's numbers, by their place


@dataclass(frozen=True)
class Example:
    """One training case, and what its numbers are called."""

    inputs: Array
    targets: Array
    input_names: Sequence[str]
    loss: str

    def target_name(self, unit: int) -> str:
        return "target" if len(self.targets) == 1 else f"target{unit + 1}"


def printed(values: ArrayLike) -> Array:
    """The numbers as a reader sees them."""
    exact = np.asarray(values, np.float64)
    size = np.abs(exact)
    plain = (size >= _PLAIN[0]) & (size < _PLAIN[1])
    rounded = np.where(plain, exact.round(_DECIMALS), 0.0)
    with_exponent = ~plain & (size > NOISE)
    shift = _DIGITS - 1 - np.floor(np.log10(size[with_exponent]))
    up, down = 10 ** shift.clip(min=0), 10 ** (-shift).clip(min=0)  # whole powers of ten, which are exact
    rounded[with_exponent] = np.rint(exact[with_exponent] * up / down) * down / up
    return rounded


def as_printed(network: Network, example: Example) -> tuple[Network, Example]:
    network = network.copy()
    network.load_vector(printed(network.vector()))
    return network, replace(example, inputs=printed(example.inputs), targets=printed(example.targets))


def printed_trace(layers: Sequence[Layer], x: Array) -> list[Stage]:
    """With the stages inside skip connections. One feeds another if its activations are the other's very inputs."""
    return list(every_stage(trace(layers, x, printed)))


def number(value: float) -> str:
    """Without commas, which in a formula part its arguments."""
    value = float(printed(value))
    plain = value == 0 or _PLAIN[0] <= abs(value) < _PLAIN[1]
    return trimmed(format_fixed(value, _DECIMALS) if plain else format_exponent(value, _DIGITS)).replace(",", "")


def factor(value: float) -> str:
    text = number(value)
    return f"({text})" if text.startswith("−") else text


def weight(network: Network, param: Param) -> Weight:
    value = network.get(param)
    return Weight(factor(value), param, value)


def line(name: str, formula: str, working: Working, value: float) -> Line:
    return Line(name, formula, working, number(float(value)))


def leak_note(layer: Layer) -> str:
    return f" Its leak is {number(layer.function.leak)}." if isinstance(layer.function, LeakyReLU) else ""


def neuron(layer: int, unit: int) -> str:
    """As in a parameter's label: neuron 1.2 has the bias b1.2, the sum z1.2 and the activation a1.2."""
    return f"{layer + 1}.{unit + 1}"


def largest(values: Array, count: int) -> list[int]:
    """The indexes of the `count` numbers of greatest size, in their own order."""
    sizes = abs(values)
    among = (
        np.flatnonzero(sizes >= np.partition(sizes, -count)[-count]) if len(sizes) > count else np.arange(len(sizes))
    )
    return sorted(among[(-sizes[among]).argsort(kind="stable")[:count]].tolist())


def is_plain_dense(stage: Stage) -> bool:
    """Whether the layer is one row of neurons, each with one sum."""
    return isinstance(stage.layer, Dense) and stage.sums.ndim == 2


def sum_of_products(
    network: Network, terms: Iterable[tuple[Param, str, float]], total: float, count: int
) -> tuple[str, Working]:
    """Weight × something, added up: in symbols and in numbers. `terms` may be only some of `count`."""
    symbols: list[str] = []
    working: Working = []
    for param, name, value in terms:
        symbols.append(f"{label(param)} × {name}")
        working += [" + " if working else "", weight(network, param), f" × {factor(value)}"]
        total -= network.get(param) * value
    if len(symbols) < count:
        working.append(f" + {factor(total)}")
        symbols.append(f"({count - len(symbols)} smaller terms)")
    return " + ".join(symbols), working


def names_of(network: Network, stages: Sequence[Stage], values: Array, example: Example) -> Names:
    """What each of the numbers is called, which are the inputs or the activations of one of the stages."""
    maker = next((stage.layer for stage in stages if stage.activations is values), None)
    if maker is None and len(example.input_names) == values.size:
        return example.input_names.__getitem__
    if maker and maker.tunable and (values.ndim == 2 or isinstance(maker, Dense)):
        letter = "a" if isinstance(maker, Tunable) else "s"  # a skip connection's sum goes by its last layer
        number = network.tunable.index(maker.tunable[-1])
        return lambda unit: f"{letter}{neuron(number, unit)}"
    return maker.names.__getitem__ if isinstance(maker, Features) else lambda position: f"in{position + 1}"


def layer_title(network: Network, layer: Layer) -> str:
    if isinstance(layer, Tunable):
        return f"Layer {network.tunable.index(layer) + 1}: {type(layer).__name__}"
    return "Skip connection" if layer.paths else type(layer).__name__
