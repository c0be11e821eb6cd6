"""What each ONNX operator does to the input on its way through, as steps of a chain."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto

from knobnet_service.network import ACTIVATIONS, Dense, Embedding, Network, Scale
from knobnet_service.network.activations import Function
from knobnet_service.network.arrays import Shape, require
from knobnet_service.tasks.formats.chain import Chain, Pads
from knobnet_service.tasks.formats.onnx_constants import UNSUPPORTED, Constant, axes_of, filled, reshaped
from knobnet_service.tasks.formats.onnx_spellings import ELEMENTWISE
from knobnet_service.tasks.formats.options import Options
from knobnet_shared.errors import KnobnetError

FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE)
_WHOLE = (TensorProto.INT64, TensorProto.INT32, TensorProto.UINT8)
_ANY_BATCH = 1_000_003  # stands for a free batch size; a prime, so that it comes out of no other size
_ACTIVATIONS = {
    each.onnx[0].name: each for each in ACTIVATIONS.values() if len(each.onnx) == 1 and not each.onnx[0].operands
}
_RESHAPES = ("Reshape", "Flatten", "Squeeze", "Unsqueeze")
_MIXES = "it works across the cases of a batch."


class Flow:
    """ONNX shapes begin with the batch, or for a single case may not. A chain's shapes never do."""

    def __init__(self, source: ValueInfoProto, opset: int) -> None:
        tensor = source.type.tensor_type
        sizes = [axis.dim_value for axis in tensor.shape.dim]
        kind = TensorProto.DataType.Name(tensor.elem_type).lower()
        require(tensor.elem_type in (*FLOATS, *_WHOLE), f"computing in {kind} is not supported.")
        require(sizes and all(n > 0 for n in sizes[1:]), "its input has no fixed size. Only the batch may be free.")
        self._opset = opset
        self._whole = tensor.elem_type in _WHOLE
        self._rounded = False
        self._batch: Shape = (_ANY_BATCH,) if sizes[0] <= 0 else tuple(sizes[:1]) if len(sizes) > 1 else ()
        self._bare = len(sizes) == len(self._batch)  # a case is one number, with no axis
        self._chain = Chain(sizes[len(self._batch) :] or [1])
        self.shape = self._shape()

    def network(self) -> Network:
        require(not self._rounded, "a Cast to whole numbers is supported only for an embedding's tokens.")
        return self._chain.network()

    def apply(self, operator: str, inputs: list[Any], place: int, options: Options, *, last: bool) -> None:
        """`inputs[place]` is what flows; the others are constants, or None where left out."""
        arithmetic = operator in ("Add", "Sub", "Mul", "Div")
        require(place == 0 or arithmetic or operator == "Gather", "the data must be its first input.")
        if self._whole and operator not in ("Cast", "Gather", "Identity", "Transpose", *_RESHAPES):
            raise KnobnetError("it is not supported on whole numbers.")
        if operator == "Pad":
            self._pad(inputs[1:], options)
            return
        if arithmetic:
            self._arithmetic(operator, inputs[1 - place], first=place == 0)
        elif operator in _RESHAPES:
            self._reshape(reshaped(operator, self.shape, inputs[1:], options), last)
        elif operator == "Gather":
            require(place == 1 and inputs[0].ndim == 2, "it is supported only as an embedding.")
            self._chain.add(Embedding(inputs[0]))
            if self._bare:
                self._chain.reshape(self._chain.shape[1:])
            self._whole = self._rounded = self._bare = False
        else:
            self._step(operator, inputs[1:], options)
        self.shape = self._shape()

    def activate(self, function: Function) -> None:
        require(not self._whole, "an activation is not supported on whole numbers.")
        self._chain.activate(function.name, function.leak)

    def layer_norm(self, axes: Sequence[int], gain: Constant | None, bias: Constant | None, epsilon: float) -> None:
        require(not self._whole, "it is not supported on whole numbers.")
        self._chain.layer_norm([self._axis(axis) for axis in axes], gain, bias, epsilon)

    def fork(self) -> tuple["Flow", "Flow"]:
        one, other = copy.copy(self), copy.copy(self)
        one._chain, other._chain = self._chain.fork()
        return one, other

    def join(self, one: "Flow", other: "Flow") -> None:
        require(one.shape == other.shape and one._batch == other._batch, "it adds two branches of different shapes.")
        require(not (one._whole or other._whole), "it is not supported on whole numbers.")
        self._chain.join(one._chain, other._chain)
        self._batch, self._bare, self.shape = one._batch, one._bare, one.shape
        self._whole, self._rounded = False, one._rounded or other._rounded

    def add_complement(self, options: Options) -> None:
        """A two-class scikit-learn model ends in [1 − p, p], where p is sigmoid(z). That is softmax([0, z])."""
        chain, unsupported = self._chain, "it is supported only for a two-class model's probabilities."
        require(chain.ends_in(Scale) and chain.shape == (1,) and self._axis(options.take("axis")) == 0, unsupported)
        flip = chain.pop()
        require(flip.scale == -1 and flip.shift == 1 and chain.ends_in(Dense, activation="sigmoid"), unsupported)
        unit = chain.pop()
        bias = None if unit.bias is None else np.concatenate([[0], unit.bias])
        chain.add(Dense(np.concatenate([np.zeros_like(unit.weight), unit.weight]), bias, "softmax"))
        self.shape = self._shape()

    def _step(self, operator: str, more: list[Any], options: Options) -> None:
        chain = self._chain
        first, second = filled(more, 2)
        match operator:
            case "Identity" | "ZipMap":
                options.ignore("classlabels_int64s", "classlabels_strings")
            case "Dropout":
                require(not second, "it is in training mode. Call model.eval() before the export.")
                options.ignore("ratio", "seed", "is_test")
            case "Cast":
                options.ignore("saturate", "round_mode")
                kind = options.take("to")
                require(kind in (*FLOATS, *_WHOLE[:2]), f"{TensorProto.DataType.Name(kind).lower()} is not supported.")
                self._rounded |= kind in _WHOLE and not self._whole
                self._whole = kind in _WHOLE
            case name if function := _ACTIVATIONS.get(name):
                if function.across_units:
                    self._softmax(function.name, options)
                else:
                    chain.activate(function.name, options.leak(function.onnx[0]))
            case "Neg":
                chain.scale(-1, 0)
            case "MatMul" | "Gemm":
                require(first.ndim == 2 and not self._bare, "its weights must be a matrix.")
                weight = first if options.take("transB") else first.T
                chain.add(Dense(options.take("alpha", 1) * weight.astype(np.float64)))
                options.ignore("broadcast")
                beta = options.take("beta", 1)
                if second is not None:
                    chain.scale(1, beta * self._per_case(second))
            case "Conv":
                options.ignore("kernel_shape")
                strides, pads, dilations = self._window(first.ndim - 2, options)
                chain.convolve(first, second, strides, pads, dilations, options.take("group", 1))
            case "MaxPool" | "AveragePool":
                self._pool(_pool_kind(operator), options)
            case "GlobalMaxPool" | "GlobalAveragePool":
                chain.reduce(_pool_kind(operator), [self._axis(n) for n in range(2, len(self.shape))], keep=True)
            case "ReduceMax" | "ReduceMean":
                axes, keep = [self._axis(n) for n in axes_of(more, options) or [0]], options.take("keepdims", 1)
                self._bare = not keep and len(axes) == len(chain.shape)
                chain.reduce(_pool_kind(operator), axes, keep=keep)
            case "Transpose":
                order = options.take("perm", range(len(self.shape))[::-1])
                require(not self._batch or order[0] == 0, _MIXES)
                chain.transpose([self._axis(axis) for axis in order[len(self._batch) :]])
            case "BatchNormalization":
                options.ignore("momentum", "is_test")
                options.expect("spatial", 1)
                gamma, beta, mean, variance = (part.astype(np.float64) for part in more)
                chain.normalise(self._axis(1), gamma, beta, mean, variance, options.take("epsilon", 1e-5))
            case "LayerNormalization":
                options.expect("stash_type", *FLOATS)
                axes = list(range(len(self.shape))[options.take("axis", -1) :])
                self.layer_norm(axes, first, second, options.take("epsilon", 1e-5))
            case "PRelu":
                chain.prelu(self._per_case(first))
            case "Scaler":
                scale = np.array(options.take("scale", 1))
                chain.scale(scale, -scale * options.take("offset", 0))
            case "LinearRegressor" | "LinearClassifier":
                self._linear_model(options)
            case "Normalizer":
                options.expect("norm", "L1")
                require(chain.ends_in(Dense, activation="softmax"), "it is supported only after a softmax.")
            case name if name in ELEMENTWISE:
                raise KnobnetError("it makes none of Knobnet's activations, alone or with the operators around it.")
            case _:
                raise KnobnetError(UNSUPPORTED)

    def _arithmetic(self, operator: str, constant: Constant, *, first: bool) -> None:
        require(not 0 < self._opset < 7, "it broadcast differently before opset 7. Export the model again.")
        if constant.ndim > len(self.shape) and self._batch in ((), (1,)):
            self._reshape((1,) * (constant.ndim - len(self.shape)) + self.shape, last=False)
            self.shape = self._shape()
        value = self._per_case(constant)
        if operator == "Add":
            self._chain.scale(1, value)
        elif operator == "Sub":
            self._chain.scale(*((1, -value) if first else (-1, value)))
        else:
            require(first or operator == "Mul", "dividing by the data is not supported.")
            self._chain.scale(value if operator == "Mul" else 1 / value, 0)

    def _reshape(self, shape: Shape, last: bool) -> None:
        if self._batch in ((), (1,)):
            self._batch = (1,) if len(shape) > 1 and shape[0] == 1 else ()
        elif shape[:1] != self._batch:
            require(last, _MIXES)  # at the very end, as in scikit-learn's regressors, the numbers keep their order
            return
        self._bare = len(shape) == len(self._batch)
        self._chain.reshape(shape[len(self._batch) :] or [1])

    def _softmax(self, name: str, options: Options) -> None:
        axis, shape = self._axis(options.take("axis", -1 if self._opset >= 13 else 1)), self._chain.shape
        if self._opset < 13:  # it then shared over all the axes from this one on
            self._chain.reshape([*shape[:axis], int(np.prod(shape[axis:]))])
        self._chain.activate(name, axis=axis)
        self._chain.reshape(shape)

    def _window(self, axes: int, options: Options) -> tuple[list[int], Pads, list[int]]:
        require(self._batch, _MIXES)
        automatic = options.expect("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
        pads = {"SAME_UPPER": "same", "SAME_LOWER": "same-lower"}.get(automatic, options.take("pads", [0] * 2 * axes))
        return options.take("strides", [1] * axes), pads, options.take("dilations", [1] * axes)

    def _pool(self, kind: str, options: Options) -> None:
        options.ignore("storage_order")
        size, counted = options.take("kernel_shape"), bool(options.take("count_include_pad"))
        strides, pads, dilations = self._window(len(size), options)
        require(set(dilations) == {1}, f"dilations={dilations} is not supported.")
        if options.take("ceil_mode") and not isinstance(pads, str):
            # A last window that hangs over the edge is more padding, unless it would begin outside the image.
            image, (starts, ends) = np.array(self._chain.shape[1:]), np.reshape(pads, (2, -1))
            more = (size - image - starts - ends) % strides
            more[ends + more >= size] = 0
            require(not (counted and more.any() and any(pads)), "ceil_mode with count_include_pad is not supported.")
            counted = counted and any(pads)
            pads = [*starts.tolist(), *(ends + more).tolist()]
        self._chain.pool(kind, size, strides, pads, count_include_pad=counted)

    def _pad(self, more: list[Any], options: Options) -> None:
        options.expect("mode", "constant")
        pads, value, axes = filled(more, 3)
        sides = np.reshape(options.take("pads") if pads is None else pads, (2, -1))
        require(not value and axes is None and not sides[:, :2].any(), "only zeros around an image are supported.")
        if sides.any():
            self._chain.pad(sides[:, 2:].ravel().tolist())

    def _linear_model(self, options: Options) -> None:
        options.ignore("multi_class")
        labels = options.take("classlabels_ints", options.take("classlabels_strings"))
        weight = np.reshape(options.take("coefficients"), (-1, self._chain.shape[-1]))
        units = options.take("targets", 1) if labels is None else len(labels)
        require(len(weight) == units, "it must have a row of coefficients for each output.")
        activations = {"NONE": "linear", "LOGISTIC": "sigmoid", "SOFTMAX": "softmax"}
        activation = activations[options.expect("post_transform", *activations)]
        self._chain.add(Dense(weight, options.take("intercepts"), activation))

    def _shape(self) -> Shape:
        return self._batch + (() if self._bare else self._chain.shape)

    def _axis(self, axis: int) -> int:
        own = range(len(self.shape))[axis] - len(self._batch)
        require(own >= 0, _MIXES)
        return own

    def _per_case(self, constant: Constant) -> Constant:
        if self._batch and constant.ndim == len(self.shape):
            require(len(constant) == 1, _MIXES)
            constant = constant[0]
        return np.asarray(constant, np.float64)


def _pool_kind(operator: str) -> str:
    return "max" if "Max" in operator else "average"
