"""The commands that explain a room's network, and the feed of its pictures."""

import numpy as np

from knobnet_service.features.teaching import pictures
from knobnet_service.features.teaching.chain_rule import descent_step, explain
from knobnet_service.features.teaching.forward_pass import case_loss, forward_steps, traced_stages
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.snapshot import example_of, surface_of
from knobnet_service.features.teaching.steps import Example
from knobnet_service.features.teaching.worksheet import make_worksheet
from knobnet_service.network import Param
from knobnet_service.rooms.room import Room
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands.teaching import ExplainCase, ExplainGradient, LossCurve, MakeWorksheet, TraceCase
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import label

_DRAWN_AT_ONCE = 200  # parameters; up to here, drawing is quicker than handing the job to a thread


def install(hub: Hub) -> None:
    hub.desk.handle(TraceCase, _trace_case)
    hub.desk.handle(ExplainCase, _explain_case)
    hub.desk.handle(LossCurve, _loss_curve)
    hub.desk.handle(ExplainGradient, _explain_gradient)
    hub.desk.handle(MakeWorksheet, _make_worksheet)
    hub.feeds.add("rooms/*/pictures", _pictures, lambda room: (room.run.info.id, room.run.version), 0.015)


def _require_hints(room: Room, what: str) -> None:
    if room.hints not in ("direction", "full"):
        raise KnobnetError(f"{what} is a hint. It needs the coach at “which way” or above.")


async def _pictures(room: Room) -> pictures.Pictures | None:
    run = room.run
    if not pictures.can_picture(run.network):
        return None
    rest = pictures.bounds_of(run.challenge.train), run.info.id, run.version
    if run.network.size <= _DRAWN_AT_ONCE:
        return pictures.draw(run.network, *rest)
    return await room.hub.jobs.run("thread", pictures.draw, run.network.copy(), *rest)


async def _trace_case(call: Call, command: TraceCase) -> dict[str, object]:
    room = call.hub.room(command.room)
    run, network = room.run, room.run.network.copy()
    answer: dict[str, object] = {
        "run": run.info.id,
        "version": run.version,
        "case": None,
        "targets": None,
        "loss": None,
    }
    if command.inputs is not None:
        stages, outputs = await call.hub.jobs.run("thread", traced_stages, network, np.array(command.inputs))
        return answer | {"inputs": command.inputs, "outputs": outputs, "stages": stages}
    example = example_of(room, command.case)
    loss = await call.hub.jobs.run("thread", case_loss, network, example)
    answer |= {"case": command.case, "targets": example.targets.tolist(), "loss": loss}
    stages, outputs = await call.hub.jobs.run("thread", traced_stages, network, example.inputs)
    return answer | {"inputs": example.inputs.tolist(), "outputs": outputs, "stages": stages}


async def _explain_case(call: Call, command: ExplainCase) -> dict[str, object]:
    room = call.hub.room(command.room)
    run, example = room.run, example_of(room, command.case)
    return {"run": run.info.id, "steps": await call.hub.jobs.run("thread", forward_steps, run.network.copy(), example)}


async def _loss_curve(call: Call, command: LossCurve) -> dict[str, object]:
    room = call.hub.room(command.room)
    _require_hints(room, "The loss curve")
    run, surface = room.run, surface_of(room)
    value = run.network.get(command.param)
    stops = surface.stops(command.param)
    values = np.union1d(stops[np.abs(stops - value) > np.ptp(stops) * 1e-6], [value])
    losses = await call.hub.jobs.run("thread", surface.sweep, command.param, values)
    return {
        "run": run.info.id,
        "param": command.param,
        "label": label(command.param),
        "value": value,
        "values": values.tolist(),
        "losses": losses.tolist(),
        "sample": None if surface.dataset is run.challenge.train else len(surface.dataset),
    }


async def _explain_gradient(call: Call, command: ExplainGradient) -> dict[str, object]:
    room = call.hub.room(command.room)
    _require_hints(room, "A gradient")
    run, example = room.run, example_of(room, command.case)
    cases = len(run.challenge.train)
    answer = await call.hub.jobs.run("thread", _backpropagate, surface_of(room), example, command.param, cases)
    return {"run": run.info.id, **answer}


def _backpropagate(surface: LossSurface, example: Example, param: Param, cases: int) -> dict[str, object]:
    network, used = surface.network, len(surface.dataset)
    chain = explain(network, example, param)
    mean = float(surface.gradient()[network.position(param)])
    over = f"all {cases} cases" if used == cases else f"{used} of the {cases} cases"
    steps = [*chain.steps, descent_step(network, param, mean, over, [param])]
    return {"label": chain.label, "steps": steps, "gradient": chain.gradient, "mean_gradient": mean}


async def _make_worksheet(call: Call, command: MakeWorksheet) -> object:
    room = call.hub.room(command.room)
    if command.key:
        _require_hints(room, "The answer key")
    run, example = room.run, example_of(room, command.case)
    param = command.param or run.places.param(0)
    return await call.hub.jobs.run("thread", make_worksheet, run.network.copy(), example, param, command.key)
