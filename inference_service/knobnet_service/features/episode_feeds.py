"""What a room's network does in its world, and what a trainer's population does there."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from knobnet_service.rooms import Room, Rooms, Run
from knobnet_service.rooms.views import episodes
from knobnet_service.runtime import Clock, Feature, Jobs, Source
from knobnet_service.tasks import worlds
from knobnet_service.tasks.worlds import WorldTask
from knobnet_shared import feeds
from knobnet_shared.world_views import Episode, Population

EPISODE_BYTES_PER_SECOND = 17_000
POPULATION_BYTES_PER_SECOND = 6_000
REST_SECONDS = 0.7  # without a new episode, and then the fine one follows the rough
_BUSY_SECONDS = 2.0
_SECONDS_PER_ROAD = 0.05  # about eight times as long as driving it takes
_COST_OF_A_STEP = 50_000  # multiplications that take as long as the rest of a step
_POPULATION_SAMPLES = 80  # in the longest episode


class EpisodeFeeds(Feature):
    def __init__(self, rooms: Rooms, tried_in: Callable[[Room], object], jobs: Jobs, clock: Clock) -> None:
        self._rooms, self._tried_in, self._jobs, self._clock = rooms, tried_in, jobs, clock
        self._newest: WeakKeyDictionary[Run, tuple[int, float]] = WeakKeyDictionary()  # its edits, and since when

    def sources(self) -> Iterator[Source[Any, Any]]:
        source = self._rooms.source
        yield source(feeds.EPISODE, self._episode, self._episode_state, self._interval, _episode_bytes)
        yield source(feeds.POPULATION, self._population, self._population_state, 1, POPULATION_BYTES_PER_SECOND, True)

    def _detail(self, run: Run) -> episodes.Detail:
        edits, since = self._newest.get(run, (None, 0.0))
        if edits != _edits(run):
            _, since = self._newest[run] = _edits(run), self._clock.now
        return episodes.FINE if self._clock.now - since >= REST_SECONDS else episodes.ROUGH

    def _episode_state(self, room: Room) -> object:
        return room.run.id, _edits(room.run), self._detail(room.run)

    def _episode(self, room: Room) -> Episode | Awaitable[Episode | None] | None:
        run = room.run
        how = run.score, run.id, _edits(run), run.count, self._detail(run)
        if not episodes.is_on_road(run.task):
            return episodes.episode(run.task, run.network, *how)
        return self._jobs.run("thread", episodes.episode, run.task, run.network.copy(), *how)

    def _interval(self, room: Room) -> float:
        """A world's episode is there already. The road is driven for the feed, so busy rooms take turns on it."""
        if not episodes.is_on_road(room.run.task):
            return 0.03
        recent = (run for run, (_, since) in self._newest.items() if self._clock.now - since < _BUSY_SECONDS)
        busy = sum(episodes.is_on_road(run.task) for run in recent)
        return max(busy, 2) * _SECONDS_PER_ROAD * (1 + room.run.network.cost / _COST_OF_A_STEP)

    def _population_state(self, room: Room) -> object:
        tried = self._tried_in(room)
        return room.run.id, tried.generation if isinstance(tried, worlds.Population) else None

    def _population(self, room: Room) -> Population:
        run, tried = room.run, self._tried_in(room)
        if not (isinstance(tried, worlds.Population) and isinstance(run.task, WorldTask)):
            return Population(run.id, 0, [])
        world = run.task.world
        every = world.steps * world.step_seconds / _POPULATION_SAMPLES
        return Population(run.id, tried.generation, [episodes.course(world, each, every) for each in tried.episodes])


def _edits(run: Run) -> int:
    """A world's episode comes with its score, which may trail the weights."""
    return run.edits_scored if isinstance(run.task, WorldTask) else run.edits


def _episode_bytes(room: Room) -> int:
    """A second. A trainer's population takes its share out of them."""
    return EPISODE_BYTES_PER_SECOND - POPULATION_BYTES_PER_SECOND * room.run.is_being_trained
