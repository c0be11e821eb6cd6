"""One look inside a network, on one thread: its time beside a plain pass of one picture, and its bytes."""

from collections.abc import Iterator
from functools import partial

from pydantic_core import to_json
from threadpoolctl import threadpool_limits

import knobnet
from benchmarks.models import mobilenet, side_by_side
from benchmarks.report import Row
from knobnet_service.features.inside.feature_maps import Question, look
from knobnet_service.tasks.challenges import imported, with_cases
from knobnet_shared.commands.inside import LookInside


def run() -> Iterator[Row]:
    reader = with_cases(knobnet.challenge("digits-reader"))
    large = with_cases(imported(mobilenet(), "MobileNet", reader))
    asked = LookInside("main", opened=0, has_picture=True, has_layers=True)
    for task, repeats in ((reader, 50), (large, 1)):
        network = task.start()
        looking = partial(look, Question(1, task, network, b""), asked)
        with threadpool_limits(1):
            ours, plain = side_by_side((looking, repeats), (partial(network.predict, task.train.inputs[:1]), repeats))
        measured = f"{ours:.1f} ms, {len(to_json(looking())) / 1000:.1f} kB"
        yield Row(f"Feature maps and what mattered: {task.title}", measured, f"plain pass {plain:.2f} ms")
