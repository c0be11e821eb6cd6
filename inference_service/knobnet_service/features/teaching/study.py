"""The coach's analysis of a network: findings and a plan. It runs in a worker process."""

from dataclasses import dataclass
from time import thread_time

from knobnet_service.features.teaching.diagnoses import Finding, idle_units, knobs_at_limit
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.planner import WORTHWHILE, Plan, make_plan

SURVEYED = 200  # with more free parameters, no local minimum is looked for
SURVEY_SECONDS = 0.5


@dataclass(frozen=True)
class Request:
    plan_always: bool = False
    plan_if_stuck: bool = False
    plan_seconds: float = 1.5  # of processor time
    earlier: Plan | None = None


@dataclass(frozen=True)
class Study:
    findings: list[Finding]
    plan: Plan | None


def study(surface: LossSurface, request: Request) -> Study:
    """For a network that is not solved."""
    stuck = _is_in_a_minimum(surface)
    findings = [*idle_units(surface), *knobs_at_limit(surface), *[Finding("minimum")] * stuck]
    planning = request.plan_always or (request.plan_if_stuck and stuck)
    return Study(findings, make_plan(surface, request.plan_seconds, request.earlier) if planning else None)


def _is_in_a_minimum(surface: LossSurface) -> bool:
    """Whether no single knob helps. False if there is no time to try them all."""
    if not 0 < surface.free.sum() <= SURVEYED:
        return False
    deadline, worthwhile = thread_time() + SURVEY_SECONDS, surface.loss() * (1 - WORTHWHILE)
    knobs = surface.influential(SURVEYED)
    return all(thread_time() < deadline and surface.best_stop(param)[1] > worthwhile for param in knobs)
