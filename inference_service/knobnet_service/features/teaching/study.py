"""The coach's analysis of a network: best knob values, findings and a plan. It runs in a worker process."""

from collections.abc import Collection
from dataclasses import dataclass
from time import thread_time

from knobnet_service.features.teaching.diagnoses import Finding, idle_units, knobs_at_limit
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.planner import WORTHWHILE, Plan, make_plan
from knobnet_service.network import Param

SURVEYED = 200  # with more free parameters, only those under a cursor are surveyed
SURVEY_SECONDS = 0.5
NOTICEABLE = 0.002  # of the loss; a knob that can gain no more than this is best left where it is


@dataclass(frozen=True)
class Request:
    cursors: Collection[Param] = ()
    plan_always: bool = False
    plan_if_stuck: bool = False
    plan_seconds: float = 1.5  # of processor time
    earlier: Plan | None = None


@dataclass(frozen=True)
class Study:
    best: dict[Param, float]  # for each knob that was surveyed, the lowest point of its curve
    findings: list[Finding]
    plan: Plan | None


def study(surface: LossSurface, request: Request) -> Study:
    """For a network that is not solved."""
    free = int(surface.free.sum())
    everything = surface.influential(SURVEYED) if free <= SURVEYED else []
    deadline = thread_time() + SURVEY_SECONDS
    lowest: dict[Param, tuple[float, float]] = {}
    for param in dict.fromkeys([*request.cursors, *everything]):
        if surface.free[surface.network.position(param)] and (not lowest or thread_time() < deadline):
            lowest[param] = surface.best_stop(param)
    now = surface.loss()
    stuck = 0 < free == len(lowest) and min(loss for _, loss in lowest.values()) > now * (1 - WORTHWHILE)
    best = {
        param: value if loss < now * (1 - NOTICEABLE) else surface.network.get(param)
        for param, (value, loss) in lowest.items()
    }
    findings = [*idle_units(surface), *knobs_at_limit(surface), *[Finding("minimum")] * stuck]
    planning = request.plan_always or (request.plan_if_stuck and stuck)
    plan = make_plan(surface, request.plan_seconds, request.earlier) if planning else None
    return Study(best, findings, plan)
