"""What goes along from one network to the next that is built from it, and what is dropped."""

from dataclasses import dataclass

import numpy as np

from knobnet_service.network import Dense, Network, Param
from knobnet_service.rooms import Room


@dataclass(frozen=True)
class Frozen:
    params: frozenset[Param] = frozenset()
    layers: frozenset[int] = frozenset()
    by_players: frozenset[Param] = frozenset()  # among `params`

    @classmethod
    def of(cls, room: Room) -> "Frozen":
        return cls(room.record.frozen_params, room.record.frozen_layers, room.record.frozen_by_players)

    @property
    def by_host(self) -> "Frozen":
        return Frozen(self.params - self.by_players, self.layers)

    def __len__(self) -> int:
        return len(self.params) + len(self.layers)

    def put_on(self, room: Room) -> None:
        room.record.frozen_by_players = self.by_players
        room.set_frozen(self.params, self.layers)


class Carrying:
    """Follows `Network.take_fitting`, by giving it each parameter's number in place of its value."""

    def __init__(self, old: Network, new: Network) -> None:
        self._old, self._new = old, new
        numbers = np.zeros(new.size)
        new.viewing(numbers).take_fitting(old.viewing(np.arange(1.0, old.size + 1)))
        taken = np.flatnonzero(numbers)
        self._places = np.full(old.size, -1)  # in the new network, of each of the old one's parameters
        self._places[numbers[taken].astype(np.intp) - 1] = taken

    def frozen(self, frozen: Frozen) -> Frozen:
        """The freezes that have a place in the new network."""
        layers = frozenset(layer for layer in map(self._layer, frozen.layers) if layer is not None)
        return Frozen(self._params(frozen.params), layers, self._params(frozen.by_players))

    def drops(self, frozen: Frozen) -> str:
        """In words; empty if all goes along."""
        old, dropped = self._old, int(np.count_nonzero(self._places < 0))
        if not dropped:
            return ""
        kinds = {layer.kind for layer in old.tunable if not isinstance(layer, Dense)}
        gone = kinds - {layer.kind for layer in self._new.tunable}
        names = sorted({"convolution" if "conv" in kind else kind.replace("_", " ") for kind in gone})
        parts = [f"the {name} layers" for name in names] + [f"{dropped:,} of the {old.size:,} weights and biases"]
        thawed = len(frozen) - len(self.frozen(frozen))
        parts += [f"{thawed:,} {'freeze' if thawed == 1 else 'freezes'}"] * bool(thawed)
        return f"This drops {', and '.join(parts)}."

    def _params(self, params: frozenset[Param]) -> frozenset[Param]:
        places = self._places[[self._old.places.place(param) for param in params]]
        return frozenset(self._new.places.param(int(place)) for place in places if place >= 0)

    def _layer(self, layer: int) -> int | None:
        block = self._old.places.blocks[layer, "weight"]
        place = int(self._places[block.offset : block.offset + block.size].max())
        return None if place < 0 else self._new.places.param(place).layer
