"""What is stored about rooms and boards."""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.allowance import Allowance, Budget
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
    owner: str | None = None  # the board whose own room it is
    left_over: bool = False  # the class was regrouped without it, and nobody has been put into it since
    deleted: bool = False  # its runs stay, for the results that they are part of
    sharing: Sharing = "free"
    rotate_seconds: int = 0
    rotation: int = 0
    frozen_params: frozenset[Param] = frozenset()
    frozen_layers: frozenset[int] = frozenset()
    frozen_by_players: frozenset[Param] = frozenset()  # among the frozen parameters
    permits: frozenset[Permit] = frozenset()  # from the host, as is the budget
    budget: Budget = field(default_factory=Budget)
    budgets_given: int = 0
    lent: Allowance | None = None  # by what the room is working on. For as long as that lasts, it decides

    @property
    def stands_alone(self) -> bool:
        """No room of any class has its id, so it can be open while its class is not the present one."""
        return self.id == own_room_id(self.key)


def own_room_id(key: str) -> str:
    return f"own-{key}"


@dataclass
class BoardRecord:
    """A removed board keeps its record, so that its moves keep their name."""

    KIND: ClassVar[str] = "board"

    id: str
    number: int  # in the order of joining
    name: str
    room: str | None  # None while it is in no room
    on_screen: bool  # in a browser. Any other board has a broker account
    back_to: str | None = None  # while it is away from its class, the room there that awaits it; "" for none
