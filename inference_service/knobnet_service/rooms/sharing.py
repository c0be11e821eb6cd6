"""Splits a network's neurons or layers among the boards in a room."""

import itertools
from dataclasses import dataclass
from functools import cached_property

from knobnet_service.network.places import Places
from knobnet_shared.messages import Param
from knobnet_shared.views import Sharing


@dataclass(frozen=True)
class Shares:
    """The parts are dealt round the roster. With more boards than parts, some boards share one."""

    places: Places
    sharing: Sharing
    roster: tuple[str, ...]
    rotation: int

    def owners(self, param: Param) -> tuple[str, ...]:
        """Nobody, where the room is free for all."""
        return self.owners_of_neuron(param.layer, param.index[0] % self.places.neurons(param.layer))

    def owners_of_neuron(self, layer: int, neuron: int) -> tuple[str, ...]:
        if self.sharing == "free" or not self.roster:
            return ()
        part = layer if self.sharing == "layers" else self._first_neurons[layer] + neuron
        turned = self.rotation % len(self.roster)
        return (self.roster[turned:] + self.roster[:turned])[part % self._hands :: self._hands]

    def parts(self, board: str) -> list[tuple[int, int]]:
        """The first few that a board owns, as (layer, neuron)."""
        if self.sharing == "free" or board not in self.roster:
            return []
        every = (
            (layer, neuron)
            for layer in range(self.places.layers)
            for neuron in range(1 if self.sharing == "layers" else self.places.neurons(layer))
        )
        hand = (self.roster.index(board) - self.rotation) % len(self.roster) % self._hands
        return list(itertools.islice(every, hand, 5 * self._hands, self._hands))

    def describe(self, board: str) -> str:
        parts = self.parts(board)
        names = [f"{layer + 1}" if self.sharing == "layers" else f"{layer + 1}.{neuron + 1}" for layer, neuron in parts]
        noun = self.sharing if len(parts) > 1 else self.sharing.removesuffix("s")
        return f"{noun} {', '.join(names[:4])}{', …' if len(names) > 4 else ''}" if parts else ""

    @cached_property
    def _first_neurons(self) -> list[int]:
        return [0, *itertools.accumulate(map(self.places.neurons, range(self.places.layers)))]

    @cached_property
    def _hands(self) -> int:
        return min(len(self.roster), self.places.layers if self.sharing == "layers" else self._first_neurons[-1])
