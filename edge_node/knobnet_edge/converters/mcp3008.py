"""MCP3008: eight channels of 10 bits, on SPI. Its address is the chip select: 0 for CE0, 1 for CE1."""

import gc
from typing import Any

from knobnet_edge.converters import Converter
from knobnet_edge.gpio import open_device


class Mcp3008(Converter):
    channels = 8
    full_scale = 1023
    noise = 4
    addresses = range(2)
    default_address = 0
    interface = "SPI"
    default_bus = 0

    def __init__(self, bus: int, address: int) -> None:
        self._spi = {"port": bus, "device": address}
        self._inputs: dict[int, Any] = {}

    def read(self, channel: int) -> int:
        if channel not in self._inputs:
            self._inputs[channel] = open_device("The MCP3008", "MCP3008", channel, **self._spi)
        return int(self._inputs[channel].raw_value)

    def close(self) -> None:
        while self._inputs:
            self._inputs.popitem()[1].close()
        gc.collect()  # collected later, gpiozero's closed SPI bus would unregister the one opened after it

    def recognise(self) -> bool:
        """SPI has no acknowledgement: with no chip there, every channel reads all zeros or all ones."""
        return {self.read(channel) for channel in range(self.channels)} not in ({0}, {self.full_scale})
