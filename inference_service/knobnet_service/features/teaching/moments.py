"""The forward pass of one moment of a drive."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from knobnet_service.features.teaching.forward_pass import steps_to_outputs
from knobnet_service.features.teaching.steps import Example
from knobnet_service.network import Network
from knobnet_service.rooms import Room, Rooms
from knobnet_service.rooms.views import episodes
from knobnet_service.runtime import Feature, Jobs, handles
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.teaching import ExplainMoment, ForwardPass
from knobnet_shared.errors import KnobnetError
from knobnet_shared.working import Step


@dataclass
class Moments(Feature):
    rooms: Rooms
    after_move: Callable[[Room, int, int], Awaitable[tuple[Task, Network, Score]]]
    jobs: Jobs

    @handles
    async def explain_moment(self, command: ExplainMoment) -> ForwardPass:
        room = self.rooms.get(command.room)
        run, state = room.run.id, (room.run.task, room.run.network.copy(), room.run.score)
        if command.run is not None:
            run, state = command.run, await self.after_move(room, command.run, command.number)
        return ForwardPass(run, await self.jobs.run("thread", _steps, *state, command.step))


def _steps(task: Task, network: Network, score: Score, step: int) -> list[Step]:
    """A step past the end is the last one: a knob may just have made the drive shorter."""
    if (recording := episodes.record(task, network, score)) is None:
        raise KnobnetError("This network does not drive anything.")
    if step < 0:
        raise KnobnetError("The steps count from 0.")
    inputs = recording.inputs[min(step, len(recording.inputs) - 1)].astype(float)
    example = Example(inputs, inputs[:0], task.input_names, "")
    return steps_to_outputs(recording.network, example, "What the sensors say at this moment.")
