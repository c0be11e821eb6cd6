"""The parts that worked calculations are made of: numbers, names and sums of products."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from knobnet_service.network import Array, Dense, Features, Network, Param, Stage
from knobnet_shared.names import label
from knobnet_shared.working import Line, Weight, Working

MOST_LINES = 8  # in one step; the other neurons are worked out in the same way
MOST_TERMS = 8  # in one sum; the smallest are lumped together

_WORKING_DECIMALS = 4  # a result has more


@dataclass(frozen=True)
class Example:
    """One training case, and what its numbers are called."""

    inputs: Array
    targets: Array
    input_names: Sequence[str]
    loss: str


def number(value: float, decimals: int = 6) -> str:
    plain = value == 0 or 10 ** (2 - decimals) <= abs(value) < 1e7
    text = f"{value + 0.0:.{decimals}f}".rstrip("0").rstrip(".") if plain else f"{value:.3g}"
    return ("0" if abs(value) < 1e-12 else text).replace("-", "−")


def factor(value: float) -> str:
    text = number(value, _WORKING_DECIMALS)
    return f"({text})" if text.startswith("−") else text


def weight(network: Network, param: Param) -> Weight:
    value = network.get(param)
    return Weight(factor(value), param, value)


def line(name: str, formula: str, working: Working, value: float) -> Line:
    return Line(name, formula, working, number(float(value)))


def neuron(layer: int, unit: int) -> str:
    """As in a parameter's label: neuron 1.2 has the bias b1.2, the sum z1.2 and the activation a1.2."""
    return f"{layer + 1}.{unit + 1}"


def largest(values: Array, count: int) -> list[int]:
    """The indexes of the `count` numbers of greatest size, in their own order."""
    return sorted((-abs(values)).argsort(kind="stable")[:count].tolist())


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


def source_names(network: Network, stages: Sequence[Stage], depth: int, example: Example) -> list[str]:
    """What the inputs of the layer at `depth` are called."""
    count = stages[depth].inputs.size
    if depth == 0 and len(example.input_names) == count:
        return list(example.input_names)
    before = stages[depth - 1].layer if depth else None
    if isinstance(before, Dense):
        return [f"a{neuron(network.tunable.index(before), unit)}" for unit in range(count)]
    return list(before.names) if isinstance(before, Features) else [f"in{position + 1}" for position in range(count)]
