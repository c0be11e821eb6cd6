"""A network's drive through a world, or along the article's road, as a page plays it back."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeGuard

import numpy as np

from knobnet_service.network import Array, Network, Tunable
from knobnet_service.rooms.views.series import packed
from knobnet_service.tasks import worlds
from knobnet_service.tasks.challenges import Challenge, road
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_service.tasks.worlds import World, WorldScore, WorldTask
from knobnet_shared.formatting import format_fixed
from knobnet_shared.world_views import BalanceScenery, Course, Episode, RoadScenery, Scenery, TrackScenery

MOST_LIT = 24  # neurons in a layer: as many as the diagram draws
_ENDINGS = {
    "crash": "Crashed after {}",
    "stalled": "Stopped after {}",
    "wrong-way": "Turned round after {}",
    "fell": "Fell after {}",
    "off-track": "Left the rail after {}",
    "time": "Lasted all {}",
}
_CRASHES = ("crash", "wrong-way", "fell", "off-track")


class Detail(NamedTuple):
    path_samples: int
    value_bytes: int


ROUGH, FINE = Detail(72, 280), Detail(1000, 6500)


@dataclass(frozen=True)
class Recording:
    network: Network
    scenery: Scenery
    step_seconds: float
    poses: Array
    inputs: Array  # a row for each pose
    crashes: list[int]  # steps
    outcome: str


def is_on_road(task: Task) -> TypeGuard[Challenge]:
    return isinstance(task, Challenge) and task.display == "car"


def record(task: Task, network: Network, score: Score) -> Recording | None:
    """A world's is in its score already. The road is driven now, which takes some milliseconds."""
    if isinstance(task, WorldTask) and isinstance(score, WorldScore):
        return _of_world(task.world, network.viewing(score.weights), score)
    return _of_road(task, network) if is_on_road(task) else None


def episode(
    task: Task, network: Network, score: Score, run: int, edits: int, move: int, detail: Detail = FINE
) -> Episode | None:
    if (recording := record(task, network, score)) is None:
        return None
    values, neurons = _values(recording.network, recording.inputs)
    steps, step_seconds = len(recording.poses) - 1, recording.step_seconds
    return Episode(
        run=run,
        edits=edits,
        move=move,
        scenery=recording.scenery,
        seconds=round(steps * step_seconds, 6),
        steps=steps,
        path=packed(recording.poses, 16, detail.path_samples),
        values=packed(values, 8, detail.value_bytes // values.shape[1]),
        neurons=neurons,
        crashes=[round(step * step_seconds, 6) for step in recording.crashes],
        outcome=recording.outcome,
    )


def course(world: World, driven: worlds.Episode, every: float, measured: bool = False) -> Course:
    """A position `every` so many seconds, to 8 bits. A `measured` one is finer, and has the distance too."""
    seconds, rows = driven.steps * world.step_seconds, _poses(world, driven)[:, :2]
    if measured:
        rows = np.column_stack([rows, driven.states[:, world.state_names.index("distance")]])
    path = packed(rows, 16 if measured else 8, 1 + round(seconds / every))
    return Course(round(seconds, 6), path, driven.ending in _CRASHES)


@lru_cache(maxsize=32)
def scenery_of(world: World) -> TrackScenery | BalanceScenery:
    plain = world.scenery()
    if world.name == "balance":
        longest = world.steps * world.step_seconds
        return BalanceScenery("balance", plain["limit"], plain["angle_limit"], plain["pole"], longest)
    centre, rays = packed(np.array(plain["centre"]) * [1, -1], 16), [-round(ray, 4) for ray in plain["rays"]]
    return TrackScenery("track", centre, plain["length"], plain["width"], plain["car"][0], rays, plain["range"])


def _poses(world: World, driven: worlds.Episode) -> Array:
    signs = {"position": 1, "angle": 1} if world.name == "balance" else {"x": 1, "y": -1, "heading": -1}
    return np.column_stack([sign * driven.states[:, world.state_names.index(name)] for name, sign in signs.items()])


def _of_world(world: World, network: Network, score: WorldScore) -> Recording:
    """The first start is shown, unless it succeeds where another fails."""
    first = score.episode
    succeeded = first.lap_seconds is not None if world.has_laps else first.steps == world.steps
    driven = score.worst if succeeded and not score.solved else first
    outcome = _outcome(world, driven) + ("" if driven is first else ", from the hardest start")
    inputs = np.concatenate([driven.inputs, driven.inputs[-1:]])
    crashes = [driven.steps] if driven.ending in _CRASHES else []
    return Recording(network, scenery_of(world), world.step_seconds, _poses(world, driven), inputs, crashes, outcome)


def _outcome(world: World, driven: worlds.Episode) -> str:
    achieved = f"{int(driven.achieved):,} {world.unit}"
    if driven.ending == "stalled" and driven.achieved == 0:
        return "Stands still"
    ending = f"Drove {achieved}" if world.has_laps and driven.ending == "time" else _ENDINGS[driven.ending]
    lap = "" if driven.lap_seconds is None else f"Lap in {format_fixed(driven.lap_seconds, 1)} s. "
    return lap + ending.format(achieved)


def _of_road(challenge: Challenge, network: Network) -> Recording:
    poses, inputs, crashes = road.drive(network, challenge.train)
    sizes = road.HALF_WIDTH, road.CAR_LENGTH, road.CAR_WIDTH, list(road.REACHES)
    scenery = RoadScenery("road", *sizes, road.reports_closeness(network))
    outcome = {0: "No crashes", 1: "1 crash"}.get(len(crashes), f"{len(crashes)} crashes")
    return Recording(network, scenery, road.STEP, poses, inputs, crashes, outcome)


def _values(network: Network, inputs: Array) -> tuple[Array, list[int]]:
    """The inputs; what the first tunable layer receives, if that differs; and what each one passes on."""
    if not (network.is_dense and network.tunable and max(shape[0] for shape in network.shapes) <= MOST_LIT):
        return np.column_stack([inputs, network.predict(inputs)]), []
    stages = network.trace(inputs)
    columns = [*(stage.inputs for stage in stages if isinstance(stage.layer, Tunable)), stages[-1].activations]
    return np.column_stack([inputs] * (network.depths[0] > 0) + columns), [column.shape[1] for column in columns]
