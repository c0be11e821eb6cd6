"""What a room's page shows of the boards that feed its network."""

from dataclasses import dataclass, replace
from typing import Self

from knobnet_shared.initials import NamesPeople, RoomName, initials


@dataclass(frozen=True)
class LiveCase:
    board: str
    name: str  # the board's
    input_names: list[str]  # as the board calls them, or else as the challenge does
    inputs: list[float] | None  # None if they are too many to show
    output_names: list[str]  # of a network that is made for this board
    outputs: list[float]  # the first few; none if there is a problem
    problem: str | None


@dataclass(frozen=True)
class RecordedCase:
    inputs: list[float]  # the first few
    targets: list[float]


@dataclass(frozen=True)
class LiveCases(NamesPeople):
    run: int
    cases: list[LiveCase]
    recorded: list[RecordedCase]  # oldest first
    takes_more: bool  # whether a case can be added to those of the room's task

    def with_initials(self, room_name: RoomName) -> Self:
        return replace(self, cases=[replace(case, name=initials(case.name)) for case in self.cases])
