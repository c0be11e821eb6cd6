"""Copies of what a room is working on, which may leave the loop."""

import numpy as np

from knobnet_service.features.teaching.loss_surface import LossSurface, sample
from knobnet_service.features.teaching.steps import Example
from knobnet_service.rooms.room import Room
from knobnet_shared.errors import KnobnetError


def surface_of(room: Room) -> LossSurface:
    run, challenge = room.run, room.run.challenge
    free = np.ones(run.network.size, bool)
    free[[run.places.place(param) for param in room.record.frozen]] = False
    grids = {}
    for key, block in run.places.blocks.items():
        grid = run.grid(block.param(0))
        grids[key] = grid.low, grid.high, grid.step
        if block.layer in room.record.frozen_layers:
            free[block.offset : block.offset + block.size] = False
    cases = sample(run.network, challenge.train)
    passes = challenge.solved if cases is challenge.train else None
    return LossSurface(run.network.copy(), cases, challenge.loss, grids, free, passes)


def example_of(room: Room, case: int) -> Example:
    challenge = room.run.challenge
    train = challenge.train
    if not 0 <= case < len(train):
        raise KnobnetError(f"There is no case {case}; the cases are 0 to {len(train) - 1}.")
    return Example(train.inputs[case], train.targets[case], challenge.input_names, challenge.loss)
