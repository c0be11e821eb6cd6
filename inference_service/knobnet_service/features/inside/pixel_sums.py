"""One pixel of a feature map, worked out from the patch under its filter."""

from dataclasses import replace

import numpy as np

from knobnet_service.network import Array, DepthwiseConv2D, Stage
from knobnet_service.network.images import Convolution, Pool2D
from knobnet_service.network.window import Window
from knobnet_shared.commands.inside import ExplainPixel, PixelSum
from knobnet_shared.errors import KnobnetError

MOST_PATCH = 256  # numbers; a larger patch is not listed


def pixel_sum(run: int, stage: Stage, asked: ExplainPixel) -> PixelSum:
    layer, unit, spot = stage.layer, asked.unit, (0, asked.unit, asked.row, asked.column)
    if stage.sums.ndim != len(spot) or not all(0 <= at < size for at, size in zip(spot, stage.sums.shape, strict=True)):
        raise KnobnetError("That layer has no such pixel.", "stale")
    total, inputs = float(stage.sums[spot]), stage.inputs[0]
    activation = None if layer.activation == "linear" else layer.function.title
    height, width = (stage.sums if stage.held else stage.inputs).shape[-2:]
    result = float(stage.activations[spot])
    found = PixelSum(run, *spot[2:], height, width, unit, 0, 1, [], None, total, 0, None, total, activation, result)
    if not isinstance(layer, Convolution | Pool2D):
        ends = [path[-1].activations if path else stage.inputs for path in stage.held]
        return replace(found, patch=[[float(end[spot]) for end in ends]])

    top, left = (stop * layer.window.stride[axis] - layer.window.padding[axis] for axis, stop in enumerate(spot[2:]))
    patches = _patches(inputs, layer.window, top, left)
    if isinstance(layer, Pool2D):
        return replace(found, top=top, left=left, patch=_listed(patches[unit]))

    first = unit // layer.per_channel if isinstance(layer, DepthwiseConv2D) else 0
    patches = patches[first : first + layer.weight.shape[1]]
    shares = np.nansum(patches * layer.weight[unit], axis=(1, 2))
    channel = int(np.abs(shares).argmax()) if asked.channel is None else asked.channel
    if not 0 <= channel < len(shares):
        raise KnobnetError(f"That filter has no channel {channel + 1}.", "stale")
    patch = _listed(patches[channel])
    return replace(
        found,
        top=top,
        left=left,
        source=first + channel,
        channel=channel,
        channels=len(shares),
        patch=patch,
        weights=layer.weight[unit, channel].tolist() if patch else None,
        own=float(shares[channel]),
        others=float(np.delete(shares, channel).sum()),
        bias=None if layer.bias is None else float(layer.bias[unit]),
    )


def _patches(inputs: Array, window: Window, top: int, left: int) -> Array:
    """[channel, row, column] under the window, with NaN where it sticks out."""
    rows, columns = top + np.arange(window.size[0]), left + np.arange(window.size[1])
    near_rows, near_columns = rows.clip(0, inputs.shape[1] - 1), columns.clip(0, inputs.shape[2] - 1)
    inside = np.outer(rows == near_rows, columns == near_columns)
    return np.where(inside, inputs[:, near_rows[:, None], near_columns], np.nan)


def _listed(patch: Array) -> list[list[float | None]]:
    rows = patch.round(4).tolist() if patch.size <= MOST_PATCH else []
    return [[None if np.isnan(value) else value for value in row] for row in rows]
