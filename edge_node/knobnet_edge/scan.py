"""Looks at what is really connected, for `setup` and `doctor`."""

import statistics
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import NamedTuple, TypeVar

from knobnet_edge.chips import chip_names, driver
from knobnet_edge.converters import Converter
from knobnet_edge.i2c import open_bus

K = TypeVar("K")

_READINGS = 40
_READING_GAP_SECONDS = 0.003  # spread over several cycles of mains hum


class Level(NamedTuple):
    """A resting channel, in counts."""

    middle: int
    noise: int  # either way

    def floats(self, chip: type[Converter]) -> bool:
        """An input with nothing on it wanders far more than any pot."""
        return self.noise > 4 * chip.noise


def measure(channels: Mapping[K, tuple[Converter, int]]) -> dict[K, Level]:
    readings: dict[K, list[int]] = {key: [] for key in channels}
    for _ in range(_READINGS):
        for key, (converter, channel) in channels.items():
            readings[key].append(converter.read(channel))
        time.sleep(_READING_GAP_SECONDS)
    return {
        key: Level(round(statistics.median(found)), (max(found) - min(found) + 1) // 2)
        for key, found in readings.items()
    }


def answering(bus: int, addresses: Iterable[int]) -> list[int]:
    """Those of `addresses` where something acknowledges a read."""
    found = []
    with closing(open_bus(bus)) as handle:
        for address in addresses:
            try:
                handle.read_byte(address)
            except OSError:
                continue
            found.append(address)
    return found


def chips_on(interface: str) -> list[str]:
    return [chip for chip in chip_names() if driver(chip).interface == interface]


def converter_addresses() -> list[int]:
    return sorted({address for chip in chips_on("I2C") for address in driver(chip).addresses})


def recognise(interface: str, bus: int, address: int) -> dict[str, bool | None]:
    """Each chip that can have this address, and whether this is one: None where that cannot be told."""
    verdicts = {}
    for chip in chips_on(interface):
        if address in driver(chip).addresses:
            with closing(driver(chip)(bus, address)) as converter:
                try:
                    verdicts[chip] = converter.recognise()
                except OSError:  # another chip may refuse this one's commands
                    verdicts[chip] = False
    return verdicts
