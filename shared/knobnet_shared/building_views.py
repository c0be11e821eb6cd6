"""What the tools for building show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Building:
    """A task without cases has only the first three."""

    run: int
    can_undo: bool
    players_can_undo: bool
    hidden: tuple[int, ...] = ()
    activation: str = ""
    output: str = ""
    noise: float | None = None  # None for data that has no such setting
    test_share: float = 0
    hidden_share: float = 0
    training_cases: int = 0
    test_cases: int = 0
