"""Convolutional networks, on one thread: a turn of one filter weight, and a model of Teachable Machine's size.

Ours and the yardstick take turns for several rounds, and each side's median round counts. The large model is
MobileNetV2 at 0.35 of its width under a head of 100 neurons, as an import leaves it, with seeded random weights.
"""

from collections.abc import Callable, Iterator
from statistics import median

import numpy as np
import onnxruntime
from threadpoolctl import threadpool_limits

import knobnet
from benchmarks.engine.timing import seconds, turning
from benchmarks.report import Row
from knobnet_service.network import (
    AvgPool2D,
    Conv2D,
    Dataset,
    Dense,
    DepthwiseConv2D,
    Flatten,
    Layer,
    Network,
    Param,
    Scorer,
    Skip,
    Transpose,
    measure,
)
from knobnet_service.tasks.formats import encode

GOAL_TIMES, GOAL_MS = 5, 150
ROUNDS = 7
PICTURES = 16  # as many as a room has for a model of this size

# For each stage: the channels that it gives, its number of blocks, and the stride of the first.
STAGES = [(8, 2, 2), (16, 3, 2), (24, 4, 2), (32, 3, 1), (56, 3, 2), (112, 1, 1)]
SAME = {1: (1, 1, 1, 1), 2: (0, 0, 1, 1)}  # Keras's padding of a 3×3 window, by its stride


def mobilenet() -> Network:
    def pointwise(channels: int, filters: int, activation: str) -> Conv2D:
        return Conv2D(np.zeros((filters, channels, 1, 1)), np.zeros(filters), activation=activation)

    def depthwise(channels: int, stride: int) -> DepthwiseConv2D:
        return DepthwiseConv2D(np.zeros((channels, 1, 3, 3)), np.zeros(channels), stride, SAME[stride], "relu6")

    first = Conv2D(np.zeros((16, 3, 3, 3)), np.zeros(16), 2, SAME[2], "relu6")
    layers: list[Layer] = [Transpose((2, 0, 1)), first, depthwise(16, 1), pointwise(16, 8, "linear")]
    channels = 8
    for filters, blocks, stride in STAGES:
        for number in range(blocks):
            wide = 6 * channels
            block = [pointwise(channels, wide, "relu6"), depthwise(wide, 1 if number else stride)]
            block.append(pointwise(wide, filters, "linear"))
            layers += [Skip(block)] if number else block
            channels = filters
    layers += [pointwise(channels, 1280, "relu6"), AvgPool2D(7), Flatten()]
    layers += [Dense(np.zeros((100, 1280)), np.zeros(100), "relu"), Dense(np.zeros((2, 100)), None, "softmax")]
    network = Network((224, 224, 3), layers)
    network.randomize(np.random.default_rng(0))
    return network


def side_by_side(*jobs: tuple[Callable[[], object], int]) -> list[float]:
    """The milliseconds of each job, which is repeated that often in a round."""
    rounds = [[1000 * seconds(*job) for job in jobs] for _ in range(ROUNDS)]
    return list(map(median, zip(*rounds, strict=True)))


def filter_turn() -> Row:
    challenge = knobnet.challenge("digits-cnn")
    network, cases = challenge.start(), challenge.train
    scorer = Scorer(network, cases, challenge.loss)
    turn = turning(scorer, Param(0, "weight", (2, 0, 1, 1)))
    ours, plain = side_by_side((turn, 100), (lambda: measure(network, cases, challenge.loss), 10))
    np.testing.assert_allclose(scorer.loss, measure(network, cases, challenge.loss).loss, atol=1e-9)
    measured, beside = f"{ours:.2f} ms, {plain / ours:.1f}× faster", f"plain pass {plain:.1f} ms"
    return Row(
        "Rescore `digits-cnn`, one filter weight", measured, beside, f"{GOAL_TIMES}×", plain / ours >= GOAL_TIMES
    )


def teachable_machine() -> Iterator[Row]:
    network = mobilenet()
    pictures = np.random.default_rng(1).uniform(-1, 1, (PICTURES, *network.input_shape)).astype(np.float32)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session, feed = onnxruntime.InferenceSession(encode(network, ".onnx"), options), {"input": pictures[:1]}
    np.testing.assert_allclose(session.run(None, feed)[0], network.predict(pictures[:1]), atol=1e-4)
    ours, theirs = side_by_side((lambda: network.predict(pictures[:1]), 2), (lambda: session.run(None, feed), 10))
    what = "One 224×224 picture through a Teachable-Machine-sized model"
    yield Row(what, f"{ours:.0f} ms", f"onnxruntime {theirs:.1f} ms", f"{GOAL_MS} ms", ours <= GOAL_MS)
    cases = Dataset(pictures.reshape(PICTURES, -1), np.eye(2)[np.arange(PICTURES) % 2])
    turn = turning(Scorer(network, cases, "cross-entropy"), Param(len(network.tunable) - 2, "bias", (0,)))
    plain = 1000 * seconds(lambda: measure(network, cases, "cross-entropy"))
    what = f"Rescore it on {PICTURES} pictures, one knob of its head"
    yield Row(what, f"{1000 * seconds(turn, 200):.2f} ms", f"plain pass {plain:.0f} ms")


def run() -> list[Row]:
    with threadpool_limits(1):
        return [filter_turn(), *teachable_machine()]
