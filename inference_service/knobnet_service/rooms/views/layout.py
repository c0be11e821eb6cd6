"""The part of a room's page that stays the same for a whole run."""

from dataclasses import replace
from math import ceil

import numpy as np

from knobnet_service.network import Array, Dataset, Network
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.task import Task
from knobnet_shared.tables import InputColumn
from knobnet_shared.views import Cases, RoomLayout, TensorInfo

_MOST_CASES = 400
_LEAST_CASES = 8
_MOST_COLUMNS = 32  # of numbers, that get a field each
_MOST_NUMBERS = 4000  # in the cases of one split, so that a phone's page stays light
_LARGE_PICTURE = 4096  # numbers. A larger one is sent as a thumbnail, and without a name for each pixel
_THUMBNAIL_SIDE = 16


def room_layout(room: RoomRecord, run: int, task: Task, network: Network) -> RoomLayout:
    tensors = []
    for block in network.places.blocks.values():
        layer, grid = network.tunable[block.layer], task.grid(network, block.layer, block.kind)
        names = type(layer).__name__, layer.function.title
        tensors.append(TensorInfo(block.layer, block.kind, *names, block.shape, block.offset, grid))
    layout = RoomLayout(
        room=room.id,
        name=room.name,
        run=run,
        challenge=task.name,
        title=task.title,
        goal=task.goal,
        rule=task.rule,
        credit=task.credit,
        par=task.par,
        display=task.display,
        loss_name=task.loss_name,
        gives_chances=network.layers[-1].function.gives_chances,
        input_names=list(task.input_names) or [f"x{number}" for number in range(network.input_size)],
        output_names=list(task.output_names) or [f"y{number}" for number in range(network.output_size)],
        classes=None,
        image_shape=None,
        tokens=None,
        architecture=network.architecture(),
        tensors=tensors,
        size=network.size,
        train=Cases([], []),
        test=None,
    )
    return _with_cases(layout, task) if isinstance(task, Challenge) else layout


def _with_cases(layout: RoomLayout, challenge: Challenge) -> RoomLayout:
    return replace(
        layout,
        input_names=[] if _is_large(challenge) else layout.input_names,
        goal=challenge.flaw or challenge.goal,
        classes=challenge.classes,
        image_shape=list(challenge.image_shape) if challenge.image_shape else None,
        tokens=challenge.tokens,
        train=_cases(challenge, challenge.train),
        test=None if challenge.test is None else _cases(challenge, challenge.test),
        columns=_columns(challenge),
    )


def _columns(challenge: Challenge) -> list[InputColumn] | None:
    encoding = challenge.encoding
    return encoding.columns if encoding and (encoding.has_words or len(encoding.columns) <= _MOST_COLUMNS) else None


def _is_large(challenge: Challenge) -> bool:
    return bool(challenge.image_shape) and challenge.train.inputs.shape[1] > _LARGE_PICTURE


def _cases(challenge: Challenge, dataset: Dataset) -> Cases:
    count = min(_MOST_CASES, max(_LEAST_CASES, _MOST_NUMBERS // dataset.inputs.shape[1]))
    inputs, shape = dataset.inputs[:count], None
    if _is_large(challenge):
        inputs = _thumbnails(inputs.reshape(len(inputs), *challenge.image_shape or ()))
        inputs, shape = inputs.reshape(len(inputs), -1), list(inputs.shape[1:])
    rows, targets = (part.astype(float).round(4).tolist() for part in (inputs, dataset.targets[:count]))
    return Cases(rows, targets, shape)


def _thumbnails(pictures: Array) -> Array:
    """Each block of pixels becomes its mean. An axis of three or fewer holds the colours."""
    block = ceil(max(pictures.shape[1:]) / _THUMBNAIL_SIDE)
    for axis, size in enumerate(pictures.shape):
        if axis and size > 3:
            parts = np.array_split(pictures, ceil(size / block), axis)
            pictures = np.stack([part.mean(axis) for part in parts], axis)
    return pictures
