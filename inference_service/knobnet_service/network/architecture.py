"""Layers as plain JSON, without their values, and the limits on a network's size."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from math import prod
from operator import index
from typing import Any

import numpy as np

from knobnet_service.network.arrays import Shape, require
from knobnet_service.network.layer import KINDS, Layer
from knobnet_shared.errors import KnobnetError

MAX_LAYERS = 256
MAX_PARAMETERS = 16_000_000
MAX_WIDTH = 8_000_000  # numbers in one layer, for one case
MAX_AXES = 8
MAX_NESTING = 4  # layers that hold layers, one inside the other

TENSORS = ("weight", "bias")
HELD = ("layers", "shortcut")  # the fields of a layer that hold layers


def require_size(layers: int, parameters: int) -> None:
    require(1 <= layers <= MAX_LAYERS, f"a network has 1 to {MAX_LAYERS} layers, not {layers:,}")
    require(parameters <= MAX_PARAMETERS, f"a network has at most {MAX_PARAMETERS:,} parameters, not {parameters:,}")


def require_nesting(nesting: int) -> None:
    require(nesting <= MAX_NESTING, f"skip connections lie at most {MAX_NESTING} deep inside each other")


def as_shape(sizes: Iterable[int]) -> Shape:
    shape = tuple(map(index, sizes))
    require(0 < len(shape) <= MAX_AXES and min(shape) > 0, f"a shape is 1 to {MAX_AXES} sizes above 0, not {shape}")
    return shape


def follow(shape: Shape, layers: Sequence[Layer]) -> tuple[list[Shape], int]:
    """The shape before each layer and after the last, and the most numbers that one case needs at a time."""
    shapes, width = [shape], prod(shape)
    for number, layer in enumerate(layers, start=1):
        try:
            shapes.append(as_shape(layer.output_shape(shapes[-1])))
        except KnobnetError as error:
            raise KnobnetError(f"layer {number} of {len(layers)} ({layer.kind}) does not fit: {error}") from error
        width = max(width, layer.workspace(shapes[-2]))
    require(width <= MAX_WIDTH, f"a layer holds at most {MAX_WIDTH:,} numbers for one case, not {width:,}")
    return shapes, width


def cost_of(shape: Shape, layers: Sequence[Layer]) -> int:
    """Roughly the time that one case of that shape takes, counted in multiplications."""
    return sum(layer.cost(before) for layer, before in zip(layers, follow(shape, layers)[0], strict=False))


def every_layer(layers: Sequence[Layer], nesting: int = 0) -> Iterator[Layer]:
    """With the layers that others hold, in the order in which they are worked out."""
    require_nesting(nesting)
    for layer in layers:
        for path in layer.paths:
            yield from every_layer(path, nesting + 1)
        yield layer


def every_result(shape: Shape, layers: Sequence[Layer]) -> Iterator[tuple[Layer, Shape]]:
    """`every_layer`, each with the shape that it gives."""
    for layer in layers:
        for path in layer.paths:
            yield from every_result(shape, path)
        shape = layer.output_shape(shape)
        yield layer, shape


def describe(layer: Layer) -> dict[str, Any]:
    """The layer's kind and settings, with each tensor's shape in place of its values."""
    description: dict[str, Any] = {"kind": layer.kind}
    for field in fields(layer):
        value = getattr(layer, field.name)
        if field.name in TENSORS and value is not None:
            value = value.shape
        description[field.name] = list(map(describe, value)) if field.name in HELD else np.asarray(value).tolist()
    return description


def build(descriptions: Sequence[Mapping[str, Any]]) -> list[Layer]:
    """The described layers, filled with zeros. Their size is checked before any memory is taken."""
    everything = list(descriptions)
    for each in everything:
        everything += [held for name in HELD for held in each.get(name, ())]
    require_size(len(everything), sum(prod(shape) for each in everything for shape in _tensors(each).values()))
    return list(map(_build, descriptions))


def _tensors(description: Mapping[str, Any]) -> dict[str, Shape]:
    return {name: as_shape(description[name]) for name in TENSORS if description.get(name) is not None}


def _build(description: Mapping[str, Any]) -> Layer:
    settings = {**description, **{name: np.zeros(shape) for name, shape in _tensors(description).items()}}
    kind = settings.pop("kind")
    require(kind in KINDS, f"there is no layer {kind!r}; there are: {', '.join(KINDS)}")
    settings |= {name: list(map(_build, settings[name])) for name in HELD if name in settings}
    return KINDS[kind](**settings)
