"""The commands that explain a room's network."""

from dataclasses import replace

import numpy as np

from knobnet_service.features.teaching.chain_rule import descent_step, explain
from knobnet_service.features.teaching.forward_pass import case_loss, forward_steps, traced_stages
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.room_copies import example_of, surface_of
from knobnet_service.features.teaching.steps import Example
from knobnet_service.features.teaching.worksheet import make_worksheet
from knobnet_service.network import Param
from knobnet_service.rooms import Room, Rooms
from knobnet_service.runtime import Feature, Jobs, handles
from knobnet_service.tasks.challenges import with_cases
from knobnet_shared.commands import teaching
from knobnet_shared.commands.teaching import Backpropagation, ForwardPass, Trace
from knobnet_shared.errors import KnobnetError
from knobnet_shared.working import Worksheet


class Explanations(Feature):
    def __init__(self, rooms: Rooms, jobs: Jobs) -> None:
        self._rooms, self._jobs = rooms, jobs

    @handles
    async def trace(self, command: teaching.TraceCase) -> Trace:
        run = self._rooms.get(command.room).run
        network, version = run.network.copy(), run.version
        example = example_of(run, command.case) if command.inputs is None else None
        inputs = example.inputs if example else np.array(command.inputs)
        stages, outputs = await self._jobs.run("thread", traced_stages, network, inputs)
        trace = Trace(run.id, version, inputs.tolist(), outputs, stages)
        if example is None:
            return trace
        loss = await self._jobs.run("thread", case_loss, network, example)
        return replace(trace, case=command.case, targets=example.targets.tolist(), loss=loss)

    @handles
    async def explain_case(self, command: teaching.ExplainCase) -> ForwardPass:
        run = self._rooms.get(command.room).run
        example = example_of(run, command.case, command.split)
        steps = await self._jobs.run("thread", forward_steps, run.network.copy(), example)
        return ForwardPass(run.id, steps)

    @handles
    async def explain_gradient(self, command: teaching.ExplainGradient) -> Backpropagation:
        room = self._room_with_hints(command.room, "A gradient")
        run, example = room.run, example_of(room.run, command.case)
        cases = len(with_cases(run.task).train)
        return await self._jobs.run("thread", _backpropagate, run.id, surface_of(room), example, command.param, cases)

    @handles
    async def worksheet(self, command: teaching.MakeWorksheet) -> Worksheet:
        run = (
            self._room_with_hints(command.room, "The answer key") if command.key else self._rooms.get(command.room)
        ).run
        example, param = example_of(run, command.case), command.param or run.places.param(0)
        return await self._jobs.run("thread", make_worksheet, run.network.copy(), example, param, command.key)

    def _room_with_hints(self, room_id: str, what: str) -> Room:
        room = self._rooms.get(room_id)
        with_cases(room.run.task)
        if not room.gives_gradients:
            raise KnobnetError(f"{what} is a hint. It needs the coach at “which way” or above.", "forbidden")
        return room


def _backpropagate(run: int, surface: LossSurface, example: Example, param: Param, cases: int) -> Backpropagation:
    network, used = surface.network, len(surface.dataset)
    chain = explain(network, example, param)
    mean = chain.gradient if cases == 1 else float(surface.gradient()[network.position(param)])
    over = f"all {cases} cases" if used == cases else f"{used} of the {cases} cases"
    steps = [*chain.steps, descent_step(network, param, mean, over, [param])]
    return Backpropagation(run, chain.label, steps, chain.gradient, mean)
