"""The part of a room's page that stays the same for a whole run."""

from collections.abc import Sequence
from dataclasses import replace

from knobnet_service.network import Array, Dataset, Network
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.challenges.image_models import answer_names, is_large, row_on_page, shape_on_page
from knobnet_service.tasks.task import Task
from knobnet_shared.tables import InputColumn
from knobnet_shared.views import Cases, RoomLayout, TensorInfo

_MOST_CASES = 400
_LEAST_CASES = 8
_MOST_COLUMNS = 32  # of numbers, that get a field each
_MOST_NUMBERS = 4000  # in the cases of one split, so that a phone's page stays light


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
        full_marks=task.full_marks,
        gives_chances=network.layers[-1].function.gives_chances,
        input_names=[] if is_large(task) else _named(task.input_names, "x", network.input_size),
        output_names=_named(answer_names(task) or task.output_names, "y", network.output_size),
        classes=None,
        image_shape=None,
        tokens=None,
        architecture=network.architecture(),
        tensors=tensors,
        size=network.size,
        train=Cases([], []),
        test=None,
        has_verdict=task.has_verdict,
        imported_as=task.saved_keys.extension if task.saved_keys else None,
    )
    return _with_cases(layout, task) if isinstance(task, Challenge) else layout


def _named(names: Sequence[str], letter: str, count: int) -> list[str]:
    return list(names) or [f"{letter}{number}" for number in range(count)]


def _with_cases(layout: RoomLayout, challenge: Challenge) -> RoomLayout:
    return replace(
        layout,
        goal=challenge.flaw or challenge.goal,
        classes=challenge.classes,
        image_shape=shape_on_page(challenge),
        tokens=challenge.tokens,
        train=_cases(challenge, challenge.train),
        test=None if challenge.test is None else _cases(challenge, challenge.test),
        columns=_columns(challenge),
        picks_largest=bool(answer_names(challenge)),
        thumbnails=is_large(challenge),
    )


def _columns(challenge: Challenge) -> list[InputColumn] | None:
    encoding = challenge.encoding
    return encoding.columns if encoding and (encoding.has_words or len(encoding.columns) <= _MOST_COLUMNS) else None


def _cases(challenge: Challenge, dataset: Dataset) -> Cases:
    count = min(_MOST_CASES, max(_LEAST_CASES, _MOST_NUMBERS // dataset.inputs.shape[1]))
    inputs, targets = (part[:count] for part in (dataset.inputs, dataset.targets))
    rows = [row_on_page(challenge, row) for row in inputs] if is_large(challenge) else _rounded(inputs)
    return Cases(rows, _rounded(targets))


def _rounded(rows: Array) -> list[list[float]]:
    rounded: list[list[float]] = rows.astype(float).round(4).tolist()
    return rounded
