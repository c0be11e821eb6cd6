"""What each Keras layer does, as steps of a chain."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf, prod
from typing import Any

import numpy as np

from knobnet_service.network import ACTIVATIONS, Dense, Embedding
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.chain import Chain, Pads
from knobnet_service.tasks.formats.graph import JOINS
from knobnet_service.tasks.formats.options import Options
from knobnet_shared.errors import KnobnetError

_ACTIVATIONS = {keras.name: (function, keras) for function in ACTIVATIONS.values() for keras in function.keras}
_IDLE = re.compile(  # once training is over
    r"InputLayer|Identity|ActivityRegularization|(Alpha|Gaussian|Spatial)?Dropout(\dD)?|GaussianNoise"
    r"|Random(Flip|Rotation|Zoom|Translation|Contrast|Brightness)"
)
_ONLY_FOR_TRAINING = re.compile(r"name|trainable|\w+_(initializer|regularizer|constraint)|batch_input_shape")
_TENSORFLOW_SUMS = ("__operators__.add", "math.add")

Weights = Callable[[], list[Array]]


def check_sum(kind: str, config: Mapping[str, Any]) -> None:
    """A layer that joins branches must add them. Keras 2 writes `a + b` as a TensorFlow operator."""
    options = _options(kind, config)
    require(kind == "Add" or (kind == "TFOpLambda" and options.take("function") in _TENSORFLOW_SUMS), JOINS)
    options.finish()


def _options(kind: str, config: Mapping[str, Any]) -> Options:
    options = Options({name: value for name, value in config.items() if not _ONLY_FOR_TRAINING.fullmatch(name)})
    policy = options.take("dtype", "float32")
    precision = policy["config"].get("name", policy["class_name"]) if isinstance(policy, dict) else policy
    whole = kind in ("InputLayer", "Embedding") and "int" in precision
    require(precision in ("float32", "float64") or whole, f"computing in {precision} is not supported.")
    return options


def add_layer(chain: Chain, kind: str, config: Mapping[str, Any], weights: Weights) -> None:
    options = _options(kind, config)
    if _IDLE.fullmatch(kind):
        return
    match re.sub(r"[12]D$", "", kind):
        case "Dense":
            options.ignore("units")
            kernel, bias = _kernel(options, weights)
            chain.add(Dense(kernel.T, bias))
            _activate(chain, options.take("activation", "linear"))
        case "Conv":
            options.ignore("filters", "kernel_size")
            _convolve(chain, options, *_kernel(options, weights), options.take("groups", 1))
            _activate(chain, options.take("activation", "linear"))
        case "DepthwiseConv":
            options.ignore("kernel_size", "depth_multiplier")
            options.expect("groups", 1)
            kernel, bias = _kernel(options, weights)  # its last axes are the channels, and the filters for each
            _convolve(chain, options, kernel.reshape(*kernel.shape[:-2], 1, -1), bias, kernel.shape[-2])
            _activate(chain, options.take("activation", "linear"))
        case "MaxPooling" | "AveragePooling":
            size = options.take("pool_size")
            with _channels_first(chain, options):
                chain.pool(_pool(kind), size, options.take("strides", size), _pads(options, len(size)))
        case "GlobalMaxPooling" | "GlobalAveragePooling":
            first = 0 if _channels_last(options) else 1
            chain.reduce(_pool(kind), range(first, first + len(chain.shape) - 1), keep=options.take("keepdims", False))
        case "ZeroPadding":
            options.ignore("data_format")  # the convolution that follows has its own
            chain.pad(np.reshape(options.take("padding"), (-1, 2)).T.ravel().tolist())
        case "Flatten":
            if not _channels_last(options):
                chain.move_axis(0, -1)
            chain.reshape([prod(chain.shape)])
        case "Reshape":
            chain.reshape(np.broadcast_to(0, chain.shape).reshape(options.take("target_shape")).shape)
        case "Permute":
            chain.transpose([axis - 1 for axis in options.take("dims")])
        case "Embedding":
            options.ignore("input_dim", "output_dim", "input_length")
            (table,) = weights()
            chain.add(Embedding(table))
        case "Activation":
            _activate(chain, options.take("activation"))
        case "ReLU":  # with a negative_slope, it is a leaky one
            leak, cap = (float(_array(options.take(*each))) for each in [("negative_slope", 0), ("max_value", inf)])
            require(
                cap == inf or (cap == 6 and not leak), f"max_value={cap:g} is not supported, but for a plain ReLU6."
            )
            chain.activate(*(("leaky-relu", leak) if leak else ("relu6" if cap == 6 else "relu",)))
        case "PReLU":
            options.ignore("shared_axes")  # the leaks have a size of 1 along them
            chain.prelu(*_tensors(weights, 1))
        case "LayerNormalization":
            scaled, centred = options.take("scale", True), options.take("center", True)
            stored = _tensors(weights, scaled + centred)
            axes = [_axis(chain, axis) for axis in np.ravel(options.take("axis", -1)).tolist()]
            require(axes == sorted(set(axes)), "its axes must be in rising order.")
            gain, bias = stored[0] if scaled else None, stored[-1] if centred else None
            chain.layer_norm(axes, gain, bias, options.take("epsilon", 1e-3))
        case name if name in _ACTIVATIONS:
            function, keras = _ACTIVATIONS[name]
            axis = _axis(chain, options.take("axis", -1)) if function.across_units else -1
            chain.activate(function.name, float(_array(options.leak(keras))), axis)
        case "Rescaling":
            chain.scale(_array(options.take("scale")), _array(options.take("offset", 0)))
        case "Normalization":
            _standardise(chain, options, weights)
        case "BatchNormalization":
            options.ignore("momentum", "synchronized", "renorm_momentum", "renorm_clipping")
            options.expect("renorm", False)
            scaled, centred = options.take("scale", True), options.take("center", True)
            stored = _tensors(weights, scaled + centred + 2)
            gamma, beta = stored.pop(0) if scaled else 1, stored.pop(0) if centred else 0
            axis = _axis(chain, options.take("axis", -1))
            chain.normalise(axis, gamma, beta, stored[0], stored[1], options.take("epsilon", 1e-3))
        case _:
            raise KnobnetError("Knobnet has no such layer.")
    options.finish()


def _tensors(weights: Weights, needed: int) -> list[Array]:
    stored = weights()
    require(len(stored) == needed, f"it should have {needed} tensors, but the file holds {len(stored)}.")
    return stored


def _kernel(options: Options, weights: Weights) -> tuple[Array, Array | None]:
    stored = _tensors(weights, 2 if options.take("use_bias", True) else 1)
    if options.take("lora_rank"):  # already added into the saved kernel
        options.ignore("lora_alpha")
    return stored[0], stored[1] if len(stored) == 2 else None


def _activate(chain: Chain, activation: Any) -> None:
    if isinstance(activation, dict) and activation["class_name"] in _ACTIVATIONS:
        add_layer(chain, activation["class_name"], activation["config"], list)
    else:
        name = str(activation["config"] if isinstance(activation, dict) else activation)[:60]
        require(isinstance(activation, str) and name in _ACTIVATIONS, f"the activation {name!r} is not supported.")
        function, keras = _ACTIVATIONS[name]
        chain.activate(function.name, keras.leak)


def _convolve(chain: Chain, options: Options, kernel: Array, bias: Array | None, groups: int) -> None:
    size = kernel.shape[:-2]
    dilations = options.take("dilation_rate", [1] * len(size))
    if options.unread.get("padding") == "causal":
        options.ignore("padding")
        pads: Pads = [(size[0] - 1) * dilations[0], 0]
    else:
        pads = _pads(options, len(size))
    with _channels_first(chain, options):
        filters = np.moveaxis(kernel, (-1, -2), (0, 1))
        chain.convolve(filters, bias, options.take("strides"), pads, dilations, groups)


def _standardise(chain: Chain, options: Options, weights: Weights) -> None:
    axes = [_axis(chain, axis) for axis in np.ravel(options.take("axis", [])).tolist()]
    given = options.take("mean"), options.take("variance")
    shape = [n if axis in axes else 1 for axis, n in enumerate(chain.shape)]
    mean, variance = (
        part.reshape(shape if part.size > 1 else ())
        for part in (weights()[:2] if given[0] is None else map(_array, given))
    )
    deviation = np.maximum(np.sqrt(variance), 1e-7)
    chain.scale(*((deviation, mean) if options.take("invert") else (1 / deviation, -mean / deviation)))


def _pool(kind: str) -> str:
    return "max" if "Max" in kind else "average"


def _pads(options: Options, axes: int) -> Pads:
    return "same" if options.expect("padding", "valid", "same") == "same" else [0] * 2 * axes


def _channels_last(options: Options) -> bool:
    return bool(options.expect("data_format", "channels_last", "channels_first") == "channels_last")


@contextmanager
def _channels_first(chain: Chain, options: Options) -> Iterator[None]:
    """Between two image layers, the way back and the next way in cancel."""
    channels = -1 if _channels_last(options) else 0
    chain.move_axis(channels, 0)
    yield
    chain.move_axis(0, channels)


def _axis(chain: Chain, axis: Any) -> int:
    """Keras counts the batch as axis 0."""
    axes = np.ravel(axis) % (len(chain.shape) + 1)
    require(len(axes) == 1 and axes[0] > 0, f"axis={axis} is not supported.")
    return int(axes[0]) - 1


def _array(value: Any) -> Array:
    """A number or list, or an array as Keras writes it into JSON."""
    return np.array(value["config"]["value"] if isinstance(value, dict) else value, np.float64)
