"""Drives the board's outputs. Anyone in the room moves them, so each is limited in rate and range, and has a rest."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from knobnet_edge.gpio import open_device
from knobnet_edge.live_parts import MOST_ANGLE, AnyOutput, Buzzer, Led, Output, PwmLed, Servo

LED_SECONDS = 1 / 6  # between two changes, and from dark to full: at most three flashes a second
BUZZER_SECONDS = 0.25
_LONGEST_STEP_SECONDS = 0.05  # a poll that comes late makes no leap
_SERVO_FRAME_SECONDS = 0.02
_SERVO_SETTLE_SECONDS = 0.2  # the horn trails its pulses


class Actuator(ABC):
    """It opens at rest."""

    @abstractmethod
    def drive(self, output: float | None, now: float) -> None:
        """Go toward what the network says; with None, to rest."""

    @abstractmethod
    def close(self) -> None:
        """Come to rest, and let go of the pin."""


class _Switched(Actuator):
    def __init__(self, part: Led | Buzzer, kind: str, gap: float) -> None:
        self._part, self._gap = part, gap
        self._device = open_device(f"GPIO {part.pin}", kind, part.pin, active_high=not part.active_low)
        self._is_on, self._free_at = False, -math.inf

    def drive(self, output: float | None, now: float) -> None:
        wanted = output is not None and self._part.share(output) > 0.5
        if wanted != self._is_on and (now >= self._free_at or output is None):
            self._device.value = self._is_on = wanted
            self._free_at = max(now, self._free_at) + self._gap

    def close(self) -> None:
        self._device.off()
        self._device.close()


class _Slew:
    """A level that follows its goal at a limited speed."""

    def __init__(self, level: float, per_second: float) -> None:
        self.level, self._per_second = level, per_second
        self._at: float | None = None

    def follow(self, goal: float, now: float) -> bool:
        """Whether it has moved."""
        step = 0.0 if self._at is None else self._per_second * min(now - self._at, _LONGEST_STEP_SECONDS)
        before, self._at = self.level, now
        self.level = min(max(goal, before - step), before + step)
        return self.level != before


class _Dimmed(Actuator):
    def __init__(self, part: PwmLed) -> None:
        self._part, self._brightness = part, _Slew(0.0, 1 / LED_SECONDS)
        self._device = open_device(f"GPIO {part.pin}", "PWMLED", part.pin, active_high=not part.active_low)

    def drive(self, output: float | None, now: float) -> None:
        if self._brightness.follow(0.0 if output is None else self._part.share(output), now):
            self._device.value = self._brightness.level

    def close(self) -> None:
        self._device.off()
        self._device.close()


class _Turned(Actuator):
    def __init__(self, part: Servo) -> None:
        self._part, self._angle = part, _Slew(part.resting_angle, part.speed)
        self._device = open_device(f"GPIO {part.pin}", "Servo", part.pin, initial_value=part.resting_angle / MOST_ANGLE)

    def drive(self, output: float | None, now: float) -> None:
        part, (first, last) = self._part, self._part.angles
        goal = part.resting_angle if output is None else first + part.share(output) * (last - first)
        if self._angle.follow(min(max(goal, min(first, last)), max(first, last)), now):
            self._device.value = self._angle.level / MOST_ANGLE

    def close(self) -> None:
        while self._angle.level != self._part.resting_angle:
            time.sleep(_SERVO_FRAME_SECONDS)
            self.drive(None, time.monotonic())
        time.sleep(_SERVO_SETTLE_SECONDS)
        self._device.close()


class _Function(Actuator):
    def __init__(self, write: Callable[[float | None], None]) -> None:
        self._write = write
        self._written: float | None = None
        write(None)

    def drive(self, output: float | None, now: float) -> None:
        if output != self._written:
            self._written = output
            self._write(output)

    def close(self) -> None:
        self.drive(None, time.monotonic())


def open_actuator(part: AnyOutput) -> Actuator:
    match part:
        case Led():
            return _Switched(part, "LED", LED_SECONDS)
        case Buzzer():
            return _Switched(part, "Buzzer", BUZZER_SECONDS)
        case PwmLed():
            return _Dimmed(part)
        case Servo():
            return _Turned(part)
        case Output():
            raise TypeError("An output is a Led, PwmLed, Buzzer or Servo, or a function.")
    return _Function(part)


class Actuators:
    """The first follows the network's first output, and so on. One that has no output rests."""

    def __init__(self, parts: Sequence[AnyOutput]) -> None:
        with ExitStack() as stack:
            self._each = [stack.enter_context(closing(open_actuator(part))) for part in parts]
            stack.callback(lambda: self.drive((), time.monotonic()))  # no buzzer waits for a servo to get home
            self._opened = stack.pop_all()

    def drive(self, outputs: Sequence[float], now: float) -> None:
        for number, actuator in enumerate(self._each):
            actuator.drive(outputs[number] if number < len(outputs) else None, now)

    def close(self) -> None:
        self._opened.close()
