"""Copies of what a room is working on, which may go to another thread or process."""

from knobnet_service.features.teaching.loss_surface import LossSurface, sample
from knobnet_service.features.teaching.steps import Example
from knobnet_service.rooms import Room, Run
from knobnet_service.tasks.challenges import with_cases
from knobnet_shared.commands.building import OpenSplit
from knobnet_shared.errors import KnobnetError


def surface_of(room: Room) -> LossSurface:
    run, challenge = room.run, with_cases(room.run.task)
    grids = {key: run.grid(block.param(0)) for key, block in run.places.blocks.items()}
    cases = sample(run.network, challenge.train)
    passes = challenge.solved if cases is challenge.train else None
    return LossSurface(run.network.copy(), cases, challenge.loss, grids, ~room.fixed(), passes)


def example_of(run: Run, case: int, split: OpenSplit = "train") -> Example:
    challenge = with_cases(run.task)
    cases = challenge.open_cases(split)
    if not 0 <= case < len(cases):
        raise KnobnetError(f"There is no case {case}; the cases are 0 to {len(cases) - 1}.")
    return Example(cases.inputs[case], cases.targets[case], challenge.input_names, challenge.loss)
