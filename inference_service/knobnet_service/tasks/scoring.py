"""The one interface through which a room learns how good its network is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from knobnet_service.network import Array, Param


class Score:
    """`solved` is None for a task that gives no verdict. One without cases has no accuracy and no outputs."""

    caption: Sequence[str] = ()  # what an LCD says beside the loss, longest first
    lap_seconds: float | None = None

    def __init__(self, loss: float, solved: bool | None = None) -> None:
        self.loss, self.solved = loss, solved

    @property
    def accuracy(self) -> float | None:
        return None

    @property
    def outputs(self) -> Array:
        """[case, output], for the first few cases."""
        return np.empty((0, 0))


@dataclass
class Changes:
    """What has happened to a network since it was last scored: new `weights` if any, and then single `values`."""

    values: dict[Param, float] = field(default_factory=dict)
    weights: Array | None = None
    known: Score | None = None  # the score of the outcome, if a worker has it already


class Scoring(ABC):
    """Follows one run apart from the run's network, so that it can work on a thread while knobs go on turning."""

    is_slow = False  # a slow one is asked off the loop, and its scores come late
    is_sent_away = False  # a copy does the work in another process, and so gets all the weights each time

    @abstractmethod
    def score(self, changes: Changes) -> Score:
        """A quick one's score may work its details out on demand, until the next call. A slow one's is complete."""

    def first_score(self) -> Score:
        """Before any change. It is complete, so other runs with the same weights may share it."""
        return self.score(Changes())

    def release(self) -> None:  # noqa: B027
        """Free whatever only makes the next score quicker."""
