"""A network as a notebook shows it: a table of its layers, and a drawing."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from knobnet_service.network.arrays import Shape, shape_text
from knobnet_service.network.dense import Dense
from knobnet_service.network.layer import Layer
from knobnet_shared.labels import label
from knobnet_shared.messages import Param

MOST_DRAWN = 32  # neurons in a layer. A larger network is drawn as a box for each layer
_POSITIVE, _NEGATIVE, _GREY = "#0b6fc2", "#e07400", "#8a8f98"
_COLUMN, _ROW, _RADIUS = 150, 30, 9
_LETTER = 7  # about the width of one


def as_text(layers: Sequence[Layer], shapes: Sequence[Shape]) -> str:
    total = sum(map(_parameters, layers))
    heading = f"Network: {shape_text(shapes[0])} in, {shape_text(shapes[-1])} out, {total:,} parameters"
    return "\n".join([heading, *(f"  {row}" for row in _rows(layers, shapes))])


def as_svg(layers: Sequence[Layer], shapes: Sequence[Shape], input_names: Sequence[str]) -> str:
    """As on a room's page: blue is positive, orange negative, and a wire's width is its weight's size."""
    tunable = [layer for layer in layers if layer.tunable]
    dense = [layer for layer in tunable if isinstance(layer, Dense)]
    if dense and dense == tunable and all(len(shape) == 1 and shape[0] <= MOST_DRAWN for shape in shapes):
        return _wires(dense, input_names if len(input_names) == dense[0].fan_in else ())
    return _boxes(_rows(layers, shapes))


def _parameters(layer: Layer) -> int:
    return sum(leaf.weight.size + (0 if leaf.bias is None else leaf.bias.size) for leaf in layer.tunable)


def _rows(layers: Sequence[Layer], shapes: Sequence[Shape]) -> list[str]:
    cells = [
        (
            indent + layer.kind + ("" if layer.activation == "linear" else f", {layer.activation}"),
            f"-> {shape_text(shape)}",
            f"{_parameters(layer):,} parameters" if layer.tunable else "",
        )
        for indent, layer, shape in _outline(layers, shapes[0], "")
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [f"{kind:<{widths[0]}}  {shape:<{widths[1]}}  {size:>{widths[2]}}".rstrip() for kind, shape, size in cells]


def _outline(layers: Sequence[Layer], shape: Shape, indent: str) -> Iterator[tuple[str, Layer, Shape]]:
    """Under a skip connection come its layers, marked |, and then those of its shortcut, marked +."""
    for layer in layers:
        before, shape = shape, layer.output_shape(shape)
        yield indent, layer, shape
        for mark, path in zip("|+", layer.paths, strict=False):
            yield from _outline(path, before, f"{indent}{mark} ")


def _wires(layers: Sequence[Dense], input_names: Sequence[str]) -> str:
    sizes = [layers[0].fan_in, *(len(layer.weight) for layer in layers)]
    left, height = 2 * _RADIUS + _LETTER * max(map(len, input_names), default=0), _ROW * max(sizes)

    def place(column: int, unit: int) -> tuple[float, float]:
        return left + _COLUMN * column, height / 2 + _ROW * (unit - (sizes[column] - 1) / 2)

    def parts() -> Iterator[str]:
        for number, layer in enumerate(layers):
            largest = max(float(np.abs(layer.weight).max()), 1)
            for (unit, source), weight in np.ndenumerate(layer.weight):
                (x1, y1), (x2, y2) = place(number, source), place(number + 1, unit)
                colour, width = _POSITIVE if weight > 0 else _NEGATIVE if weight else _GREY, 4 * abs(weight) / largest
                line = f'd="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-width="{0.3 + width:.1f}" opacity=".75"'
                yield f"<path {line}>{_tip(Param(number, 'weight', (unit, source)), float(weight))}</path>"
            yield _text(place(number + 1, 0)[0], height + 12, layer.activation, "middle")
        for column, bias in enumerate([None, *(layer.bias for layer in layers)]):
            for unit in range(sizes[column]):
                (x, y), tip = (
                    place(column, unit),
                    "" if bias is None else _tip(Param(column - 1, "bias", (unit,)), bias[unit]),
                )
                yield f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" fill="#fff" stroke="{_GREY}">{tip}</circle>'
        for unit, name in enumerate(input_names):
            yield _text(left - _RADIUS - 4, place(0, unit)[1] + 4, name, "end")

    return _svg(left + _COLUMN * len(layers) + 40, height + 20, "".join(parts()))


def _boxes(rows: Sequence[str]) -> str:
    width = 20 + 1.05 * _LETTER * max(map(len, rows))
    box = f'x="1" width="{width:.0f}" height="{_ROW - 6}" rx="5" fill="none" stroke="{_POSITIVE}"'
    boxes = (
        f'<rect y="{_ROW * at + 1}" {box}/>' + _text(10, _ROW * at + 17, row, "start") for at, row in enumerate(rows)
    )
    return _svg(width + 2, _ROW * len(rows), "".join(boxes))


def _tip(param: Param, value: float) -> str:
    return f"<title>{label(param)} = {value:.4g}</title>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    shown = escape("".join(filter(str.isprintable, text)))
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{_GREY}" xml:space="preserve">{shown}</text>'


def _svg(width: float, height: float, content: str) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" font-family="monospace" font-size="12"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{content}</svg>'
