"""The commands of the Inside panel. A photo comes with each question, and is kept nowhere."""

from knobnet_service.features.inside.feature_maps import Question, explain, look
from knobnet_service.rooms import Rooms
from knobnet_service.rooms.run import SetMuted
from knobnet_service.runtime import Caller, Feature, Jobs, Lane, handles
from knobnet_service.tasks.challenges import with_cases
from knobnet_shared.commands.inside import ExplainPixel, Inside, LookInside, MuteNeuron, PixelSum
from knobnet_shared.views import HOST_BOARD

_LIGHT = 10_000_000  # multiplications in a pass. A heavier one goes to a process of low priority


class Insides(Feature):
    def __init__(self, rooms: Rooms, jobs: Jobs) -> None:
        self._rooms, self._jobs = rooms, jobs

    @handles
    async def look(self, command: LookInside, caller: Caller) -> Inside:
        lane, question = self._question(command.room, caller)
        return await self._jobs.run(lane, look, question, command)

    @handles
    async def explain(self, command: ExplainPixel, caller: Caller) -> PixelSum:
        lane, question = self._question(command.room, caller)
        return await self._jobs.run(lane, explain, question, command)

    @handles
    async def mute(self, command: MuteNeuron, caller: Caller) -> None:
        room, board = self._rooms.get(command.room), caller.board if caller.is_guest else HOST_BOARD
        with_cases(room.run.task)
        room.change(SetMuted(board or HOST_BOARD, (command.layer, command.neuron), command.muted))

    def _question(self, room: str, caller: Caller) -> tuple[Lane, Question]:
        run = self._rooms.get(room).run
        question = Question(run.id, with_cases(run.task), run.network.copy(), caller.file)
        return "slow" if run.network.cost > _LIGHT else "thread", question
