"""The forward pass: each layer's activations are the next layer's inputs."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from knobnet_service.network.arrays import Array, bounded, chunks
from knobnet_service.network.layer import Layer
from knobnet_service.network.sequences import Attention


class Stage(NamedTuple):
    """What happened in one layer. Each array has the cases along its first axis."""

    layer: Layer
    inputs: Array
    sums: Array
    activations: Array
    held: Sequence[list["Stage"]] = ()  # what happened along each of the layer's `paths`

    @property
    def attention(self) -> Array | None:
        """[case, position, position looked at], if this is an attention layer."""
        return self.layer.attention(self.inputs) if isinstance(self.layer, Attention) else None


def forward(layers: Sequence[Layer], x: Array) -> Array:
    for layer in layers:
        x = layer.activate(layer.sums(x))
    return x


def forward_in_chunks(layers: Sequence[Layer], x: Array, width: int, dtype: type = np.float64) -> Array:
    """The same for any number of cases, where one case needs `width` numbers at a time."""
    return np.concatenate([forward(layers, x[cases].astype(dtype, copy=False)) for cases in chunks(len(x), width)])


def trace(layers: Sequence[Layer], x: Array, rounded: Callable[[Array], Array] = np.asarray) -> list[Stage]:
    """The same again, keeping everything on the way: to show it, or to go back over it.

    A worked example goes on from numbers that are `rounded`.
    """
    stages = []
    for layer in layers:
        held = [trace(path, x, rounded) for path in layer.paths]
        ends = [path[-1].activations if path else x for path in held]
        sums = rounded(bounded(reduce(np.add, ends) if held else layer.sums(x)))
        stages.append(Stage(layer, x, sums, rounded(layer.activate(sums)), held))
        x = stages[-1].activations
    return stages


def every_stage(stages: Sequence[Stage]) -> Iterator[Stage]:
    """With the stages that others hold, in the order in which they were worked out."""
    for stage in stages:
        for path in stage.held:
            yield from every_stage(path)
        yield stage
