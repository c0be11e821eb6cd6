"""What is stored about rooms and boards."""

from dataclasses import dataclass
from typing import ClassVar

from knobnet_shared.messages import Param
from knobnet_shared.views import Hints, Permit, Sharing


@dataclass
class RoomRecord:
    KIND: ClassVar[str] = "room"

    id: str  # unique within its class
    key: str  # never used again
    classroom: str  # the key of its class
    name: str
    run: int
    hints: Hints
    personal: bool = False  # made for one board
    sharing: Sharing = "free"
    rotate_seconds: int = 0
    rotation: int = 0
    frozen_params: frozenset[Param] = frozenset()
    frozen_layers: frozenset[int] = frozenset()
    permits: frozenset[Permit] = frozenset()


@dataclass
class BoardRecord:
    """A removed board keeps its record, so that its moves keep their name."""

    KIND: ClassVar[str] = "board"

    id: str
    number: int  # in the order of joining
    name: str
    room: str | None  # None once removed
    on_screen: bool  # in a browser. Any other board has a broker account
