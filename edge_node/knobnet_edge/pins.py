"""Buttons and rotary encoders on the GPIO pins."""

from collections import deque
from typing import Any

from knobnet_edge.gpio import open_device
from knobnet_edge.parts import Encoder
from knobnet_edge.presses import Presses
from knobnet_edge.sources import Controls, Source
from knobnet_shared.messages import ButtonName

BOUNCE_SECONDS = 0.015  # under lgpio this delays each press, and a shorter tap is dropped


def open_switch(pin: int, bounce_seconds: float | None = BOUNCE_SECONDS) -> Any:
    """A switch to ground. Unlike gpiozero's Button, this starts no thread of its own."""
    return open_device(f"GPIO {pin}", "DigitalInputDevice", pin, pull_up=True, bounce_time=bounce_seconds)


class PinButton(Source):
    def __init__(self, button: ButtonName, pin: int) -> None:
        self._button = button
        self._presses = Presses()
        self._changes: deque[bool] = deque(maxlen=64)
        self._switch = open_switch(pin)
        # Under lgpio one exception in a callback silences every pin, so these only queue the change.
        self._switch.when_activated = lambda: self._changes.append(True)
        self._switch.when_deactivated = lambda: self._changes.append(False)

    def poll(self, controls: Controls, now: float) -> None:
        while self._changes:
            self._presses.change(controls, self._button, self._changes.popleft(), now)
        self._presses.tick(controls, now)

    def close(self) -> None:
        self._switch.close()


class PinEncoder(Source):
    def __init__(self, knob: int, encoder: Encoder) -> None:
        self._knob = knob
        pins = (encoder.pin_a, encoder.pin_b)
        self._encoder = open_device(f"GPIO {pins}", "RotaryEncoder", *pins, max_steps=0)  # else it stops at 16
        self._reported = 0

    def poll(self, controls: Controls, now: float) -> None:
        if (steps := self._encoder.steps) != self._reported:
            controls.nudge(self._knob, steps - self._reported)
            self._reported = steps

    def close(self) -> None:
        self._encoder.close()
