"""Sweeping knobs over their ranges, as a worker process does it."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol, Self

import numpy as np

from knobnet_service.features.teaching.loss_surface import MOST_STOPS, MOST_WORK, SLOW_STOPS, LossSurface, sample
from knobnet_service.network import Array, Network, Param
from knobnet_service.rooms import Run
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.grid import Grid

NOTICEABLE = 0.002  # of the loss; a knob that can gain no more than this is best left where it is
_FEW_STOPS = 25
_ALL_WORK = 400_000_000  # shared among the curves that are wanted, so in a crowd fewer cases stand in for all
_LEAST_WORK = 10_000_000
_MANY_CURVES, _STOPS_AMONG_MANY = 12, 41


@dataclass(frozen=True, eq=False)
class Sweep:
    values: list[float]
    losses: list[float]
    sample: int | None  # how many cases stood in for all

    def best_from(self, value: float) -> float:
        """Where the knob is best turned to. Of equally good places, the nearest."""
        values, losses, lowest, best = self._prepared
        if lowest >= np.interp(value, values, losses) * (1 - NOTICEABLE):
            return value
        return min(best, key=lambda stop: abs(stop - value))

    @cached_property
    def _prepared(self) -> tuple[Array, Array, float, list[float]]:
        """Each turn of the knob asks."""
        values, losses = np.array(self.values), np.array(self.losses)
        return values, losses, losses.min(), values[losses == losses.min()].tolist()


@dataclass(frozen=True)
class SweepRequest:
    challenge: Challenge
    architecture: str
    weights: Array
    param: Param
    grid: Grid
    stops: int  # at most
    work: int  # multiplications, at most

    @classmethod
    def of(cls, challenge: Challenge, run: Run, param: Param, wanted: int) -> Self:
        needed = SLOW_STOPS * min(MOST_WORK, run.network.cost * len(challenge.train))
        work = min(needed, max(_LEAST_WORK, _ALL_WORK // wanted)) if wanted > 1 else needed
        stops = MOST_STOPS if wanted < _MANY_CURVES else _STOPS_AMONG_MANY
        return cls(challenge, run.info.architecture, run.network.vector(), param, run.grid(param), stops, work)

    def sweep(self) -> Sweep:
        return _sweep(self)


class Sweeping(Protocol):
    @property
    def work(self) -> int: ...

    def sweep(self) -> Sweep: ...


def sweep_all(requests: list[Sweeping]) -> list[Sweep]:
    return [request.sweep() for request in requests]


def _sweep(request: SweepRequest) -> Sweep:
    train, param = request.challenge.train, request.param
    network = _blank(request.architecture).viewing(request.weights)
    cases, most_stops = sample(network, train), request.stops
    if SLOW_STOPS * network.cost * len(cases) > request.work:
        cases, most_stops = sample(network, train, request.work // _FEW_STOPS), _FEW_STOPS
    grids = {(param.layer, param.kind): request.grid}
    surface = LossSurface(network, cases, request.challenge.loss, grids, np.empty(0, bool), None)
    value, stops = network.get(param), surface.stops(param, most_stops)
    values = np.union1d(stops[np.abs(stops - value) > np.ptp(stops) * 1e-6], [value])
    losses = [float(f"{loss:.6g}") for loss in surface.sweep(param, values).tolist()]
    return Sweep(values.tolist(), losses, None if cases is train else len(cases))


@lru_cache(maxsize=8)
def _blank(architecture: str) -> Network:
    return Network.from_architecture(json.loads(architecture))
