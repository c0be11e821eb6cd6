"""Analogue-to-digital converters. Each module here is one chip: its name is a knob's `type` in the board file."""

from abc import ABC, abstractmethod
from typing import ClassVar

from knobnet_edge.i2c import open_bus


class Converter(ABC):
    """One chip. Reading it may raise OSError, as with a loose wire; it is then simply read again."""

    channels: ClassVar[int]
    full_scale: ClassVar[int]  # the reading at the top of a 3.3 V pot
    noise: ClassVar[int]  # how many counts a resting pot may stray, either way
    addresses: ClassVar[range]
    default_address: ClassVar[int]
    interface: ClassVar[str]
    default_bus: ClassVar[int]

    @abstractmethod
    def __init__(self, bus: int, address: int) -> None: ...

    @abstractmethod
    def read(self, channel: int) -> int:
        """A fresh reading, in counts."""

    @abstractmethod
    def close(self) -> None: ...

    def recognise(self) -> bool | None:
        """Whether what answers here is this chip, since several share an address. None if nothing tells it apart."""
        return None


class I2cConverter(Converter):
    interface = "I2C"
    default_bus = 1

    def __init__(self, bus: int, address: int) -> None:
        self.bus = open_bus(bus)
        self.address = address

    def close(self) -> None:
        self.bus.close()
