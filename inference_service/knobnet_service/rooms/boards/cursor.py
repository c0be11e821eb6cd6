"""What a board's knobs and buttons do in the network, for each kind of board.

classic  knob 0 turns the weight under the cursor, knob 1 the bias; knob 2 picks which
single   the knob turns whatever is under the cursor, which steps through the whole network
bank     a knob per parameter; the parameter buttons turn pages
screen   as single, but knobs 0 and 1 first take the cursor to its neuron's weight or bias
"""

from dataclasses import dataclass

from knobnet_service.network.places import Places
from knobnet_shared.messages import MODE_KNOB, Kind, Param, Status

_CLASSIC_KNOBS: dict[int, Kind] = {0: "weight", 1: "bias"}
_HYSTERESIS = 0.03


@dataclass
class Cursor:
    """The weight and the bias are remembered apart, so that flipping the mode loses neither."""

    layer: int = 0
    mode: Kind = "weight"
    weight: int = 0
    bias: int = 0
    mode_knob: Kind | None = None  # the side on which it last stood

    def param(self, places: Places) -> Param:
        layer = self.layer % places.layers
        block = places.blocks.get((layer, self.mode)) or places.blocks[layer, "weight"]
        return block.param(self.weight if block.kind == "weight" else self.bias)

    def partner(self, places: Places) -> Param | None:
        """A weight's bias, or a bias's weight."""
        return self.in_same_neuron(places, "bias" if self.param(places).kind == "weight" else "weight")

    def in_same_neuron(self, places: Places, kind: Kind) -> Param | None:
        """The weight or the bias of the cursor's neuron: the remembered one, if that is in it."""
        param = self.param(places)
        block = places.blocks.get((param.layer, kind))
        if block is None:
            return None
        remembered = block.param(self.weight if kind == "weight" else self.bias)
        neuron = min(param.index[0], block.shape[0] - 1)
        return remembered if remembered.index[0] == neuron else block.param(neuron * block.size // block.shape[0])

    def jump(self, places: Places, param: Param) -> None:
        if param.layer != self.layer:
            self.layer, self.weight, self.bias = param.layer, 0, 0
        self.mode = param.kind
        self._set(param.kind, places.blocks[param.layer, param.kind].number(param))

    def step(self, places: Places, count: int) -> None:
        """Within the layer's weights or biases, wrapping."""
        param = self.param(places)
        block = places.blocks[param.layer, param.kind]
        self._set(param.kind, (block.number(param) + count) % block.size)

    def step_neuron(self, places: Places, count: int) -> None:
        param = self.param(places)
        block = places.blocks[param.layer, param.kind]
        self.step(places, count * block.size // block.shape[0])

    def follow_mode_knob(self, position: float) -> None:
        """A jump may have overruled the knob; it takes over again when it crosses the middle or reaches an end."""
        if self.mode_knob is not None and abs(position - 0.5) < _HYSTERESIS:
            return
        side: Kind = "weight" if position < 0.5 else "bias"
        if side != (self.mode_knob or "weight") or position in (0, 1):
            self.mode = side
        self.mode_knob = side

    def _set(self, kind: Kind, number: int) -> None:
        if kind == "weight":
            self.weight = number
        else:
            self.bias = number


class KnobMap:
    """What a board's announcement makes of its knobs. Explicit bindings come first."""

    def __init__(self, status: Status) -> None:
        self.knobs = status.knobs
        self.bound = {binding.knob: binding.param for binding in status.bindings}
        self._free = [knob for knob in range(len(status.knobs)) if knob not in self.bound]
        self.layout = status.layout
        if self.layout == "auto":
            self.layout = "classic" if status.knobs == ("pot",) * 3 else "bank" if len(self._free) > 1 else "single"
        self.page_size = max(1, len(self._free)) if self.layout == "bank" else 1

    def is_mode_knob(self, knob: int) -> bool:
        return self.layout == "classic" and knob == MODE_KNOB and knob not in self.bound

    def target(self, knob: int, cursor: Cursor, places: Places) -> Param | None:
        """The parameter that a knob turns now."""
        if knob in self.bound:
            return self.bound[knob] if places.has(self.bound[knob]) else None
        param = cursor.param(places)
        if self.layout == "classic":
            return param if _CLASSIC_KNOBS.get(knob) == param.kind else None
        if self.layout == "screen" and knob in _CLASSIC_KNOBS:
            return cursor.in_same_neuron(places, _CLASSIC_KNOBS[knob])
        if self.layout != "bank":
            return param
        place = places.place(param) // self.page_size * self.page_size + self._free.index(knob)
        return places.param(place) if place < places.size else None

    def leads_cursor(self, knob: int) -> bool:
        return self.layout == "screen" and knob not in self.bound

    def partner(self, cursor: Cursor, places: Places) -> Param | None:
        return cursor.partner(places) if self.layout == "screen" else None

    def step_param(self, cursor: Cursor, places: Places, count: int) -> None:
        if self.layout == "classic":
            cursor.step(places, count)
        else:
            page = (places.place(cursor.param(places)) // self.page_size + count) % self.pages(places)
            cursor.jump(places, places.param(page * self.page_size))

    def step_layer(self, cursor: Cursor, places: Places, count: int) -> None:
        cursor.layer, cursor.weight, cursor.bias = (cursor.layer + count) % places.layers, 0, 0
        if self.layout in ("single", "bank"):
            cursor.mode = "weight"

    def pages(self, places: Places) -> int:
        return -(-places.size // self.page_size)
