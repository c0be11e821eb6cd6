"""Reads the board's live inputs."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

from knobnet_edge.gpio import open_device
from knobnet_edge.live_parts import Input, LightSensor, Sensor, Switch
from knobnet_edge.parts import Pot
from knobnet_edge.pins import open_switch

FIRST_LIGHT_SECONDS = 0.3  # gpiozero says "dark" until it has timed the capacitor, which takes a tenth of a second


def open_light_sensor(pin: int) -> Any:
    return open_device(f"GPIO {pin}", "LightSensor", pin, partial=True)


class Sensors:
    """`positions` holds those of the pots that can be read now. They are polled with their converters' knobs."""

    def __init__(self, inputs: Sequence[Input], positions: Mapping[Pot, float]) -> None:
        self._positions = positions
        with ExitStack() as stack:
            self._readers = [(each, self._open(each.sensor, stack)) for each in inputs]
            self._opened = stack.pop_all()

    def read(self) -> list[float]:
        """A value for each input, or none at all if one cannot be read."""
        values = []
        for each, read in self._readers:
            if (reading := read()) is None or not math.isfinite(reading):
                return []
            values.append(each.value(float(reading)))
        return values

    def close(self) -> None:
        self._opened.close()

    def _open(self, sensor: Sensor, stack: ExitStack) -> Callable[[], float | None]:
        if isinstance(sensor, Pot):
            return lambda: self._positions.get(sensor)
        if isinstance(sensor, Switch):
            switch = stack.enter_context(closing(open_switch(sensor.pin)))
            return lambda: float(switch.value)
        if isinstance(sensor, LightSensor):
            light = stack.enter_context(closing(open_light_sensor(sensor.pin)))
            ready_at = time.monotonic() + FIRST_LIGHT_SECONDS
            return lambda: round(light.value, 2) if time.monotonic() >= ready_at else None
        return sensor
