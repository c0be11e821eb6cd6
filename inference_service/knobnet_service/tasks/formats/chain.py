"""Builds a network from another framework's steps, one at a time.

Frameworks spell one layer as several steps (multiply, add, normalise, activate), and keep images in other orders.
The chain merges those steps, so that a person meets the layers they would have drawn.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import (
    ACTIVATIONS,
    MAX_LAYERS,
    MAX_PARAMETERS,
    MAX_WIDTH,
    Activation,
    AvgPool2D,
    Conv2D,
    Dense,
    DepthwiseConv2D,
    Embedding,
    Flatten,
    Layer,
    LayerNorm,
    MaxPool2D,
    Network,
    PReLU,
    Reshape,
    Scale,
    Skip,
    Transpose,
)
from knobnet_service.network.architecture import as_shape, require_nesting
from knobnet_service.network.arrays import Array, Shape, require
from knobnet_service.network.fixed import Rearranging
from knobnet_service.network.foreign import LEAK

Pads = Sequence[int] | str  # all the starts and then all the ends; or "same", or "same-lower" with the odd one first


class Chain:
    """Axes and shapes describe one case. Images are channels first, with one or two axes after the channels."""

    def __init__(self, input_shape: Sequence[int]) -> None:
        self.layers: list[Layer] = []
        self._shapes = [as_shape(input_shape)]
        self._whole, self._nesting = self, 0  # a path of a skip connection is a chain within a chain
        self._handled = self._finished = 0  # numbers; and layers in paths that have been joined
        self._zeros: Sequence[int] | None = None
        require(prod(self.shape) <= MAX_WIDTH, f"its input has more than the limit of {MAX_WIDTH:,} numbers.")

    @property
    def shape(self) -> Shape:
        self._require_no_zeros()
        return self._shapes[-1]

    def network(self) -> Network:
        self._require_no_zeros()
        return Network(self._shapes[0], self.layers)

    def add(self, layer: Layer) -> None:
        layers = self._whole._finished + len(self.layers)
        require(layers < MAX_LAYERS, f"it has more than the limit of {MAX_LAYERS} layers.")
        self._count(layer)
        self._shapes.append(as_shape(layer.output_shape(self.shape)))
        self.layers.append(layer)
        require(prod(self.shape) <= MAX_WIDTH, f"a layer has more than the limit of {MAX_WIDTH:,} outputs.")

    def pop(self) -> Any:
        self._shapes.pop()
        return self.layers.pop()

    def fork(self) -> tuple["Chain", "Chain"]:
        """The two paths of a skip connection. Each takes over a last transposition, which its first step may undo."""
        require_nesting(self._nesting + 1)
        axes = self._pop_transposition()
        paths = Chain(self.shape), Chain(self.shape)
        for path in paths:
            path._whole, path._nesting = self._whole, self._nesting + 1
            path.transpose(axes)
        return paths

    def join(self, one: "Chain", other: "Chain") -> None:
        """Add up the paths that `fork` gave. The one with less to tune is the shortcut."""
        shortcut, main = sorted([other, one], key=lambda path: (len(Skip(path.layers).tunable), len(path.layers)))
        require(main.shape == shortcut.shape, "it adds two branches of different shapes.")
        axes = main._pop_transposition()
        shortcut.transpose(np.argsort(axes).tolist())
        self._whole._finished += len(main.layers) + len(shortcut.layers)
        self.add(Skip(main.layers, shortcut.layers))
        self.transpose(axes)

    def ends_in(self, *kinds: type[Layer], activation: str = "linear") -> bool:
        self._require_no_zeros()
        return bool(self.layers) and isinstance(self.layers[-1], kinds) and self.layers[-1].activation == activation

    def reshape(self, shape: Sequence[int]) -> None:
        if self.ends_in(Reshape, Flatten):
            self.pop()
        if tuple(shape) != self.shape:
            self.add(Flatten() if tuple(shape) == (prod(self.shape),) else Reshape(shape))

    def transpose(self, axes: Sequence[int]) -> None:
        before = self._pop_transposition()
        axes = [before[axis] for axis in axes]
        if list(axes) != list(range(len(self.shape))):
            self.add(Transpose(axes))

    def move_axis(self, source: int, destination: int) -> None:
        axes = list(range(len(self._shapes[-1])))
        axes.insert(destination % len(axes), axes.pop(source))
        zeros, self._zeros = self._zeros, None  # they belong to the image, whatever its order
        self.transpose(axes)
        self._zeros = zeros

    def activate(self, name: str, slope: float = LEAK, axis: int = -1) -> None:
        """`axis` is the one along which a softmax shares."""
        if name == "linear":
            return
        self.move_axis(axis, -1)
        self._require_no_zeros()
        # Rearranging makes no difference to an activation that takes each sum by itself.
        passed = () if ACTIVATIONS[name].across_units else (Rearranging,)
        owner = next((layer for layer in reversed(self.layers) if not isinstance(layer, passed)), None)
        activation = Activation(name, slope=slope)
        if owner is None or owner.activation != "linear" or isinstance(owner, Rearranging):
            self.add(activation)
        else:
            owner.activation, owner.slope = activation.activation, activation.slope
        self.move_axis(-1, axis)

    def scale(self, scale: ArrayLike, shift: ArrayLike, *, fold: bool = False) -> None:
        """x · scale + shift. `fold` takes it into the weights of the layer before, where that gives the same."""
        Scale(scale, shift).output_shape(self.shape)
        factor, offset = (np.array(part, np.float64, ndmin=len(self.shape)) for part in (scale, shift))
        if self.ends_in(Transpose):
            axes = self.pop().axes
            self.scale(factor.transpose(np.argsort(axes)), offset.transpose(np.argsort(axes)), fold=fold)
            self.transpose(axes)
            return
        last: Any = self.layers[-1] if self.layers else None
        only_shifts = bool((factor == 1).all())
        if self.ends_in(Embedding) and last.bias is None and only_shifts:
            last.bias = np.broadcast_to(offset, self.shape).copy()
            return
        if self.ends_in(Dense, Conv2D, DepthwiseConv2D) and (fold or (only_shifts and last.bias is None)):
            axis = -1 if isinstance(last, Dense) else 0
            if all(part.size == part.shape[axis] for part in (factor, offset)):
                self._count(last)
                bias = np.zeros(len(last.weight)) if last.bias is None else last.bias
                last.weight = (last.weight.T * factor.ravel()).T
                last.bias = bias * factor.ravel() + offset.ravel()
                last.__post_init__()  # checks the new values
                return
        if self.ends_in(Scale):
            self.pop()
            factor, offset = last.scale * factor, last.shift * factor + offset
        self.add(Scale(factor, offset))

    def normalise(self, axis: int, gamma: Any, beta: Any, mean: Array, variance: Array, epsilon: float) -> None:
        """Batch normalisation, which after training is a fixed scale and shift for each channel."""
        shape = [1] * len(self.shape)
        shape[axis] = self.shape[axis]
        scale = gamma / np.sqrt(variance + epsilon)
        self.scale(scale.reshape(shape), (beta - mean * scale).reshape(shape), fold=True)

    def layer_norm(self, axes: Sequence[int], gain: Any, bias: Any, epsilon: float) -> None:
        """Over those axes, in rising order, which the gain and the bias have too. Either may be None."""
        order = [*(axis for axis in range(len(self.shape)) if axis not in axes), *axes]
        self.transpose(order)
        shape, sizes = self.shape, self.shape[-len(axes) :]
        self.reshape([*shape[: -len(axes)], prod(sizes)])
        bias = None if bias is None else np.broadcast_to(bias, sizes).ravel()
        self.add(LayerNorm(np.broadcast_to(1 if gain is None else gain, sizes).ravel(), bias, epsilon))
        self.reshape(shape)
        self.transpose(np.argsort(order).tolist())

    def prelu(self, leaks: Array) -> None:
        """Leaks that vary along several axes become one for each number."""
        Scale(leaks).output_shape(self.shape)
        leaks = np.array(leaks, ndmin=len(self.shape))
        order = self._pop_transposition()
        leaks, shape = leaks.transpose(np.argsort(order)), self.shape
        varying = [axis - len(shape) for axis, size in enumerate(leaks.shape) if size > 1]
        if len(varying) <= 1:
            self.add(PReLU(leaks.ravel(), axis=min(varying, default=-1)))
        else:
            self.reshape([prod(shape)])
            self.add(PReLU(np.broadcast_to(leaks, shape).ravel()))
            self.reshape(shape)
        self.transpose(order)

    def pad(self, zeros: Sequence[int]) -> None:
        """Zeros around the image, which the convolution that follows takes as its own padding."""
        self._require_no_zeros()
        require(min(zeros) >= 0, "negative padding is not supported.")
        self._zeros = zeros

    def convolve(
        self,
        weight: Array,
        bias: Array | None,
        strides: Sequence[int],
        pads: Pads,
        dilations: Sequence[int],
        groups: int,
    ) -> None:
        """Depthwise filters stay so. Dilated and other grouped ones become plain ones, with zeros in the gaps."""
        filters, channels, *size = weight.shape
        require(min(*dilations, groups) > 0 and filters % groups == 0, "its groups or dilation do not fit.")
        per_channel = filters // groups if channels == 1 < groups else 0
        groups = 1 if per_channel else groups
        size = [(n - 1) * gap + 1 for n, gap in zip(size, dilations, strict=True)]
        require(filters * channels * groups * prod(size) <= MAX_WIDTH, "its filters are too large.")
        plain = np.zeros((filters, channels * groups, *size))
        spread = plain[tuple(slice(None, None, gap) for gap in (1, 1, *dilations))]
        for group, (part, own) in enumerate(zip(np.split(spread, groups), np.split(weight, groups), strict=True)):
            part[:, group * channels : (group + 1) * channels] = own
        zeros, self._zeros = self._zeros or [0] * 2 * len(size), None
        padding = np.add(zeros, self._padding(pads, size, strides, zeros)).tolist()
        plain = plain.reshape(filters, -1, *_plane(size, 1))
        settings = plain, bias, _plane(strides, 1), _sides(padding)
        layer = DepthwiseConv2D(*settings, per_channel=per_channel) if per_channel else Conv2D(*settings)
        self._slide(layer, len(size))

    def pool(
        self, kind: str, size: Sequence[int], strides: Sequence[int], pads: Pads, *, count_include_pad: bool = False
    ) -> None:
        """`kind` is "max" or "average"."""
        window = _plane(size, 1), _plane(strides, 1), _sides(self._padding(pads, size, strides, [0] * 2 * len(size)))
        self._slide(MaxPool2D(*window) if kind == "max" else AvgPool2D(*window, count_include_pad), len(size))

    def reduce(self, kind: str, axes: Sequence[int], *, keep: bool) -> None:
        """The maximum or average over whole axes, as a pool with one stop."""
        shape = self.shape
        others = [axis for axis in range(len(shape)) if axis not in axes]
        size = [shape[axis] for axis in sorted(axes)]
        self.transpose([*others, *sorted(axes)])
        self.reshape([prod(shape) // prod(size), *size])
        self.pool(kind, size, size, [0] * 2 * len(size))
        self.reshape([n if axis in others else 1 for axis, n in enumerate(shape) if keep or axis in others] or [1])

    def _pop_transposition(self) -> Sequence[int]:
        """The order of axes in which the chain ended, once that has been taken off."""
        axes: Sequence[int] = self.pop().axes if self.ends_in(Transpose) else range(len(self.shape))
        return axes

    def _slide(self, layer: Layer, axes: int) -> None:
        """A row of values is an image one pixel high."""
        require(len(self.shape) == axes + 1, f"its window has {axes} axes, but its input has {len(self.shape) - 1}.")
        self.reshape((self.shape[0], *_plane(self.shape[1:], 1)))
        self.add(layer)
        self.reshape((self.shape[0], *self.shape[-axes:]))

    def _padding(self, pads: Pads, size: Sequence[int], strides: Sequence[int], zeros: Sequence[int]) -> list[int]:
        require(len(size) <= 2, "windows of more than two axes are not supported.")
        if not isinstance(pads, str):
            return list(pads)
        image = np.add(self.shape[1:], np.reshape(zeros, (2, -1)).sum(axis=0))
        total = np.maximum(0, np.subtract(size, 1) - (image - 1) % strides)
        starts = total // 2 if pads == "same" else total - total // 2
        return [*starts.tolist(), *(total - starts).tolist()]

    def _count(self, layer: Layer) -> None:
        """A small file can use one large tensor again and again."""
        self._whole._handled += sum(value.size for value in vars(layer).values() if isinstance(value, np.ndarray))
        require(self._whole._handled <= 3 * MAX_PARAMETERS, f"it is past the limit of {MAX_PARAMETERS:,} parameters.")

    def _require_no_zeros(self) -> None:
        require(self._zeros is None, "padding with zeros is supported only straight before a convolution.")


def _plane(sizes: Sequence[int], missing: int) -> Shape:
    return (missing,) * (2 - len(sizes)) + tuple(sizes)


def _sides(padding: Sequence[int]) -> Shape:
    half = len(padding) // 2
    return _plane(padding[:half], 0) + _plane(padding[half:], 0)
