"""Learns a MIDI controller's knobs and buttons from what it sends."""

import re
from collections import Counter
from contextlib import closing
from typing import Any, get_args

from knobnet_edge.hardware import Hardware
from knobnet_edge.midi import button_change
from knobnet_edge.midi_presets import PRESETS
from knobnet_edge.midi_system import open_port, port_names
from knobnet_edge.parts import Midi, MidiKnob, Relative
from knobnet_edge.questions import learn_buttons, learn_knobs, pick, turn_right
from knobnet_shared.errors import KnobnetError


def learn_midi() -> Hardware:
    names = port_names()
    if not names:
        raise KnobnetError("No MIDI controller is plugged in.")
    name = names[0] if len(names) == 1 else pick("Which controller?", names)
    presets = {str(preset): preset for preset, mapping in PRESETS.items() if mapping.port.lower() in name.lower()}
    if presets and (choice := pick(f"Found {name}. Use a preset?", [*presets, "learn"])) in presets:
        return Hardware(midi=Midi(presets[choice]))
    with closing(open_port(name)) as port:
        taken: set[tuple[int, int]] = set()
        knobs = learn_knobs(lambda: _learn_knob(port, taken))
        buttons = learn_buttons(lambda: _pressed(port))
    stable_name = re.sub(r"\s+\d+(:\d+)?$", "", name)  # the system numbers its ports anew at each plugging
    return Hardware(knobs, midi=Midi(port=stable_name, buttons=buttons))


def _learn_knob(port: Any, taken: set[tuple[int, int]]) -> MidiKnob | str:
    leftward = _controls(port)
    turn_right()
    rightward = _controls(port)
    if not rightward:
        return "Nothing moved. Try again."
    key = max(rightward, key=lambda key: len(rightward[key]))
    if key in taken:
        return "That knob is known already. Try another."
    control, channel = key
    relative = None
    up, times = Counter(rightward[key]).most_common(1)[0]
    if times > 2:  # only an endless knob sends the same value again and again
        down = Counter(leftward.get(key, [0])).most_common(1)[0][0]
        relative = next((code for code in get_args(Relative) if code == f"{up}/{down}"), None)
        if relative is None:
            return "That is an endless knob. Try again, slowly: ten clicks left, Enter, ten clicks right, Enter."
    taken.add(key)
    print(f"  control {control} on channel {channel}")
    return MidiKnob(control, channel, relative)


def _controls(port: Any) -> dict[tuple[int, int], list[int]]:
    """The values that have come, by control and channel."""
    values: dict[tuple[int, int], list[int]] = {}
    for message in port.iter_pending():
        if message.type == "control_change":
            values.setdefault((message.control, message.channel + 1), []).append(message.value)
    return values


def _pressed(port: Any) -> list[str]:
    return [change[0] for change in map(button_change, port.iter_pending()) if change and change[1]]
