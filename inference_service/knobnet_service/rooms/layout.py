"""The part of a room's page that stays the same for a whole run."""

from dataclasses import asdict

from knobnet_service.network import Dataset, Network
from knobnet_service.rooms.room import RoomRecord
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared.views import Cases, RoomLayout, TensorInfo

_MOST_CASES = 400
_LEAST_CASES = 8
_MOST_NUMBERS = 4000  # in the cases of one split, so that a phone's page stays light


def room_layout(room: RoomRecord, run: int, challenge: Challenge, network: Network) -> RoomLayout:
    tensors = []
    for block in network.places.blocks.values():
        grid = challenge.grid(network, block.layer, block.kind)
        kind = type(network.tunable[block.layer]).__name__
        tensors.append(
            TensorInfo(block.layer, block.kind, kind, block.shape, block.offset, (grid.low, grid.high, grid.step))
        )
    return RoomLayout(
        room=room.id,
        name=room.name,
        run=run,
        challenge=challenge.name,
        title=challenge.title,
        goal=challenge.goal,
        rule=challenge.rule,
        credit=challenge.credit or "",
        par=challenge.par,
        display=challenge.display,
        loss_name=challenge.loss,
        input_names=list(challenge.input_names),
        output_names=list(challenge.output_names),
        classes=list(challenge.classes) if challenge.classes else None,
        image_shape=list(challenge.image_shape) if challenge.image_shape else None,
        tokens=list(challenge.tokens) if challenge.tokens else None,
        architecture=network.architecture(),
        tensors=tensors,
        size=network.size,
        train=_cases(challenge.train),
        test=None if challenge.test is None else _cases(challenge.test),
        recipe=asdict(challenge.recipe),
    )


def _cases(dataset: Dataset) -> Cases:
    count = min(_MOST_CASES, max(_LEAST_CASES, _MOST_NUMBERS // dataset.inputs.shape[1]))
    inputs, targets = (part[:count].astype(float).round(4).tolist() for part in (dataset.inputs, dataset.targets))
    return Cases(inputs, targets)
