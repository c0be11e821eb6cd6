"""What a challenge file may say. docs/challenges.md explains every key."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from knobnet_service.network import ACTIVATIONS, CEILING, FEATURES, LOSSES
from knobnet_service.network.layer import KINDS
from knobnet_service.training import CASE_METHODS, Method, Recipe
from knobnet_shared import limits

VERSION = 1
NEWEST_VERSION = 2  # a file says 2 only if it uses something that 1 lacks
MAX_TITLE = 80  # characters
MAX_COUNT = 1_000_000  # generated cases
MAX_DEPTH = 16  # hidden layers, and layers before them
MAX_STEPS = 100_000  # on a knob's grid

Display = Literal["table", "curve", "plane", "image", "car", "sequence"]
PLANES = ("circle", "quadrants", "blobs", "spirals", "tilt", "bumps")
DESCRIBING = {"inputs", "outputs", "classes", "tokens", "image"}
SOURCE_KEYS = {  # the keys of [data] that only some sources take
    "cases": {"cases", *DESCRIBING},
    "table": {"file", "inputs", "outputs", "labels", "image"},
    "stored": {"file", *DESCRIBING},
    **{plane: {"count", "noise"} for plane in PLANES},
    "penguins": {"inputs"},
    "concrete": {"inputs"},
    "sums": {"count"},
    "driving": {"count"},
    "letters": set(),
    "edges": set(),
    "lab": set(),
    "digits": {"classes"},
    "mnist": set(),
}


def one_of(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"use one of {', '.join(choices)}")
        return value

    return AfterValidator(check)


def _beside(name: str) -> str:
    if name.startswith(".") or not name.isprintable() or any(mark in name for mark in "/\\:"):
        raise ValueError("give only a file's name, and keep that file beside the challenge file")
    return name


Name = Annotated[str, Field(min_length=1, max_length=200)]
FileName = Annotated[Name, AfterValidator(_beside)]
Number = Annotated[float, Field(ge=-CEILING, le=CEILING)]
Value = Annotated[float, Field(ge=-limits.VALUE, le=limits.VALUE)]
Share = Annotated[float, Field(ge=0, le=0.9)]
Size = Annotated[int, Field(ge=1, le=100_000)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
ActivationName = Annotated[str, one_of(*ACTIVATIONS)]


class Section(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)


class Data(Section):
    source: Annotated[str, one_of(*SOURCE_KEYS)] = "cases"
    cases: list[list[object]] = []
    file: FileName | None = None
    inputs: list[Name] = []
    outputs: list[Name] = []
    classes: list[Name] = []
    tokens: list[Name] = []
    labels: bool = False
    image: Annotated[list[Size], Field(min_length=2, max_length=3)] | None = None
    count: Annotated[int, Field(ge=10, le=MAX_COUNT)] = 400
    noise: Annotated[float, Field(ge=0, le=1)] = 0
    test: Share | None = None
    hidden: Share | None = None
    limit: Annotated[int, Field(ge=1)] | None = None
    scale: Annotated[float, Field(ge=1e-15, le=CEILING)] = 1
    shift: Number = 0
    seed: Seed = 0

    @model_validator(mode="after")
    def _fits_source(self) -> Self:
        own = SOURCE_KEYS[self.source]
        if foreign := self.model_fields_set & set().union(*SOURCE_KEYS.values()) - own:
            raise ValueError(f'source "{self.source}" takes no {min(foreign)}; remove it')
        for key in ("cases", "file"):
            if key in own and not getattr(self, key):
                raise ValueError(f'source "{self.source}" needs {key}; add it')
        return self


class FrontLayer(Section):
    """A layer for images or sequences, before the dense ones."""

    kind: Annotated[str, one_of(*(kind for kind, layer in KINDS.items() if layer.in_front))]
    units: Size = 4
    size: Size = 2
    stride: Size | None = None
    padding: Annotated[int, Field(ge=0, le=100)] = 0
    activation: ActivationName = "linear"
    bias: bool = True


class Design(Section):
    hidden: Annotated[list[Size], Field(max_length=MAX_DEPTH)] = []
    activation: ActivationName = "relu"
    output: ActivationName = "linear"
    features: Annotated[list[Annotated[str, one_of(*FEATURES)]], Field(max_length=len(FEATURES))] = []
    front: Annotated[list[FrontLayer], Field(max_length=MAX_DEPTH)] = []
    dense: bool = True  # False: the last of `front` gives the outputs
    scale: bool = False
    mean: Number = 0
    deviation: Annotated[float, Field(ge=1e-12, le=CEILING)] = 1
    file: FileName | None = None

    @model_validator(mode="after")
    def _file_says_all(self) -> Self:
        if self.file and (others := self.model_fields_set - {"file"}):
            raise ValueError(f"the model file gives the whole network; remove {min(others)}")
        if not self.dense and (self.hidden or self.output != "linear" or not self.front):
            raise ValueError("with dense = false, the layers in front are all; give some, and no hidden or output")
        return self


class Start(Section):
    seed: Seed = 0
    spread: Annotated[float, Field(ge=0, le=limits.VALUE)] | None = None
    values: list[Value] | None = None


class Knobs(Section):
    low: Value = -3
    high: Value = 3
    step: Annotated[float, Field(ge=1e-9)] = 0.05

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        if not 1 <= (self.high - self.low) / self.step <= MAX_STEPS:
            raise ValueError(f"put high above low, with 1 to {MAX_STEPS:,} steps between them")
        if any(abs(end / self.step - round(end / self.step)) > 1e-6 for end in (self.low, self.high)):
            raise ValueError("make low and high multiples of step")
        return self


class Solved(Section):
    within: Annotated[float, Field(ge=0)] | None = None
    loss: Annotated[float, Field(ge=0)] | None = None
    accuracy: Annotated[float, Field(gt=0, le=1)] | None = None


class Training(Section):
    """A Recipe's fields, each optional. Recipe holds the defaults and checks the ranges."""

    method: Annotated[Method, one_of(*CASE_METHODS)] | None = None
    rate: float | None = None
    momentum: float | None = None
    batch: int | None = None
    epochs: int | None = None
    l1: float | None = None
    l2: float | None = None
    target: float | None = None
    seed: Seed | None = None
    patience: int | None = None

    def recipe(self) -> Recipe:
        return Recipe(**self.model_dump(exclude_none=True))


class Heading(Section):
    """What every kind of challenge file begins with."""

    version: Annotated[int, Field(ge=1)]
    title: Annotated[str, Field(min_length=1, max_length=MAX_TITLE)]
    goal: Annotated[str, Field(max_length=500)] = "Make the outputs match the targets."
    group: Annotated[str, Field(min_length=1, max_length=40)] = "Your own"
    order: int = 1000
    credit: Annotated[str, Field(max_length=500)] = ""
    par: Size | None = None


class Spec(Heading):
    loss: Annotated[str, one_of(*LOSSES)] = "mse"
    display: Display | None = None
    data: Data
    network: Design = Design()
    start: Start = Start()
    knobs: Knobs | None = None
    solved: Solved = Solved()
    training: Training = Training()

    @model_validator(mode="after")
    def _has_its_version(self) -> Self:
        if self.version == VERSION and not (self.network.dense and all(layer.bias for layer in self.network.front)):
            raise ValueError(f"dense = false and bias = false need version = {NEWEST_VERSION}")
        return self
