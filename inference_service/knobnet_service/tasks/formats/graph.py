"""Finds the row in a framework's graph: parts that follow each other, each one step or a fork that joins again."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from knobnet_service.network.arrays import require

JOINS = "it joins two branches, which Knobnet can do only by adding them, as a skip connection does."


class Step(NamedTuple):
    """An operator or a layer, with the names of the values that it takes from other steps and of the one it makes."""

    sources: Sequence[str]
    result: str
    work: Any


class Part(NamedTuple):
    """Only `start` goes in, and only the last step's result comes out."""

    start: str
    steps: Sequence[Step]

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def forks(self) -> bool:
        return len(self.last.sources) > 1

    def branches(self) -> tuple[list[Step], list[Step]]:
        """The steps that lead to each of the two values that the last step joins."""
        require(len(self.last.sources) == 2, "it joins more than two branches.")
        one, other = (leading_to(source, self.steps) for source in self.last.sources)
        apart = len(one) + len(other) < len(self.steps)
        require(apart, "its two branches cross. Skip connections may follow or hold each other, but not overlap.")
        return one, other


def leading_to(end: str, steps: Sequence[Step]) -> list[Step]:
    """Those of the steps that `end` depends on. A step comes after its sources."""
    needed, found = {end}, []
    for step in reversed(steps):
        if step.result in needed:
            needed.update(step.sources)
            found.append(step)
    return found[::-1]


def parts(start: str, steps: Sequence[Step]) -> Iterator[Part]:
    """A part ends where no later step needs any value but the newest."""
    last_use = {source: number for number, step in enumerate(steps) for source in step.sources}
    made = {start}
    first, needed_until = 0, last_use.get(start, 0)
    for number, step in enumerate(steps):
        require(step.sources and made.issuperset(step.sources) and step.result not in made, "its graph is damaged.")
        made.add(step.result)
        if needed_until <= number:
            yield Part(start, steps[first : number + 1])
            start, first = step.result, number + 1
        needed_until = max(needed_until, last_use.get(step.result, 0))
