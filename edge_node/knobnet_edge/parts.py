"""What a board is made of. The board file and the Python API both describe a board with these."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Literal

from knobnet_edge.chips import chip_names, driver
from knobnet_edge.converters import Converter
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonName

Relative = Literal["1/65", "65/1", "65/63", "1/127"]  # what a MIDI encoder sends for one click up / down
Preset = Literal["nanokontrol2", "midimix", "x-touch-mini", "x-touch-mini-mackie"]

PINS = range(2, 28)  # BCM numbers
LCD_ADDRESSES = (*range(0x20, 0x28), *range(0x38, 0x40))  # PCF8574 and PCF8574A
CLASSIC_BUTTONS: dict[ButtonName, int] = {
    "layer_prev": 5,
    "layer_next": 6,
    "param_prev": 13,
    "param_next": 19,
    "action": 26,
}


def check(key: str, value: object, allowed: Container[object], cure: str) -> None:
    if value not in allowed:
        raise KnobnetError(f"`{key}` cannot be {value!r:.40}. {cure}")


def check_range(key: str, value: int, allowed: range) -> None:
    check(key, value, allowed, f"Use {allowed[0]} to {allowed[-1]}.")


def check_pin(key: str, pin: int) -> None:
    check(key, pin, PINS, f"Use the BCM number, {PINS[0]} to {PINS[-1]}, not the position on the header.")


def _check_address(address: int, allowed: Iterable[int]) -> None:
    choices = [f"0x{choice:02X}" for choice in allowed]
    cure = f"Write it as 0x{address}." if f"0x{address}" in choices else f"Use one of {', '.join(choices)}."
    check("address", address, tuple(allowed), cure)


@dataclass(frozen=True)
class Pot:
    """A potentiometer on a converter's channel. What is left out follows from the chip."""

    chip: str
    channel: int
    address: int | None = None
    bus: int | None = None
    low: int = 0  # the readings at the end stops
    high: int | None = None
    reverse: bool = False
    noise: int | None = None

    def __post_init__(self) -> None:
        check("type", self.chip, chip_names(), f"Use one of {', '.join(chip_names())}.")
        check_range("channel", self.channel, range(self.driver.channels))
        check_range("bus", self.device[1], range(100))
        _check_address(self.device[2], self.driver.addresses)
        check_range("low", self.low, range(self.driver.full_scale))
        check_range("high", self.effective_high, range(1, self.driver.full_scale * 5 // 4))
        check_range("noise", self.effective_noise, range(1, self.driver.full_scale // 10))
        if self.effective_high - self.low < 8 * self.effective_noise:
            raise KnobnetError("`high` must be well above `low`. For a knob that turns the wrong way, set `reverse`.")

    @property
    def driver(self) -> type[Converter]:
        return driver(self.chip)

    @property
    def device(self) -> tuple[str, int, int]:
        """Chip, bus and address: pots with the same device share a converter."""
        bus = self.driver.default_bus if self.bus is None else self.bus
        return self.chip, bus, self.driver.default_address if self.address is None else self.address

    @property
    def effective_high(self) -> int:
        return self.driver.full_scale if self.high is None else self.high

    @property
    def effective_noise(self) -> int:
        return self.driver.noise if self.noise is None else self.noise


@dataclass(frozen=True)
class Encoder:
    """A rotary encoder on two GPIO pins, its common pin to ground. Swap the pins to reverse it."""

    pin_a: int
    pin_b: int

    def __post_init__(self) -> None:
        check_pin("pin_a", self.pin_a)
        check_pin("pin_b", self.pin_b)


@dataclass(frozen=True)
class MidiKnob:
    """A knob or fader on a MIDI controller."""

    control: int
    channel: int | None = None  # None listens to all
    relative: Relative | None = None

    def __post_init__(self) -> None:
        check_range("control", self.control, range(128))
        check_range("channel", 1 if self.channel is None else self.channel, range(1, 17))


@dataclass(frozen=True)
class Midi:
    """A USB MIDI controller. A preset adds its knobs after the board's own, and its buttons."""

    preset: Preset | None = None
    port: str | None = None  # a part of the port's name
    buttons: dict[ButtonName, str] = field(default_factory=dict)  # "note 25" or "cc 43"

    def __post_init__(self) -> None:
        for name, key in self.buttons.items():
            if not re.fullmatch(r"(note|cc) (12[0-7]|1[01][0-9]|[1-9]?[0-9])", key.lower()):
                raise KnobnetError(f'`{name}` cannot be {key!r:.40}. Write it like "note 25" or "cc 43", up to 127.')


@dataclass(frozen=True)
class Lcd:
    """An HD44780 character display with an I2C backpack."""

    address: int = 0x27
    bus: int = 1
    columns: int = 16
    rows: int = 2

    def __post_init__(self) -> None:
        _check_address(self.address, LCD_ADDRESSES)
        check_range("bus", self.bus, range(100))
        check("columns", self.columns, (16, 20), "Use 16 or 20.")
        check("rows", self.rows, (2, 4), "Use 2 or 4.")


Knob = Pot | Encoder | MidiKnob
