"""What Linux says about the Pi's pin header: which GPIO chip it is, and which pins SPI has."""

from pathlib import Path
from typing import Any

DEVICES = Path("/dev")
SPI_CONTROLLERS = Path("/sys/class/spi_master")
_LABEL = "pinctrl-"  # then bcm2835, bcm2711 or rp1
_PINS_OF_SPI = {"spi0": (7, 8, 9, 10, 11), "spi1": (18, 19, 20, 21)}  # a Pi 5's spi10 is not on the header


def header_chip(lgpio: Any) -> int:
    """Its number, which on a Pi 5 has been 4, 0, and 11 to 15, depending on the kernel."""
    found = []
    for number in sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICES.glob("gpiochip[0-9]*")):
        try:
            label = _label(lgpio, number)
        except lgpio.error as error:
            found.append(f"gpiochip{number}: {error}")
            continue
        if label.startswith(_LABEL):
            return number
        found.append(f"gpiochip{number} is {label}")
    raise LookupError(f"the header's chip was not found; {', '.join(found) or 'there is no /dev/gpiochip'}")


def _label(lgpio: Any, chip: int) -> str:
    handle = lgpio.gpiochip_open(chip)
    try:
        _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
    finally:
        lgpio.gpiochip_close(handle)
    return str(label)


def spi_pins() -> list[int]:
    """Those of each SPI bus that is on. Linux lets anyone claim its data pins, which ends the bus until a reboot."""
    return [pin for name, pins in _PINS_OF_SPI.items() if (SPI_CONTROLLERS / name).exists() for pin in pins]
