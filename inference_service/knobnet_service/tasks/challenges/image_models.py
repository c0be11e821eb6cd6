"""What a page and an LCD need to know of a network that takes pictures. Large pictures are sent as thumbnails."""

from collections.abc import Sequence

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.network.picture_shape import PictureShape, shrunk
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.task import Task

MOST_SENT_WHOLE = 1024  # numbers in a picture
_THUMBNAIL_SIDE = 16


def as_imported(task: Task, network: Network) -> Network:
    """The network that knows its classes and how its pictures are prepared. A run's own has only weights."""
    return task.resolved.network if isinstance(task, Challenge) else network


def picture_of(task: Task) -> PictureShape | None:
    if not isinstance(task, Challenge):
        return None
    if (of_network := PictureShape.of(task.resolved.network)) or not task.image_shape:
        return of_network
    first, second, third = (1, *task.image_shape)[-3:]
    return PictureShape(third, first, second, True) if third <= 3 < first else PictureShape(first, second, third)


def answer_names(task: Task) -> Sequence[str]:
    """A name for each output, if the largest of them is the network's answer."""
    if not isinstance(task, Challenge) or (network := task.resolved.network).output_size == 1:
        return ()
    if names := task.classes or network.classes:
        return names
    return task.output_names if len(network.output_shape) == 1 and picture_of(task) else ()


def shape_on_page(task: Task) -> list[int] | None:
    """Of the rows that `row_on_page` gives."""
    picture = picture_of(task)
    if picture is None:
        return None
    shape = _planes_on_page(picture, np.zeros(picture.size)).shape
    if picture.channels == 1:
        return list(shape[1:])
    return [*shape[1:], shape[0]] if picture.channels_last and not is_large(task) else list(shape)


def is_large(task: Task) -> bool:
    picture = picture_of(task)
    return picture is not None and picture.size > MOST_SENT_WHOLE


def row_on_page(task: Task, row: Array) -> list[float]:
    """A case's inputs, or the thumbnail of a large picture."""
    if (picture := picture_of(task)) and is_large(task):
        row = _planes_on_page(picture, row).ravel()
    numbers: list[float] = row.astype(float).round(3 if is_large(task) else 4).tolist()
    return numbers


def _planes_on_page(picture: PictureShape, row: Array) -> Array:
    planes = picture.planes(row)
    return shrunk(planes, _THUMBNAIL_SIDE) if picture.size > MOST_SENT_WHOLE else planes
