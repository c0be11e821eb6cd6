"""Many networks of one shape, each with inputs of its own, in one forward pass."""

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Network, Tunable


class Drivers:
    """Networks like `network`, which is dense, with one row of `weights` each."""

    def __init__(self, network: Network, weights: Array) -> None:
        self._network = network
        self._tensors = {
            key: weights[:, block.offset : block.offset + block.size].reshape(-1, *block.shape).copy()
            for key, block in network.places.blocks.items()
        }

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self._tensors = {key: tensor[rows] for key, tensor in self._tensors.items()}

    def outputs(self, inputs: Array) -> Array:
        """A matrix product rounds differently in batches of different sizes. These sums never do."""
        x, number = inputs, 0
        for layer in self._network.layers:
            if isinstance(layer, Tunable):
                sums = np.add.reduce(np.multiply(self._tensors[number, "weight"], x[:, None], order="C"), axis=2)
                if layer.bias is not None:
                    sums += self._tensors[number, "bias"]
                number += 1
            else:
                sums = layer.sums(x)
            x = layer.activate(sums)
        return x
