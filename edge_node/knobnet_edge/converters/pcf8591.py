"""PCF8591: four channels of 8 bits, on I2C."""

from knobnet_edge.converters import I2cConverter

_CONTROL = 0x40
_TOLERANCE = 12  # counts


class Pcf8591(I2cConverter):
    channels = 4
    full_scale = 255
    noise = 2
    addresses = range(0x48, 0x50)
    default_address = 0x48

    def read(self, channel: int) -> int:
        """Each byte read is the previous conversion, so the first of the two is thrown away."""
        return self.bus.read_i2c_block_data(self.address, _CONTROL + channel, 2)[1]

    def recognise(self) -> bool:
        """Only this chip answers one conversion late. That shows only if its inputs do not all read alike."""
        levels = [self.read(channel) for channel in range(self.channels)]
        lowest, highest = levels.index(min(levels)), levels.index(max(levels))
        return all(self._lags(lowest, highest) for _ in range(8))  # a floating input can pass once by chance

    def _lags(self, lowest: int, highest: int) -> bool:
        before = self.read(lowest)
        late, fresh = self.bus.read_i2c_block_data(self.address, _CONTROL + highest, 2)
        return abs(late - before) <= _TOLERANCE and fresh - late > _TOLERANCE
