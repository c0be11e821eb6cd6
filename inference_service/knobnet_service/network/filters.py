"""Part of the fast path: a convolution and the pools after it, for only some of its filters."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from knobnet_service.network.arrays import Array
from knobnet_service.network.images import Conv2D, Pool2D
from knobnet_service.network.layer import Layer


def pools_after(layers: Sequence[Layer], depth: int) -> list[Layer]:
    return list(takewhile(lambda layer: isinstance(layer, Pool2D), layers[depth + 1 :]))


def keeps_filters_apart(layers: Sequence[Layer], depth: int) -> bool:
    """Whether the layer is a convolution, each of whose filters makes one channel of what leaves its pools."""
    layer = layers[depth]
    mixes = (each.function.across_units for each in (layer, *pools_after(layers, depth)))
    return isinstance(layer, Conv2D) and not any(mixes)


def filter_sums(layer: Conv2D, windows: Array, filters: slice | list[int]) -> Array:
    """Those channels of `layer.sums(x)`, where `windows` is `layer.window.patches(x)`."""
    weight = layer.weight[filters]
    maps = (weight.reshape(len(weight), -1) @ windows.reshape(layer.fan_in, -1)).reshape(-1, *windows.shape[2:])
    if layer.bias is not None:
        maps += layer.bias[filters, None, None, None]
    return np.moveaxis(maps, -1, 0)
