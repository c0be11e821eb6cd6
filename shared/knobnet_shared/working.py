"""Worked calculations, as a page or a worksheet shows them."""

from dataclasses import dataclass, field

from knobnet_shared.messages import Param


@dataclass(frozen=True)
class Weight:
    """A number in the working that is a parameter, so that the page can colour it as the network does."""

    text: str
    param: Param
    value: float


Working = list[str | Weight]


@dataclass(frozen=True)
class Line:
    """name = formula = working = result"""

    name: str
    formula: str
    working: Working
    result: str


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    lines: list[Line]
    omitted: int = 0  # lines left out
    lit: list[Param] = field(default_factory=list)
    numbers: list[list[float] | None] = field(default_factory=list)  # for the neurons: the inputs, then each layer


@dataclass(frozen=True)
class TracedStage:
    """One layer's numbers for one case, as flat lists of the first 4,096."""

    type: str
    layer: int | None  # counts those that have parameters
    activation: str
    shape: tuple[int, ...]
    sums: list[float]
    activations: list[float]
    attention: list[list[float]] | None  # [query][key]


@dataclass(frozen=True)
class Exercise:
    title: str
    text: str
    questions: list[tuple[str, str]]  # name, formula


@dataclass(frozen=True)
class Worksheet:
    weights: list[tuple[str, str]]  # name, value
    case: list[tuple[str, str]]
    exercises: list[Exercise]
    key: list[list[Line]] | None  # for each exercise
