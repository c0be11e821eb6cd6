"""The rules that a room's gate asks before any weight changes. A feature may put one of its own on a room."""

from collections.abc import Mapping
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network.places import Places
from knobnet_service.rooms.muting import Mutes, neuron_of
from knobnet_service.rooms.records import BoardRecord, RoomRecord
from knobnet_service.rooms.run import Run
from knobnet_service.runtime import Clock
from knobnet_service.store import Store
from knobnet_shared.allowance import Allowance
from knobnet_shared.errors import ErrorKind, KnobnetError
from knobnet_shared.messages import Param
from knobnet_shared.names import lcd_text
from knobnet_shared.views import Hints, How

# What can be locked besides the weights. members: who is in the room. newcomers: students who come by themselves.
# design: building and freezing.
Setting = Literal["run", "design", "members", "newcomers", "hints", "rival"]
MOST_FROZEN = 2000  # single parameters
Selection = list[int] | NDArray[np.bool_]  # of places


class Refusal(KnobnetError):
    """Why a change was not made. `short` has wordings for an LCD, longest first."""

    def __init__(self, kind: ErrorKind, message: str, *short: str) -> None:
        super().__init__(message, kind)
        self.short = short


class Member(Protocol):
    """A board, as its room knows it."""

    record: BoardRecord
    online: bool
    left_at: float

    @property
    def param(self) -> Param: ...

    def go_to_start(self) -> None: ...

    def go_to_own_part(self) -> None: ...


class Rule:
    """Allows everything. A rule overrides what it has a say in."""

    def closes(self, how: How) -> Refusal | None:
        """Why no weight at all may be changed in this way now."""
        return None

    def bars(self, board: str, param: Param) -> Refusal | None:
        """Why this board may not change this parameter."""
        return None

    def pins(self, how: How) -> Selection:
        """The places that keep their values when all weights are set at once."""
        return []

    def locks(self, setting: Setting) -> str | None:
        """Why this setting may not be changed now."""
        return None

    def hints(self) -> Hints | None:
        """The level that takes the place of the room's own."""
        return None

    def allowance(self) -> Allowance | None:
        """What takes the place of the room's own leave to build and train. Its budget binds the host too."""
        return None

    def time_of_move(self) -> float | None:
        """The run's clock, if the rule keeps it."""
        return None


class Storable(Rule):
    """Nothing changes that could not be scored and stored."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._task = store, run.task

    def closes(self, how: How) -> Refusal | None:
        if self._store.problem:
            return Refusal("storage", self._store.problem, "Cannot save!")
        return Refusal("closed", self._task.problem, "challenge gone", "gone") if self._task.problem else None


class Freeze(Rule):
    """Nothing moves a frozen parameter."""

    def __init__(self, record: RoomRecord, places: Places) -> None:
        self._record, self._places = record, places

    @property
    def covers_any(self) -> bool:
        return bool(self._record.frozen_params or self._record.frozen_layers)

    def covers(self, param: Param) -> bool:
        return param.layer in self._record.frozen_layers or param in self._record.frozen_params

    def bars(self, board: str, param: Param) -> Refusal | None:
        if not self.covers(param):
            return None
        who = "A player" if param in self._record.frozen_by_players else "The host"
        return Refusal("frozen", f"{who} has frozen this parameter.", "frozen")

    def pins(self, how: How) -> Selection:
        return self.mask()

    def mask(self) -> NDArray[np.bool_]:
        frozen = np.zeros(self._places.size, bool)
        frozen[[self._places.place(param) for param in self._record.frozen_params]] = True
        for block in self._places.blocks.values():
            frozen[block.offset : block.offset + block.size] |= block.layer in self._record.frozen_layers
        return frozen


class Silence(Rule):
    """Neither a knob nor a trainer moves a muted neuron. Other weights that are set all at once end its muting."""

    def __init__(self, mutes: Mutes) -> None:
        self._mutes = mutes

    def bars(self, board: str, param: Param) -> Refusal | None:
        if neuron_of(param) not in self._mutes:
            return None
        return Refusal("frozen", "This neuron or filter is muted. Bring it back under Inside first.", "muted")

    def pins(self, how: How) -> Selection:
        return self._mutes.places() if how == "train" else []


class Holding(Rule):
    """A parameter belongs to the knob that is turning it, also against a trainer."""

    def __init__(self, run: Run, members: Mapping[str, Member], clock: Clock) -> None:
        self._run, self._members, self._clock = run, members, clock

    def bars(self, board: str, param: Param) -> Refusal | None:
        hold = self._run.holds.get(param)
        if hold is None or hold.board == board or hold.until <= self._clock.now:
            return None
        name = self._members[hold.board].record.name
        short = lcd_text(name)
        return Refusal("held", f"{name} is turning this parameter.", f"{short} has it", f"by {short[:13]}")

    def pins(self, how: How) -> Selection:
        return [self._run.places.place(param) for param in self._run.holds if how == "train"]
