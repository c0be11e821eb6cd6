"""Why a network is stuck."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.network import Array, Dataset, Layer, Network, Param, Tunable
from knobnet_service.network.arrays import NOISE, chunks
from knobnet_service.network.forward import every_stage

Trouble = Literal["dead", "saturated", "limit", "minimum"]

FLAT = 0.02  # of the activation's steepest slope
MOST_FINDINGS = 3  # of each kind


@dataclass(frozen=True)
class Finding:
    trouble: Trouble
    param: Param | None = None  # the knob at its limit, or the unit's bias (its first weight, if it has no bias)

    def concerns(self, param: Param) -> bool:
        if self.param is None:
            return True
        if self.trouble == "limit":
            return param == self.param
        return (param.layer, param.index[0]) == (self.param.layer, self.param.index[0])


def idle_units(surface: LossSurface) -> Iterator[Finding]:
    """Units through which no case's error can pass back."""
    network = surface.network
    found: dict[Trouble, list[Param]] = {"dead": [], "saturated": []}
    for (layer, owner), (steepest, highest, miss) in _peaks(network, surface.dataset).items():
        function = layer.function
        idle = (steepest == 0 if function.can_die else steepest < FLAT * (function.steepest or 0)) & (miss > 0.1)
        number = network.tunable.index(owner)
        for unit in np.flatnonzero(idle).tolist():
            first_weight = Param(number, "weight", (unit, *[0] * (owner.weight.ndim - 1)))
            param = first_weight if owner.bias is None else Param(number, "bias", (unit,))
            if surface.free[network.position(param)]:
                off = function.can_die and highest[unit] <= NOISE  # a ReLU6 is flat at its top too
                found["dead" if off else "saturated"].append(param)
    return (Finding(trouble, param) for trouble, params in found.items() for param in params[:MOST_FINDINGS])


def _peaks(network: Network, dataset: Dataset) -> dict[tuple[Layer, Tunable], Array]:
    """For each layer that can be flat, and the owner of its units: each unit's largest slope, sum and miss.

    A flat output is fine if it is right. A hidden unit has no target, so its miss is infinite.
    """
    peaks: dict[tuple[Layer, Tunable], Array] = {}
    for cases in chunks(len(dataset), network.units):
        for stage in every_stage(network.trace(dataset.inputs[cases])):
            layer, owner = stage.layer, stage.layer.unit_owner
            if owner is None or not (layer.function.can_die or layer.function.steepest):
                continue
            slopes = layer.delta(stage.sums, stage.activations, np.ones_like(stage.sums))
            miss = np.full(len(owner.weight), np.inf)
            if layer is network.layers[-1] and len(miss) == network.output_size:
                miss = np.abs(stage.activations.reshape(-1, len(miss)) - dataset.targets[cases]).max(axis=0)
            newest = np.stack([owner.unit_peaks(slopes), owner.unit_peaks(stage.sums), miss])
            peaks[layer, owner] = np.maximum(peaks.get((layer, owner), newest), newest)
    return peaks


def knobs_at_limit(surface: LossSurface) -> Iterator[Finding]:
    """Knobs at an end of their range, where a further tenth of that range would be worth having."""
    low, high, step = surface.ranges()
    values, gradient = surface.network.vector(), surface.gradient()
    pressing = np.abs(values - np.where(gradient > 0, low, high)) <= step / 2  # beyond an end, a knob goes on
    wanted = np.abs(gradient) * (high - low) / 10 > surface.loss() / 20
    for position in np.flatnonzero(pressing & wanted & surface.free)[:MOST_FINDINGS].tolist():
        yield Finding("limit", surface.network.param_at(position))
