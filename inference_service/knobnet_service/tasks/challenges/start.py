"""Random start weights that a person or a trainer can work with."""

from collections.abc import Sequence

import numpy as np

from knobnet_service.network import Array, Layer, Network, Tunable
from knobnet_service.tasks.grid import Grid

AWAKE = 1e-9  # a sum that is above 0 only by rounding does not count


def scatter(network: Network, rng: np.random.Generator, spread: float | None, grid: Grid | None) -> None:
    """Uniform within ±spread, or with no spread as befits each layer's size."""
    if spread is None:
        network.randomize(rng)
    else:
        network.load_vector(rng.uniform(-spread, spread, network.size))
    if grid:
        network.load_vector(grid.snap(network.vector()))


def wake(network: Network, inputs: Array, grid: Grid | None) -> bool:
    """Turn each ReLU that no case gets through the other way round. False if one stays dead even so."""
    return _wake(network.layers, network.shaped(inputs), grid)


def _wake(layers: Sequence[Layer], x: Array, grid: Grid | None) -> bool:
    all_awake = True
    for layer in layers:
        for path in layer.paths:
            all_awake &= _wake(path, x, grid)
        if layer.function.can_die and (owner := layer.unit_owner):
            dead = _dead(owner, layer.sums(x))
            for tensor in (owner.weight, owner.bias):
                if tensor is not None:
                    tensor[dead] = grid.snap(-tensor[dead]) if grid else -tensor[dead]
            all_awake &= not _dead(owner, layer.sums(x))
        x = layer.activate(layer.sums(x))
    return all_awake


def _dead(owner: Tunable, sums: Array) -> list[int]:
    return np.flatnonzero(owner.unit_peaks(sums) <= AWAKE).tolist()
