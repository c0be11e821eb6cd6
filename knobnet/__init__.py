"""Tune a neural network by hand, with real knobs, together. docs/python-api.md is the guide to these names.

Each is imported on first use, so that a board can import `knobnet` without numpy or pydantic.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from knobnet.api import Room, build, challenge, connect, train
    from knobnet_edge.api import (
        Binding,
        Board,
        Controls,
        Encoder,
        Hardware,
        Lcd,
        Login,
        Midi,
        MidiKnob,
        Pot,
        Screen,
        Source,
        classic,
    )
    from knobnet_service.network import (
        Activation,
        Attention,
        AvgPool2D,
        Conv2D,
        Dataset,
        Dense,
        Embedding,
        Features,
        Flatten,
        LastToken,
        MaxPool2D,
        Network,
        Reshape,
        Scale,
        Transpose,
        gradients,
        measure,
    )
    from knobnet_service.tasks.formats import load, save
    from knobnet_service.tasks.formats.pictures import picture_input, picture_row
    from knobnet_service.training import Recipe, Trainer
    from knobnet_shared.errors import KnobnetError
    from knobnet_shared.messages import Param

_HOMES = {
    "knobnet.api": "Room build challenge connect train",
    "knobnet_edge.api": "Binding Board Controls Encoder Hardware Lcd Login Midi MidiKnob Pot Screen Source classic",
    "knobnet_service.tasks.formats": "load save",
    "knobnet_service.tasks.formats.pictures": "picture_input picture_row",
    "knobnet_service.network": (
        "Activation Attention AvgPool2D Conv2D Dataset Dense Embedding Features Flatten LastToken "
        "MaxPool2D Network Reshape Scale Transpose gradients measure"
    ),
    "knobnet_service.training": "Recipe Trainer",
    "knobnet_shared.errors": "KnobnetError",
    "knobnet_shared.messages": "Param",
}

__all__ = [
    "Activation",
    "Attention",
    "AvgPool2D",
    "Binding",
    "Board",
    "Controls",
    "Conv2D",
    "Dataset",
    "Dense",
    "Embedding",
    "Encoder",
    "Features",
    "Flatten",
    "Hardware",
    "KnobnetError",
    "LastToken",
    "Lcd",
    "Login",
    "MaxPool2D",
    "Midi",
    "MidiKnob",
    "Network",
    "Param",
    "Pot",
    "Recipe",
    "Reshape",
    "Room",
    "Scale",
    "Screen",
    "Source",
    "Trainer",
    "Transpose",
    "build",
    "challenge",
    "classic",
    "connect",
    "gradients",
    "load",
    "measure",
    "picture_input",
    "picture_row",
    "save",
    "train",
]

if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'knobnet' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
