"""What a world is: sensors in, controls out, and the physics between. To add one, write a subclass, and list it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array

Flags = NDArray[np.bool_]


class World(ABC):
    """It works on many episodes at once: a state is [quantity, episode], and inputs and outputs are [episode, number].

    Each episode's numbers must depend on that episode alone, so that a score is the same in any batch.
    """

    name: ClassVar[str]
    input_names: ClassVar[tuple[str, ...]]
    output_names: ClassVar[tuple[str, ...]]
    short_names: ClassVar[tuple[str, ...]]  # of the inputs, for an LCD
    state_names: ClassVar[tuple[str, ...]]  # of the rows that are recorded; a state may have more
    step_seconds: ClassVar[float]
    steps: ClassVar[int]  # in the longest episode
    goal: ClassVar[float]  # what an episode must achieve to miss nothing
    enough: ClassVar[float]  # and how much of that solves it
    unit: ClassVar[str]  # of both
    rule: ClassVar[str]  # when it is solved, in words
    has_laps: ClassVar[bool] = False
    usual_starts: ClassVar[int]

    starts: Array  # the states that a network is scored from. The first one is shown, and raced

    @abstractmethod
    def __init__(self, seed: int, starts: int) -> None:
        """The seed decides the starts, and the scenery if that can vary."""

    @abstractmethod
    def sense(self, state: Array) -> Array:
        """The network's inputs."""

    @abstractmethod
    def step(self, state: Array, outputs: Array) -> Array:
        """The state one step later."""

    @abstractmethod
    def endings(self, state: Array) -> dict[str, Flags]:
        """For each way in which an episode can end early, which ones just have. The first that applies counts."""

    @abstractmethod
    def achieved(self, state: Array, steps: Array) -> Array:
        """How much of the goal, for episodes that have ended in this state after so many steps."""

    @abstractmethod
    def solves(self, achieved: Array) -> bool:
        """By what one network has achieved from each start."""

    @abstractmethod
    def scenery(self) -> dict[str, Any]:
        """What stands still, as plain JSON."""

    def lap_seconds(self, states: Array) -> float | None:
        """When the first lap was complete. `states` is [step, quantity]."""
        return None
