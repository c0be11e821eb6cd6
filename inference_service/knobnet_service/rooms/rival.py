"""Gradient descent as a rival: from the same start, at a pace that people can race."""

import bisect
import time
from dataclasses import dataclass, replace

from knobnet_service.network import Network
from knobnet_service.tasks.task import Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import Curve

STEPS_PER_SECOND = 2
_LONGEST_RACE_SECONDS = 1800
_MOST_WORK_SECONDS = 10


@dataclass(frozen=True)
class Rival:
    curve: Curve
    began: float  # on the service's clock

    def until(self, seconds: float) -> Curve:
        return self.curve[: bisect.bisect(self.curve, seconds, key=lambda point: point[0])]


def descend(task: Task, network: Network) -> Curve:
    """The whole race, worked out ahead in a worker process. The points thin out as it goes on."""
    if "adam" not in task.methods:
        raise KnobnetError(task.problem or task.why_no_cases or f"{task.title} has no gradient to follow.")
    recipe = replace(task.recipe, target=None, patience=None)
    if recipe.method == "swap":
        recipe = replace(recipe, method="adam")
    trainer = task.trainer(network.copy(), recipe)
    trainer.keeps_history = False
    curve, deadline = [(0.0, trainer.loss)], time.monotonic() + _MOST_WORK_SECONDS
    while curve[-1][0] < _LONGEST_RACE_SECONDS and time.monotonic() < deadline:
        trainer.step(1 + trainer.steps // 40)
        curve.append((trainer.steps / STEPS_PER_SECOND, trainer.loss))
    return curve
