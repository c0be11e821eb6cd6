"""The parts that feed the network, and those that it drives. The board file and the Python API both use these."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from knobnet_edge.parts import Pot, check_pin
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import is_part_name

Range = tuple[float, ...]  # its two ends
MOST_ANGLE = 90  # degrees, to either side
MOST_SPEED = 360  # degrees a second
_LEAST_SPEED = 30  # so that the way to rest takes no more than a few seconds


def _check_range(key: str, ends: Range, most: float = limits.VALUE) -> None:
    if len(ends) != 2 or ends[0] == ends[1] or not all(abs(end) <= most for end in ends):
        raise KnobnetError(f"`{key}` must be two different numbers within ±{most:,.0f}, such as [0, 1].")


def _check_name(name: str | None) -> None:
    if name is not None and not is_part_name(name):
        raise KnobnetError(f"`name` must be one line of 1 to {limits.NAME_LENGTH} characters.")


@dataclass(frozen=True)
class Switch:
    """A switch or button from a GPIO pin to ground. It reads 0 while open, and 1 while closed."""

    pin: int

    def __post_init__(self) -> None:
        check_pin("pin", self.pin)


@dataclass(frozen=True)
class LightSensor:
    """A photoresistor from 3.3 V to a GPIO pin, with 1 µF from there to ground. It reads 0 in the dark, and up to 1.

    A photoresistor on a converter's channel is a `Pot`.
    """

    pin: int

    def __post_init__(self) -> None:
        check_pin("pin", self.pin)


Sensor = Pot | Switch | LightSensor | Callable[[], float | None]  # a function gives 0 to 1, or None if it cannot


@dataclass(frozen=True)
class Input:
    """One of the network's inputs. It gets `range[0]` where the sensor reads 0, and `range[1]` where it reads 1."""

    sensor: Sensor
    name: str | None = None
    range: Range = (0.0, 1.0)

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_range("range", self.range)

    def value(self, reading: float) -> float:
        low, high = self.range
        return round(low + min(max(reading, 0.0), 1.0) * (high - low), 9)


@dataclass(frozen=True)
class Output:
    """Something on a GPIO pin. An output of `range[0]` is its low end, and one of `range[1]` its high end."""

    pin: int
    _: KW_ONLY
    name: str | None = None
    range: Range = (0.0, 1.0)

    def __post_init__(self) -> None:
        check_pin("pin", self.pin)
        _check_name(self.name)
        _check_range("range", self.range)

    def share(self, output: float) -> float:
        """From 0 to 1, whatever the network says."""
        low, high = self.range
        return min(max((output - low) / (high - low), 0.0), 1.0)


@dataclass(frozen=True, kw_only=True)
class Led(Output):
    """On past the middle of its range. It rests off."""

    active_low: bool = False  # wired to 3.3 V, so that a low pin turns it on


@dataclass(frozen=True, kw_only=True)
class PwmLed(Output):
    """As bright as the output is far along its range. It rests off."""

    active_low: bool = False


@dataclass(frozen=True, kw_only=True)
class Buzzer(Output):
    """An active buzzer, which sounds past the middle of its range. It rests silent."""

    active_low: bool = False


@dataclass(frozen=True, kw_only=True)
class Servo(Output):
    """It turns from `angles[0]` to `angles[1]` over its range, and never beyond. Pulses of 1 to 2 ms are ±90°."""

    angles: Range = (-45.0, 45.0)
    rest: float | None = None  # None: the middle of its angles
    speed: float = 180.0

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_range("angles", self.angles, MOST_ANGLE)
        if not min(self.angles) <= self.resting_angle <= max(self.angles):
            raise KnobnetError(f"`rest` must be within `angles`, from {min(self.angles):g} to {max(self.angles):g}.")
        if not _LEAST_SPEED <= self.speed <= MOST_SPEED:
            raise KnobnetError(f"`speed` must be from {_LEAST_SPEED} to {MOST_SPEED} degrees a second.")

    @property
    def resting_angle(self) -> float:
        return sum(self.angles) / 2 if self.rest is None else self.rest


AnyOutput = Output | Callable[[float | None], None]  # a function gets each new output, and None when it is to rest

# By their `type` in the board file.
PIN_SENSORS: dict[str, type[Switch | LightSensor]] = {"switch": Switch, "light": LightSensor}
OUTPUTS: dict[str, type[Output]] = {"led": Led, "pwm-led": PwmLed, "buzzer": Buzzer, "servo": Servo}


def type_of(part: object) -> str:
    """What the board file calls it."""
    if isinstance(part, Pot):
        return part.chip
    return next((name for name, kind in (*PIN_SENSORS.items(), *OUTPUTS.items()) if isinstance(part, kind)), "function")
