"""What is stored about a room's training, so that a restart can say that it stopped, and Undo still works."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple

from knobnet_service.network import Array
from knobnet_service.rooms import archive
from knobnet_service.store.schema import open_for_reading
from knobnet_service.training import Recipe


class Stretch(NamedTuple):
    """What one Undo takes back: Play with its pauses, or one step. These are the numbers of the trainer's moves."""

    first: int
    last: int


@dataclass
class TrainingRecord:
    """Under the room's key."""

    KIND: ClassVar[str] = "training"

    run: int
    recipe: Recipe
    playing: bool = False
    undoable: list[Stretch] = field(default_factory=list)
    played_until: int | None = None  # the last move of the newest stretch, if Play made it


def read_stretch(path: Path, run: int, stretch: Stretch) -> tuple[Array, Array]:
    """The weights before it, and as it left them."""
    with open_for_reading(path) as database:
        before = archive.read_state(database, run, stretch.first - 1)[1]
        return before, archive.read_checkpoint(database, run, stretch.last)[1]
