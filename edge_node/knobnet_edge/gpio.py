"""Opening gpiozero's devices, with its failures put into plain words."""

import os
import warnings
from importlib.util import find_spec
from typing import Any

from knobnet_edge.header import header_chip, spi_pins
from knobnet_shared.errors import KnobnetError


def open_device(name: str, kind: str, *pins: int, **options: object) -> Any:
    """A device of gpiozero's class `kind`, called `name` in messages. A board without pins never imports gpiozero."""
    import gpiozero

    if gpiozero.Device.pin_factory is None:
        gpiozero.Device.pin_factory = _pin_factory()
    device_class, of_spi = getattr(gpiozero, kind), spi_pins()
    try:
        with warnings.catch_warnings():
            if of_spi:  # SPI in software would take the pins from the real one
                warnings.simplefilter("error", gpiozero.SPISoftwareFallback)
            return device_class(*pins, **options)
    except Exception as error:  # lgpio's errors have no narrower base
        cure = "If the board is already running, stop it: `sudo systemctl stop knobnet-board`."
        if isinstance(error, gpiozero.SPISoftwareFallback):
            cure = "Run `sudo usermod -aG spi $USER`, then log in again."
        elif set(pins) & set(of_spi) and not issubclass(device_class, gpiozero.SPIDevice):
            cure = f"SPI is on, and has GPIO {', '.join(map(str, of_spi))}. Use another pin, or turn SPI off."
        raise KnobnetError(f"{name} cannot be opened ({error}). {cure}") from None


def _pin_factory() -> Any:
    """Left to itself, gpiozero guesses the chip's number, and hides lgpio's failure behind that of another library."""
    import gpiozero

    chosen = os.environ.get("GPIOZERO_PIN_FACTORY", "lgpio" if find_spec("lgpio") else "").lower()
    try:
        if chosen == "lgpio":
            import lgpio  # type: ignore[import-not-found]
            from gpiozero.pins.lgpio import LGPIOFactory

            return LGPIOFactory(header_chip(lgpio))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", gpiozero.PinFactoryFallback)
            gpiozero.Device.ensure_pin_factory()
        return gpiozero.Device.pin_factory
    except Exception as error:
        cause = f"{chosen}: {error}" if chosen else "lgpio is not installed"
        raise KnobnetError(
            f"This machine's GPIO pins cannot be used ({cause}). On a Raspberry Pi: run `make board`, log in again to "
            "join the group gpio, and start in a folder that you may write to. Elsewhere, try `knobnet board terminal`."
        ) from None
