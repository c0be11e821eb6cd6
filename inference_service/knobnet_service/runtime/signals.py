"""Two ways for a lower layer to let a higher one know of a change, without knowing who listens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Signal(Generic[P]):
    """Calls its listeners at once."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, None]] = []

    def listen(self, listener: Callable[P, None]) -> None:
        self._listeners.append(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)


@dataclass
class Revision:
    """Rises with every change. Readers compare it with the number that they saw last."""

    number: int = 0

    def bump(self) -> None:
        self.number += 1
