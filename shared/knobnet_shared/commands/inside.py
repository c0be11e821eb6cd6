"""Commands that look inside a network, and mute parts of it."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knobnet_shared.commands.base import Command, RoomQuery, Who
from knobnet_shared.commands.building import OpenSplit
from knobnet_shared.messages import require

MOST_FLIPPED = 1024
LayerSort = Literal["filters", "pool", "skip", "neurons"]


@dataclass(frozen=True)
class Subject:
    """What goes through the network: an attached picture, or else these inputs, or else this case."""

    case: int = 0
    split: OpenSplit = "train"
    inputs: list[float] | None = None
    flipped: tuple[int, ...] = ()  # pixels of a grey picture that are turned from dark to light, or back

    def __post_init__(self) -> None:
        require(len(self.flipped) <= MOST_FLIPPED, f"at most {MOST_FLIPPED} pixels can be flipped")


@dataclass(frozen=True)
class Plane:
    """Numbers in rows and columns, from the top. A number is its byte / 127 * `scale`."""

    height: int
    width: int
    scale: float
    data: str  # base64 of signed bytes


@dataclass(frozen=True)
class InsideLayer:
    number: int  # among the layers that are shown, pools too
    sort: LayerSort
    title: str
    layer: int | None  # as a Param counts them, if it has parameters
    units: int
    height: int  # of its feature maps
    width: int
    page: int  # how many of its units go at a time, unless the network is shown whole
    first: int  # the first of its units that is sent
    maps: list[Plane]  # shrunk if they are large
    values: list[float]  # in their place, for neurons


@dataclass(frozen=True)
class Answer:
    name: str
    value: float


@dataclass(frozen=True)
class Inside:
    run: int
    layers: list[InsideLayer]
    whole: bool  # False if that would be too much, so that only one layer has maps or values, and only some
    picture: list[Plane]  # its channels, from black at 0 to white at 1; none if the page has it, or it is no picture
    mattered: Plane | None  # of a grey picture, the answer's slope in each pixel; in colour, the size of that slope
    answers: list[Answer]  # the likeliest first
    wanted: Plane | None  # the case's target, if the network's output is one feature map
    opened: Plane | None  # the map that was asked for, larger
    fooled: bool  # the flipped pixels have turned a case's right answer into a wrong one


@dataclass(frozen=True)
class PixelSum:
    """How one pixel of a feature map came about."""

    run: int
    top: int  # where its patch begins in the layer's input; below 0 in the padding
    left: int
    height: int  # of that input
    width: int
    source: int  # the input's channel that the patch is of
    channel: int  # and its number among those
    channels: int  # that the filter sees
    patch: list[list[float | None]]  # None in the padding. For a skip connection, what comes along each path
    weights: list[list[float]] | None
    own: float  # what this channel gives: the sum of the products, or what the pool makes of the patch
    others: float  # and what the other channels give
    bias: float | None
    total: float
    activation: str | None  # its title, unless it is linear
    result: float


@dataclass(frozen=True)
class LookInside(RoomQuery[Inside]):
    subject: Subject = Subject()
    layer: int = 0  # an InsideLayer's `number`
    first: int = 0
    opened: int | None = None  # a unit of that layer
    has_picture: bool = False
    has_layers: bool = False  # so those without maps or values are left out
    photo: str | None = None  # as in PredictRoom


@dataclass(frozen=True)
class ExplainPixel(RoomQuery[PixelSum]):
    subject: Subject = Subject()
    layer: int = 0
    unit: int = 0
    row: int = 0
    column: int = 0
    channel: int | None = None  # None: the one that gives most
    photo: str | None = None  # as in PredictRoom


@dataclass(frozen=True)
class MuteNeuron(Command[None]):
    """Silence a neuron or a filter, or bring it back as it was. It is a move of the actor's board."""

    who: ClassVar[Who] = "member"
    room: str
    layer: int
    neuron: int
    muted: bool = True


@dataclass(frozen=True)
class ShowFooled(Command[None]):
    """Hand in a case with flipped pixels. It counts if the room's lesson asks for one, and it fools the network."""

    who: ClassVar[Who] = "member"
    room: str
    subject: Subject
