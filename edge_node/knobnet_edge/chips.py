"""Finds the driver of a converter chip by the chip's name."""

import importlib
import pkgutil

from knobnet_edge import converters


def chip_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(converters.__path__)]


def driver(chip: str) -> type[converters.Converter]:
    module = importlib.import_module(f"{converters.__name__}.{chip}")
    found: type[converters.Converter] = getattr(module, chip.capitalize())
    return found
