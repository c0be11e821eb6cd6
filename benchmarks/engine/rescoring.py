"""New loss and accuracy after one weight of a trained 784-128-10 changes, on 10,000 images.

The yardstick is onnxruntime's forward pass over the same network and images, which leaves out loss and accuracy.
The two take turns for several rounds, and each side's median round counts. A round of ours is long enough to include
the occasional recomputing that keeps rounding errors away. At the end, our loss is checked against the plain pass.
"""

from collections.abc import Iterator
from statistics import median

import numpy as np
import onnxruntime

from benchmarks.engine.digits import LOSS, RECIPE, Digits, untrained
from benchmarks.engine.timing import seconds, turning
from benchmarks.report import Row
from knobnet_service.network import Param, Scorer, measure
from knobnet_service.tasks.formats import encode
from knobnet_service.training import Trainer

GOAL = 50
ROUNDS = 7
WEIGHTS = {"first": Param(0, "weight", (5, 406)), "last": Param(1, "weight", (3, 5))}  # 406 is the middle pixel


def rows(digits: Digits) -> Iterator[Row]:
    network, dataset = untrained(), digits.dataset
    Trainer(network, dataset, LOSS, RECIPE).epoch()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(encode(network, ".onnx"), options)
    feed = {session.get_inputs()[0].name: dataset.inputs}
    np.testing.assert_allclose(session.run(None, feed)[0], network.predict(dataset.inputs), atol=1e-3)
    scorer = Scorer(network, dataset, LOSS)
    for layer, param in WEIGHTS.items():
        turn = turning(scorer, param)
        rounds = [(seconds(turn, 300), seconds(lambda: session.run(None, feed), 4)) for _ in range(ROUNDS)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        np.testing.assert_allclose(scorer.loss, measure(network, dataset, LOSS).loss, atol=1e-5)
        yield Row(
            f"Rescore {len(dataset):,} {digits.name}, {layer} layer",
            f"{ours * 1000:.2f} ms, {theirs / ours:.0f}× faster",
            f"onnxruntime {theirs * 1000:.1f} ms",
            f"{GOAL}×",
            theirs / ours >= GOAL,
        )
