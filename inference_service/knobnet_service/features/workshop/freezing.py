"""Freezing whole neurons, which players may do where they may train."""

import numpy as np

from knobnet_service.features.workshop.carrying import Frozen
from knobnet_service.network import Param
from knobnet_service.rooms import Rooms
from knobnet_service.rooms.rules import MOST_FROZEN
from knobnet_service.runtime import Caller, Feature, handles
from knobnet_shared.commands.building import FreezeNeuron
from knobnet_shared.errors import KnobnetError


class Freezing(Feature):
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms

    @handles
    async def freeze_neuron(self, command: FreezeNeuron, caller: Caller) -> None:
        room, layer, neuron = self._rooms.get(command.room), command.layer, command.neuron
        room.check_unlocked("design")
        places, frozen = room.run.places, Frozen.of(room)
        if not (0 <= layer < places.layers and 0 <= neuron < places.neurons(layer)):
            raise KnobnetError(f"This network has no neuron {layer + 1}.{neuron + 1}.", "stale")
        weights = places.blocks[layer, "weight"]
        if weights.size // places.neurons(layer) > MOST_FROZEN:
            raise KnobnetError(f"At most {MOST_FROZEN:,} single parameters can be frozen, and this neuron has more.")
        params = {Param(layer, "weight", (neuron, *index)) for index in np.ndindex(weights.shape[1:])}
        params.update(filter(places.has, [Param(layer, "bias", (neuron,))]))
        if command.frozen:
            own = (params - frozen.params) | frozen.by_players if caller.is_guest else frozen.by_players - params
            frozen = Frozen(frozen.params | params, frozen.layers, frozenset(own))
        else:
            thawed = params & frozen.by_players if caller.is_guest else params
            if layer in frozen.layers or (not thawed and params & frozen.params):
                raise KnobnetError("The host has frozen this." if caller.is_guest else "Thaw its layer.", "frozen")
            frozen = Frozen(frozen.params - thawed, frozen.layers, frozen.by_players - thawed)
        if len(frozen.params) > MOST_FROZEN:
            raise KnobnetError(f"At most {MOST_FROZEN:,} single parameters can be frozen. Thaw another neuron first.")
        frozen.put_on(room)
