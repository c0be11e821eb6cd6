"""Buttons and rotary encoders on the GPIO pins."""

from collections import deque
from collections.abc import Callable
from typing import Any

from knobnet_edge.gpio import open_device
from knobnet_edge.parts import Encoder
from knobnet_edge.presses import Presses
from knobnet_edge.sources import Controls, Source
from knobnet_shared.messages import ButtonName

BOUNCE_SECONDS = 0.015  # under lgpio this delays each press, and a shorter tap is dropped
LOST_EDGE_SECONDS = 0.05  # a pin's level is not debounced, so it counts only once it has lasted


def open_switch(pin: int, bounce_seconds: float | None = BOUNCE_SECONDS) -> Any:
    """A switch to ground. Unlike gpiozero's Button, this starts no thread of its own."""
    return open_device(f"GPIO {pin}", "DigitalInputDevice", pin, pull_up=True, bounce_time=bounce_seconds)


class WatchedSwitch:
    """Tells `note` of each edge, True for down. gpiozero's own events would skip the press after a lost release."""

    def __init__(self, pin: int, note: Callable[[bool], None], bounce_seconds: float | None = BOUNCE_SECONDS) -> None:
        self._note = note
        self._switch = open_switch(pin, bounce_seconds)
        self._switch.pin.when_changed = self._changed

    @property
    def is_down(self) -> bool:
        return bool(self._switch.value)

    def close(self) -> None:
        self._switch.close()

    def _changed(self, _ticks: float, level: int) -> None:
        self._note(not level)


class PinButton(Source):
    def __init__(self, button: ButtonName, pin: int) -> None:
        self._button = button
        self._presses = Presses()
        self._is_down = False  # by its edges
        self._seen_down_at = 0.0
        self._changes: deque[bool] = deque(maxlen=64)
        # Under lgpio one exception in a callback silences every pin, so this only queues the change.
        self._switch = WatchedSwitch(pin, self._changes.append)

    def poll(self, controls: Controls, now: float) -> None:
        while self._changes:
            self._change(controls, self._changes.popleft(), now)
        if not self._is_down:
            return
        if self._switch.is_down:
            self._seen_down_at = now
            self._presses.tick(controls, now)
        elif now - self._seen_down_at >= LOST_EDGE_SECONDS:
            self._change(controls, False, now)

    def _change(self, controls: Controls, down: bool, now: float) -> None:
        if down != self._is_down:
            self._is_down, self._seen_down_at = down, now
            self._presses.change(controls, self._button, down, now)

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
