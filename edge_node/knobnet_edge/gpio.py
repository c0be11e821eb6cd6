"""Opening gpiozero's devices, with its failures put into plain words."""

import warnings
from typing import Any

from knobnet_shared.errors import KnobnetError


def open_device(name: str, kind: str, *pins: int, **options: object) -> Any:
    """A device of gpiozero's class `kind`, called `name` in messages. A board without pins never imports gpiozero."""
    import gpiozero

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", gpiozero.PinFactoryFallback)
            return getattr(gpiozero, kind)(*pins, **options)
    except gpiozero.BadPinFactory:
        raise KnobnetError(
            "This machine's GPIO pins cannot be used. On a Raspberry Pi: `sudo apt install python3-lgpio`, join the "
            "group gpio, and start in a folder that you may write to. Elsewhere, try `knobnet board terminal`."
        ) from None
    except Exception as error:  # lgpio's errors have no narrower base
        raise KnobnetError(
            f"{name} cannot be opened ({error}). If the board is already "
            "running, stop it: `sudo systemctl stop knobnet-board`."
        ) from None
