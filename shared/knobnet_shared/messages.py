"""What boards and the service say to each other. docs/protocol.md is the reference.

These are plain dataclasses, so that the edge needs no validation library. The service checks them with pydantic,
which reads `__pydantic_config__` and then runs each `__post_init__`.
"""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from knobnet_shared import limits

Kind = Literal["weight", "bias"]
ButtonName = Literal["layer_prev", "layer_next", "param_prev", "param_next", "action"]
Press = Literal["short", "long"]
KnobKind = Literal["pot", "encoder"]
Layout = Literal["auto", "classic", "single", "bank", "screen"]
RequestId = str | int

MODE_KNOB = 2  # on a classic board, it picks weights or biases


class Message:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"strict": True, "allow_inf_nan": False}


def encode(message: object) -> bytes:
    """One line of JSON, from a dataclass or plain values."""
    return json.dumps(message, default=vars, separators=(",", ":"), allow_nan=False).encode()


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _check_boot(boot: str) -> None:
    require(len(boot) <= 64, "boot is longer than 64 characters")


def is_part_name(name: str) -> bool:
    return bool(name.strip()) and len(name) <= limits.NAME_LENGTH and name.isprintable()


@dataclass(frozen=True)
class Param(Message):
    """One weight or bias. Layers that have parameters count from 0; a dense weight's index is (unit, input)."""

    layer: int
    kind: Kind
    index: tuple[int, ...]

    def __post_init__(self) -> None:
        require(self.layer >= 0 and min(self.index, default=0) >= 0, "layer and index must not be negative")


@dataclass(frozen=True)
class Binding(Message):
    """Ties a knob to one parameter, whatever the layout would have given it."""

    knob: int
    param: Param


@dataclass(frozen=True)
class Status(Message):
    """A board's presence, and what it has. The defaults are the classic board."""

    online: bool
    boot: str = ""
    knobs: tuple[KnobKind, ...] = ("pot", "pot", "pot")
    display: tuple[int, int] | None = (16, 2)  # columns, rows
    layout: Layout = "auto"  # three pots: classic; one knob: single; else a bank with a knob per parameter
    bindings: tuple[Binding, ...] = ()
    inputs: tuple[str, ...] = ()  # the names of its live inputs
    outputs: tuple[str, ...] | None = None  # and of what it drives. Unless None, it is told when there are no outputs

    def __post_init__(self) -> None:
        _check_boot(self.boot)
        require(max(len(self.knobs), len(self.bindings)) <= limits.KNOBS, f"a board has at most {limits.KNOBS} knobs")
        require(all(0 <= bound.knob < len(self.knobs) for bound in self.bindings), "a binding names a missing knob")
        columns, rows = self.display or (16, 2)
        require(16 <= columns <= 80 and 2 <= rows <= 8, "display must be from 16x2 to 80x8")
        for key, names in (("inputs", self.inputs), ("outputs", self.outputs or ())):
            require(len(names) <= limits.LIVE_PARTS, f"a board names at most {limits.LIVE_PARTS} {key}")
            require(all(map(is_part_name, names)), f"{key} have names of 1 to {limits.NAME_LENGTH} characters")


@dataclass(frozen=True)
class Event(Message):
    boot: str
    seq: int

    def __post_init__(self) -> None:
        _check_boot(self.boot)
        require(0 <= self.seq < 2**53, "seq must be from 0 to 2^53")


@dataclass(frozen=True)
class KnobEvent(Event):
    """A pot sends `position`, an encoder `delta`. `held` is true under a hand, and false as that goes."""

    knob: int
    position: float | None = None
    delta: int | None = None
    held: bool | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.knob >= 0, "knob must not be negative")
        require((self.position is None) != (self.delta is None), "give either position or delta")
        require(0 <= (self.position or 0) <= 1, "position must be from 0 to 1")
        require(abs(self.delta or 0) <= limits.DELTA, f"delta must be from -{limits.DELTA} to {limits.DELTA}")


@dataclass(frozen=True)
class ButtonEvent(Event):
    button: ButtonName
    press: Press = "short"


@dataclass(frozen=True)
class CursorEvent(Event):
    """Jump straight to a parameter, as a click on the network does, or go some `steps` through all of them."""

    param: Param | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require((self.param is None) != (self.steps is None), "give either param or steps")


@dataclass(frozen=True)
class Inputs(Event):
    """The present value of each of the network's inputs."""

    values: list[float]

    def __post_init__(self) -> None:
        super().__post_init__()
        require(len(self.values) <= limits.LIVE_VALUES, f"values: give at most {limits.LIVE_VALUES:,}")
        require(max(map(abs, self.values), default=0) <= limits.INPUT, f"values must be within ±{limits.INPUT:g}")


@dataclass(frozen=True)
class Tune(Message):
    id: RequestId
    layer: int
    kind: Kind
    index: tuple[int, ...]
    value: float
    boot: str | None = None

    def __post_init__(self) -> None:
        require(abs(self.value) <= limits.VALUE, f"value must be within ±{limits.VALUE:,.0f}")
        Param(self.layer, self.kind, self.index)
        require(len(str(self.id)) <= 200, "id is longer than 200 characters")
        _check_boot(self.boot or "")


@dataclass(frozen=True)
class Predict(Message):
    id: RequestId
    inputs: list[list[float]] | None = None
    show: bool = False  # also put the first answer on this board's LCD
    picture: str | None = None  # in place of the inputs: an image file, in base64

    def __post_init__(self) -> None:
        require((self.inputs is None) != (self.picture is None), "give either inputs or a picture")


@dataclass(frozen=True)
class PredictText(Message):
    """A `predict` in a room on the language model."""

    id: RequestId
    text: str
    show: bool = False  # from now on, this board's LCD has the next word of this text


@dataclass(frozen=True)
class Lcd:
    lines: list[str]  # printable ASCII without \ and ~, padded to the display's width
    seq: int | None
    param: Param
    value: float
    loss: float
    solved: bool
    fine: bool
    grid: tuple[float, float, float]  # the knob's low end, high end and step for `param`
    partner: Param | None = None  # in the screen layout, what the other value knob would turn


@dataclass(frozen=True)
class Presence(Message):
    online: bool
    boot: str = ""
