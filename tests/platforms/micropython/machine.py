"""A Pico's pins for MicroPython on Linux. Their levels are in the files "pot" and "button"."""


def _level(name):
    with open(name) as file:  # noqa: PTH123 (MicroPython has no pathlib)
        return int(file.read())


class Pin:
    IN, PULL_UP = 0, 1

    def __init__(self, number, mode=IN, pull=None):
        self.number = number

    def value(self):
        return _level("button")


class ADC:
    def __init__(self, pin):
        self.pin = pin

    def read_u16(self):
        return _level("pot")
