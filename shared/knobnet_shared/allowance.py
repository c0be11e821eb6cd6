"""What a room's players may do beyond turning knobs, and how much of it."""

from dataclasses import dataclass
from typing import Literal

from knobnet_shared.messages import Message, require

Permit = Literal["build", "train", "talk"]  # talk: give the language model one's own texts, and have it write on

WORKSHOP: tuple[Permit, ...] = ("build", "train")  # the permits that a budget is about
MOST_PARAMETERS = 1_000_000
MOST_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Budget(Message):
    """None is no limit."""

    parameters: int = 500  # of a network that is built
    seconds: float | None = 600  # of training
    work: int | None = None  # of training. Unlike seconds, it buys as much on a busy host as on an idle one

    def __post_init__(self) -> None:
        require(1 <= self.parameters <= MOST_PARAMETERS, f"a budget has 1 to {MOST_PARAMETERS:,} parameters")
        require(self.seconds is None or 0 < self.seconds <= MOST_SECONDS, "a budget's time is above 0, up to 24 hours")
        require(self.work is None or self.work > 0, "a budget's work is above 0")


@dataclass(frozen=True)
class Allowance:
    permits: tuple[Permit, ...] = ()
    budget: Budget = Budget()
    account: str = ""  # time and work count from zero whenever this changes
    fixed_data: bool = False  # the noise, the share of training cases and the loss stay as they are
