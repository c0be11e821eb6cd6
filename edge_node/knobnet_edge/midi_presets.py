"""The factory mappings of some MIDI controllers."""

from collections.abc import Iterable
from typing import NamedTuple

from knobnet_edge.parts import CLASSIC_BUTTONS, MidiKnob, Preset, Relative
from knobnet_shared.messages import ButtonName


class FactoryMapping(NamedTuple):
    port: str
    knobs: tuple[MidiKnob, ...]
    buttons: dict[ButtonName, str]


def _knobs(controls: Iterable[int], channel: int = 1, relative: Relative | None = None) -> tuple[MidiKnob, ...]:
    return tuple(MidiKnob(control, channel, relative) for control in controls)


def _buttons(kind: str, *numbers: int) -> dict[ButtonName, str]:
    """In the order layer_prev, layer_next, param_prev, param_next, action."""
    return {name: f"{kind} {number}" for name, number in zip(CLASSIC_BUTTONS, numbers, strict=True)}


_MIDIMIX_STRIPS = (16, 20, 24, 28, 46, 50, 54, 58)  # each has three knobs, then a fader

# Knobs are listed as one reads: along the top row, then the next. Where there are transport buttons, stop and play
# change the layer, rewind and forward the parameter, and record is the action.
PRESETS: dict[Preset, FactoryMapping] = {
    "nanokontrol2": FactoryMapping(
        "nanoKONTROL2", _knobs([*range(16, 24), *range(8)]), _buttons("cc", 42, 41, 43, 44, 45)
    ),
    "midimix": FactoryMapping(
        "MIDI Mix",
        _knobs([*(strip + row for row in range(4) for strip in _MIDIMIX_STRIPS), 62]),
        _buttons("note", 1, 4, 25, 26, 27),
    ),
    "x-touch-mini": FactoryMapping(
        "X-TOUCH MINI", _knobs([*range(1, 9), *range(11, 19)], channel=11), _buttons("note", 21, 22, 18, 19, 23)
    ),
    "x-touch-mini-mackie": FactoryMapping(
        "X-TOUCH MINI", _knobs(range(16, 24), relative="1/65"), _buttons("note", 93, 94, 91, 92, 95)
    ),
}
