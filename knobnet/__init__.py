"""Tune a neural network by hand, with real knobs, together. docs/python-api.md is the guide to these names.

Each is imported on first use, so that a board can import `knobnet` without numpy or pydantic.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `as` marks a name as public
    # isort: off
    from knobnet.api import Room as Room, build as build, challenge as challenge, connect as connect, train as train
    from knobnet.tables import predict_table as predict_table, read_table as read_table
    from knobnet_edge.api import *  # noqa: F403
    from knobnet_service.network import (
        Activation as Activation,
        Attention as Attention,
        AvgPool2D as AvgPool2D,
        Conv2D as Conv2D,
        Dataset as Dataset,
        Dense as Dense,
        DepthwiseConv2D as DepthwiseConv2D,
        Embedding as Embedding,
        Features as Features,
        Flatten as Flatten,
        LastToken as LastToken,
        LayerNorm as LayerNorm,
        MaxPool2D as MaxPool2D,
        Network as Network,
        PReLU as PReLU,
        Reshape as Reshape,
        Scale as Scale,
        Skip as Skip,
        Transpose as Transpose,
        gradients as gradients,
        measure as measure,
    )
    from knobnet_service.tasks.formats import load as load, save as save
    from knobnet_service.tasks.formats.pictures import picture_input as picture_input, picture_row as picture_row
    from knobnet_service.training import Recipe as Recipe, Trainer as Trainer
    from knobnet_shared.errors import KnobnetError as KnobnetError

_NAMES_BY_MODULE = {
    "knobnet.api": "Room build challenge connect train",
    "knobnet.tables": "predict_table read_table",
    "knobnet_edge.api": "Binding Board Controls Encoder Hardware Lcd Login Midi MidiKnob Pot Screen Source classic",
    "knobnet_service.tasks.formats": "load save",
    "knobnet_service.tasks.formats.pictures": "picture_input picture_row",
    "knobnet_service.network": (
        "Activation Attention AvgPool2D Conv2D Dataset Dense DepthwiseConv2D Embedding Features Flatten LastToken "
        "LayerNorm MaxPool2D Network PReLU Reshape Scale Skip Transpose gradients measure"
    ),
    "knobnet_service.training": "Recipe Trainer",
    "knobnet_shared.errors": "KnobnetError",
    "knobnet_shared.messages": "Param",
}

if not TYPE_CHECKING:  # or type checkers would accept any name
    __all__ = sorted(name for names in _NAMES_BY_MODULE.values() for name in names.split())

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'knobnet' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
