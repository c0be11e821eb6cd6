"""What a trainer remembers from step to step."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from knobnet_service.network import Array


class EpochLosses(NamedTuple):
    epoch: int  # 0 is before any training
    train: float
    test: float | None  # on the held-out cases, if there are any

    @property
    def deciding(self) -> float:
        """The loss by which the best epoch is chosen."""
        return self.train if self.test is None else self.test


class BestEpoch(NamedTuple):
    losses: EpochLosses
    weights: Array


@dataclass(eq=False)
class State:
    """All that a trainer remembers besides the weights. It holds no data, so it is cheap to send to a worker."""

    steps: int = 0
    epoch_length: int = 0  # in steps, when it was last trained
    shift: int = 0  # added to the steps, it keeps the count of epochs right when their length has changed
    work: int = 0  # parameters × cases seen: the same on any machine
    reached: bool = False  # whether the loss was at the target when last measured
    stalled: bool = False  # whether the recipe's patience had run out by then
    best: BestEpoch | None = None  # of the epochs that were measured
    velocity: Array | None = None  # the running mean of the gradient
    energy: Array | None = None  # the running mean of its square
    own: dict[str, Any] = field(default_factory=dict)  # whatever else a kind of trainer needs
