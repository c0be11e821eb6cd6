"""Muted neurons and filters. A muted one's weights are 0, and what they were is kept here until it is brought back."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from knobnet_service.network import Array, Network, Param, Tunable
from knobnet_service.network.places import Places
from knobnet_shared.errors import KnobnetError

MOST_MUTED = 256  # neurons and filters
MOST_KEPT = 200_000  # their parameters
_SILENCING_BIAS = -30.0  # for an activation that makes something of a sum of 0, as the sigmoid does

Neuron = tuple[int, int]  # its layer, and its number there. A filter is one too


@dataclass(frozen=True)
class Muted:
    layer: int
    neuron: int
    kept: list[float]  # its weights, and then its bias


def neuron_of(param: Param) -> Neuron:
    return param.layer, param.index[0]


def places_of(places: Places, neuron: Neuron) -> list[int]:
    """Of its weights, and then of its bias."""
    layer, number = neuron
    weights, biases = places.blocks[layer, "weight"], places.blocks.get((layer, "bias"))
    count = weights.size // weights.shape[0]
    first = weights.offset + number * count
    return [*range(first, first + count), *([biases.offset + number] if biases else [])]


class Mutes:
    def __init__(self, network: Network, muted: Iterable[Muted] = ()) -> None:
        self._network = network
        self._muted = {(each.layer, each.neuron): each for each in muted}

    def __contains__(self, neuron: Neuron) -> bool:
        return neuron in self._muted

    @property
    def neurons(self) -> list[Neuron]:
        return sorted(self._muted)

    @property
    def stored(self) -> list[Muted]:
        return list(self._muted.values())

    def places(self) -> list[int]:
        return [place for neuron in self._muted for place in places_of(self._network.places, neuron)]

    def check(self, neuron: Neuron) -> None:
        """Raises if the network has no such neuron, or it would be one too many."""
        (layer, number), layers = neuron, self._network.tunable
        if not (0 <= layer < len(layers) and layers[layer].unit_owner and 0 <= number < len(layers[layer].weight)):
            raise KnobnetError(f"This network has no neuron or filter {layer + 1}.{number + 1}.", "stale")
        kept = sum(len(each.kept) for each in self._muted.values()) + layers[layer].weight[number].size + 1
        if neuron not in self and (len(self._muted) >= MOST_MUTED or kept > MOST_KEPT):
            raise KnobnetError(f"At most {MOST_MUTED} neurons or filters can be muted, with {MOST_KEPT:,} parameters.")

    def set(self, neuron: Neuron, muted: bool) -> None:
        layer = self._network.tunable[neuron[0]]
        if muted:
            self._muted[neuron] = Muted(*neuron, _read(layer, neuron[1]).tolist())
            _write(layer, neuron[1], _silence(layer))
        else:
            _write(layer, neuron[1], np.array(self._muted.pop(neuron).kept))

    def forget_overwritten(self) -> None:
        """After all weights were set at once. A neuron that got new ones is muted no more."""
        for layer, number in self.neurons:
            if not np.array_equal(_read(self._network.tunable[layer], number), _silence(self._network.tunable[layer])):
                del self._muted[layer, number]

    def all_back(self) -> Network:
        """A copy of the network in which nothing is muted."""
        network = self._network.copy()
        for each in self._muted.values():
            _write(network.tunable[each.layer], each.neuron, np.array(each.kept))
        return network


def _read(layer: Tunable, number: int) -> Array:
    return np.append(layer.weight[number], [] if layer.bias is None else layer.bias[number])


def _write(layer: Tunable, number: int, values: Array) -> None:
    weights = layer.weight[number]
    layer.weight[number] = values[: weights.size].reshape(weights.shape)
    if layer.bias is not None:
        layer.bias[number] = values[-1]


def _silence(layer: Tunable) -> Array:
    """The weights and the bias with which a neuron of this layer passes nothing on."""
    is_quiet_at_zero = not layer.activate(np.zeros((1, 2))).any()
    bias = [0.0 if is_quiet_at_zero else _SILENCING_BIAS] * (layer.bias is not None)
    return np.append(np.zeros(layer.weight[0].size), bias)
