"""A whole starter kit: a bus with a converter and an LCD on it, and mock pins."""

from contextlib import contextmanager
from dataclasses import dataclass

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from knobnet_edge.parts import CLASSIC_BUTTONS
from tests.edge.simulated.bus import Bus
from tests.edge.simulated.converters import Ads7830
from tests.edge.simulated.hd44780 import Hd44780

CONVERTER, LCD = 0x4B, 0x27


@dataclass
class Kit:
    bus: Bus
    converter: Ads7830
    lcd: Hd44780
    pins: MockFactory

    def hold(self, button):
        """A classic button by its name, or a pin by its number."""
        self.pins.pin(CLASSIC_BUTTONS.get(button, button)).drive_low()

    def release(self, button):
        self.pins.pin(CLASSIC_BUTTONS.get(button, button)).drive_high()

    @contextmanager
    def losing_edges(self, button):
        pin = self.pins.pin(CLASSIC_BUTTONS.get(button, button))
        pin.edges = "none"
        yield
        pin.edges = "both"

    def tap(self, button):
        self.hold(button)
        self.release(button)

    def rotate(self, pin_a, pin_b, clicks):
        first, second = (pin_a, pin_b) if clicks > 0 else (pin_b, pin_a)
        for _ in range(abs(clicks)):
            self.hold(first)
            self.hold(second)
            self.release(first)
            self.release(second)


@contextmanager
def classic_kit(noise=0, hertz=None):
    """The value knobs start in the middle, and the mode knob on weights."""
    converter, lcd = Ads7830([0.5, 0.5, 0.0], noise), Hd44780()
    before, Device.pin_factory = Device.pin_factory, MockFactory()
    try:
        with Bus({CONVERTER: converter, LCD: lcd}, hertz).installed() as bus:
            yield Kit(bus, converter, lcd, Device.pin_factory)
    finally:
        Device.pin_factory.reset()
        Device.pin_factory.close()
        Device.pin_factory = before
