"""RPLCD's driver for an HD44780 behind a PCF8574, with what a long-running board needs on top.

This is the only file that uses RPLCD's private members, so its version is capped.
"""

import time
from typing import TYPE_CHECKING

from RPLCD.i2c import PCF8574_BACKLIGHT, PCF8574_E, CharLCD

from knobnet_edge.parts import Lcd

if TYPE_CHECKING:
    from smbus2 import SMBus

_EIGHT_BITS, _FOUR_BITS = 0x30, 0x20
_SETTINGS = (0x28, 0x0C, 0x06, 0x02)  # 4 bits and 2 lines; on, no cursor; left to right; not shifted
_SLOWEST_INSTRUCTION_SECONDS = 0.005
_POWER_UP_SECONDS = 0.05


class Backpack(CharLCD):  # type: ignore[misc]
    """Borrows `bus`, since RPLCD never closes one that it opens."""

    def __init__(self, bus: "SMBus", lcd: Lcd) -> None:
        self.bus = bus
        self._i2c_address = lcd.address
        super().__init__("PCF8574", lcd.address, cols=lcd.columns, rows=lcd.rows, charmap="A00", auto_linebreaks=False)
        self.resynchronise()

    def put(self, row: int, column: int, text: str) -> None:
        """Write past RPLCD's cache, which saves no bus time and would hide garbled characters."""
        self.cursor_pos = (row, column)
        for code in self.codec.encode(text):
            self._send_data(code)

    def resynchronise(self) -> None:
        """The datasheet's reset, which pairs the nibbles up again. It clears nothing, so nothing flickers."""
        for nibble in (_EIGHT_BITS, _EIGHT_BITS, _EIGHT_BITS, _FOUR_BITS):
            self.bus.write_byte(self._i2c_address, nibble | PCF8574_BACKLIGHT)
            self._pulse_data(nibble)
            time.sleep(_SLOWEST_INSTRUCTION_SECONDS)
        for setting in _SETTINGS:
            self.command(setting)
        time.sleep(_SLOWEST_INSTRUCTION_SECONDS)

    def lost_power(self) -> bool:
        """A PCF8574 starts with all its pins high, and we always leave E low."""
        return bool(self.bus.read_byte(self._i2c_address) & PCF8574_E)

    def _init_connection(self) -> None:
        time.sleep(_POWER_UP_SECONDS)

    def _pulse_data(self, value: int) -> None:
        """RPLCD would first repeat the byte that it has just written, and pause for less than a write lasts."""
        self.bus.write_byte(self._i2c_address, value | PCF8574_E | PCF8574_BACKLIGHT)
        self.bus.write_byte(self._i2c_address, value | PCF8574_BACKLIGHT)
