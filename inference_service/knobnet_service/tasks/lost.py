"""What a run has in place of a task that cannot be read any more."""

from typing import Self

from knobnet_service.network import Network
from knobnet_service.tasks import grid
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Scoring
from knobnet_service.tasks.task import Origin, Packed, Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Kind

WHAT_REMAINS = "Its moves and weights are kept, and can be replayed and exported. Choose a challenge to go on."


class LostTask(Task):
    problem: str

    def __init__(self, name: str, title: str, problem: str) -> None:
        self.name, self.title, self.problem = name, title, problem
        self.goal = problem  # so every page that shows the task says it
        self.origin = Origin(name, "unknown")

    @classmethod
    def because(cls, name: str, title: str, cause: str) -> Self:
        return cls(name, title, f"This run cannot be scored: {cause.rstrip('.')}. {WHAT_REMAINS}")

    def start(self, seed: int | None = None) -> Network:
        raise KnobnetError(self.problem)

    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        return grid.fitting(network, layer, kind)

    def scoring(self, network: Network) -> Scoring:
        raise KnobnetError(self.problem)

    def pack(self) -> Packed:
        return Packed({"problem": self.problem}, {})

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        return cls(*(packed.description[key] for key in ("name", "title", "problem")))
