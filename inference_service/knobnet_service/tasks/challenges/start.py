"""Random start weights that a person or a trainer can work with."""

import numpy as np

from knobnet_service.network import Array, Network, Tunable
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
    all_awake = True
    x = network.shaped(inputs)
    for layer in network.layers:
        if isinstance(layer, Tunable) and layer.function.can_die:
            dead = _dead(layer, x)
            for tensor in (layer.weight, layer.bias):
                if tensor is not None:
                    tensor[dead] = grid.snap(-tensor[dead]) if grid else -tensor[dead]
            all_awake &= not _dead(layer, x)
        x = layer.activate(layer.sums(x))
    return all_awake


def _dead(layer: Tunable, x: Array) -> list[int]:
    return np.flatnonzero(layer.unit_peaks(layer.sums(x)) <= AWAKE).tolist()
