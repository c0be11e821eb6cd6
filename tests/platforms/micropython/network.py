"""A Pico's Wi-Fi for MicroPython on Linux, which joins at once."""

STA_IF = 0
STAT_IDLE, STAT_CONNECTING, STAT_GOT_IP = 0, 1, 3


class WLAN:
    def __init__(self, interface):
        self._active = self._joined = False

    def active(self, on=None):
        self._active = self._active if on is None else on
        return self._active

    def connect(self, name, password):
        self._joined = self._active

    def disconnect(self):
        self._joined = False

    def isconnected(self):
        return self._joined

    def status(self):
        return STAT_GOT_IP if self._joined else STAT_IDLE
