"""The slow part of beginning a run: keeping its task, making its network, and the first score."""

from dataclasses import dataclass, replace

from knobnet_service.network import Network
from knobnet_service.rooms.first_scores import first_score
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task

FIRST_CHALLENGE = "xor"


@dataclass(frozen=True)
class Parent:
    """The moment of another run from which a run takes its first weights."""

    run: int
    move: int | None  # None for a snapshot


@dataclass(frozen=True)
class Setup:
    task: Task
    network: Network
    scoring: Scoring
    score: Score
    start: Network  # never changes, so runs share it
    parent: Parent | None = None

    def again(self) -> "Setup":
        """For another run from the same start."""
        return replace(self, network=self.start.copy(), scoring=self.task.scoring(self.start))


class _Recorded(Scoring):
    """A run whose task is lost never changes, and keeps the loss that it had."""

    def __init__(self, loss: float) -> None:
        self._loss = loss

    def score(self, changes: Changes) -> Score:
        return Score(self._loss)


def set_up(task: Task, network: Network, parent: Parent | None = None, recorded_loss: float | None = None) -> Setup:
    """A lost task cannot score, so it reports the `recorded_loss`. Without one, it raises."""
    start = network.copy()
    scoring = _Recorded(recorded_loss) if task.problem and recorded_loss is not None else task.scoring(start)
    return Setup(task, start.copy(), scoring, first_score(task, start, scoring), start, parent)


class Setups:
    """Makes them on a thread."""

    def __init__(self, library: Library, tasks: TaskStore, jobs: Jobs) -> None:
        self._library, self._tasks, self._jobs = library, tasks, jobs

    def read_now(self, challenge: str) -> Task:
        """The challenge as its file has it now, kept for good."""
        return self._tasks.keep(self._library.load(challenge))

    async def read(self, challenge: str) -> Task:
        return await self._jobs.run("thread", self.read_now, challenge)

    async def stored(self, key: str) -> Task:
        return await self._jobs.run("thread", self._tasks.open, key)

    async def fresh(self, task: Task, seed: int | None = None) -> Setup:
        return (await self.several(task, 1, seed))[0]

    async def several(self, task: Task, count: int, seed: int | None = None) -> list[Setup]:
        """All from the same weights."""

        def make() -> list[Setup]:
            first = set_up(task, task.start(seed))
            return [first.again() if number else first for number in range(count)]

        return await self._jobs.run("thread", make)

    async def like(self, task: Task) -> Setup:
        """For a new room that follows another. It cannot follow it onto a lost task."""
        return await self.fresh(await self.read(FIRST_CHALLENGE) if task.problem else task)

    async def exactly(self, task: Task, network: Network, parent: Parent) -> Setup:
        return await self._jobs.run("thread", set_up, task, network, parent)

    async def child(self, task: Task, weights: Network, parent: Parent) -> Setup:
        """A new run from another: the task's own start, with those of the `weights` that fit."""
        network = await self._jobs.run("thread", task.start)
        network.take_fitting(weights)
        return await self.exactly(task, network, parent)
