"""Knobs and buttons on a USB MIDI controller, which may be unplugged and plugged in again."""

import logging
from collections.abc import Mapping
from typing import Any

from knobnet_edge.midi_presets import PRESETS
from knobnet_edge.midi_system import open_port, port_names
from knobnet_edge.parts import Midi, MidiKnob, Relative
from knobnet_edge.presses import Presses
from knobnet_edge.sources import Controls, Source
from knobnet_shared.errors import KnobnetError

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0
_MISSING = ("No MIDI device", "Plug it in")


def find_port(midi: Midi) -> str | None:
    wanted = midi.port or (PRESETS[midi.preset].port if midi.preset else "")
    return next((name for name in port_names() if wanted.lower() in name.lower()), None)


def button_change(message: Any) -> tuple[str, bool] | None:
    """A message as a button's key, such as "note 25", and whether it is down."""
    if message.type == "control_change":
        return f"cc {message.control}", message.value >= 64
    if message.type in ("note_on", "note_off"):
        return f"note {message.note}", message.type == "note_on" and message.velocity > 0
    return None


def clicks(relative: Relative, value: int) -> int:
    """A faster turn sends a number further from the one for a single click."""
    signed = value if value < 64 else 64 - value
    return {"1/65": signed, "65/1": -signed, "65/63": value - 64, "1/127": (value + 64) % 128 - 64}[relative]


class MidiController(Source):
    def __init__(self, midi: Midi, knobs: Mapping[int, MidiKnob]) -> None:
        self._midi = midi
        self._knobs = knobs
        buttons = {**(PRESETS[midi.preset].buttons if midi.preset else {}), **midi.buttons}
        self._buttons = {key.lower(): button for button, key in buttons.items()}
        self._presses = Presses()
        self._port: Any = None
        self._next_look = 0.0
        find_port(midi)  # a machine that cannot do MIDI is refused now

    def poll(self, controls: Controls, now: float) -> None:
        if now >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            self._look(controls)
        for message in self._port.iter_pending() if self._port else ():
            self._handle(controls, message, now)
        self._presses.tick(controls, now)

    def close(self) -> None:
        if self._port:
            self._port.close()
            self._port = None

    def _look(self, controls: Controls) -> None:
        try:
            name = find_port(self._midi)
        except KnobnetError as error:  # as when a device goes while the ports are listed
            log.debug("%s", error)
            name = None
        if self._port and self._port.name != name:
            self.close()
            self._presses = Presses()  # a button that was down will never come up
            controls.place(dict.fromkeys(self._knobs))
        if name and not self._port:
            try:
                self._port = open_port(name)
            except (OSError, SystemError) as error:
                log.debug("%s cannot be opened: %s", name, error)
        if not self._port and not self.fault:
            log.warning("The MIDI controller is not plugged in, or another program has it.")
        self.fault = None if self._port else _MISSING

    def _handle(self, controls: Controls, message: Any, now: float) -> None:
        for number, knob in self._knobs.items() if message.type == "control_change" else ():
            if knob.control == message.control and knob.channel in (None, message.channel + 1):
                if knob.relative:
                    controls.nudge(number, clicks(knob.relative, message.value))
                else:
                    controls.turn(number, round(message.value / 127, 4))
                return
        if (change := button_change(message)) and change[0] in self._buttons:
            self._presses.change(controls, self._buttons[change[0]], change[1], now)
