"""Small networks that between them use every layer and setting."""

import numpy as np

from knobnet_service.network import (
    ACTIVATIONS,
    Activation,
    Attention,
    AvgPool2D,
    Conv2D,
    Dataset,
    Dense,
    DepthwiseConv2D,
    Embedding,
    Features,
    Flatten,
    LastToken,
    LayerNorm,
    MaxPool2D,
    Network,
    PReLU,
    Reshape,
    Scale,
    Skip,
    Transpose,
)

XOR = Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def dense(inputs, units, activation="linear", **settings):
    return Dense(np.zeros((units, inputs)), np.zeros(units), activation, **settings)


def conv(channels, filters, size, *settings):
    return Conv2D(np.zeros((filters, channels, *size)), np.zeros(filters), *settings)


def embedding():
    return Embedding(np.zeros((3, 4)), np.zeros((5, 4)))


def attention():
    return Attention(np.zeros((4, 4, 4)), np.zeros((4, 4)))


def after_conv(layer):
    """A tunable layer comes first, so that the gradient has to pass back through `layer`."""
    return Network((2, 6, 5), [conv(2, 2, (2, 2), 1, 0, "tanh"), layer, Flatten()])


EXAMPLES = {
    **{name: Network.dense([3, 4, 4, 3], name) for name in ACTIVATIONS},
    "steep leak": Network((3,), [dense(3, 4, "leaky-relu", slope=0.3), dense(4, 2)]),
    "no bias": Network((3,), [Dense(np.zeros((4, 3)), None, "tanh"), Dense(np.zeros((2, 4)))]),
    "one output": Network.dense([3, 4, 1], "tanh"),
    "softmax output": Network.dense([3, 4, 3], "tanh", "softmax"),
    "log-softmax output": Network.dense([3, 4, 3], "tanh", "log-softmax"),
    "sigmoid output": Network.dense([3, 4, 3], "tanh", "sigmoid"),
    "separate softmax": Network((3,), [dense(3, 4), Activation("relu"), dense(4, 3), Activation("softmax"), Flatten()]),
    "conv": after_conv(conv(2, 3, (3, 2), (2, 1), (1, 0, 2, 1), "sine")),
    "depthwise": after_conv(DepthwiseConv2D(np.zeros((4, 1, 3, 2)), np.zeros(4), (2, 1), 1, "silu", per_channel=2)),
    "layer norm": after_conv(LayerNorm(np.zeros(4), np.zeros(4), 0.01)),
    "prelu by channel": after_conv(PReLU(np.zeros(2), axis=-3)),
    "prelu with one leak": after_conv(PReLU(np.zeros(1))),
    "projection": after_conv(Skip([conv(2, 3, (3, 3), 2, 1, "tanh")], [conv(2, 3, (1, 1), 2)], activation="silu")),
    "skip": Network(
        (3,), [dense(3, 4), Skip([LayerNorm(np.zeros(4)), dense(4, 4, "gelu"), PReLU(np.zeros(4))]), dense(4, 3)]
    ),
    "max pool": after_conv(MaxPool2D((3, 2), (1, 2), (1, 0, 1, 1))),
    "average pool": after_conv(AvgPool2D(3, 2, 1)),
    "average pool with padding counted": after_conv(AvgPool2D(3, 2, (0, 1, 2, 1), count_include_pad=True)),
    "transpose": after_conv(Transpose((2, 0, 1))),
    "reshape": after_conv(Reshape((8, 5), activation="softmax")),
    "scale": after_conv(Scale([[[2]], [[-3]]], 0.5)),
    "cnn": Network(
        (1, 6, 6), [Scale(2, -1), conv(1, 3, (3, 3), 1, 0, "relu"), MaxPool2D(), Flatten(), dense(12, 5), dense(5, 3)]
    ),
    "features": Network((2,), [Features(["x", "xy"]), dense(2, 2), Features(), dense(7, 1)]),
    "transformer": Network((5,), [embedding(), attention(), attention(), LastToken(), dense(4, 3, "softmax")]),
    "answer at every position": Network((5,), [embedding(), attention(), dense(4, 3, "softmax"), Flatten()]),
    "softmax before the last token": Network((5,), [embedding(), attention(), dense(4, 3, "softmax"), LastToken()]),
}


def example(name, cases=6, seed=0):
    """The network with random weights, and random cases with random classes."""
    rng = np.random.default_rng(seed)
    network = EXAMPLES[name].copy()
    network.load_vector(rng.normal(0, 0.6, network.size))
    shape = (cases, network.input_size)
    inputs = rng.integers(3, size=shape) if isinstance(network.layers[0], Embedding) else rng.normal(size=shape)
    width = {"answer at every position": 3, "reshape": 5}.get(name, network.output_size)
    classes = rng.integers(max(width, 2), size=(cases, network.output_size // width))
    return network, Dataset(inputs, classes if width == 1 else np.eye(width)[classes])
