"""The commands of the Inside panel. A photo is stored nowhere."""

from knobnet_service.features.inside.feature_maps import Question, explain, look
from knobnet_service.rooms import Rooms
from knobnet_service.rooms.run import SetMuted
from knobnet_service.runtime import Caller, Feature, Jobs, Lane, handles
from knobnet_service.runtime.photos import Photos
from knobnet_service.tasks.challenges import with_cases
from knobnet_shared.commands.inside import ExplainPixel, Inside, LookInside, MuteNeuron, PixelSum
from knobnet_shared.views import HOST_BOARD

_LIGHT = 10_000_000  # multiplications in a pass. A heavier one goes to a process of low priority


class Insides(Feature):
    def __init__(self, rooms: Rooms, photos: Photos, jobs: Jobs) -> None:
        self._rooms, self._photos, self._jobs = rooms, photos, jobs

    @handles
    async def look(self, command: LookInside, caller: Caller) -> Inside:
        lane, question = self._question(command, caller)
        return await self._jobs.run(lane, look, question, command)

    @handles
    async def explain(self, command: ExplainPixel, caller: Caller) -> PixelSum:
        lane, question = self._question(command, caller)
        return await self._jobs.run(lane, explain, question, command)

    @handles
    async def mute(self, command: MuteNeuron, caller: Caller) -> None:
        room, board = self._rooms.get(command.room), caller.board if caller.is_guest else HOST_BOARD
        with_cases(room.run.task)
        room.change(SetMuted(board or HOST_BOARD, (command.layer, command.neuron), command.muted))

    def _question(self, command: LookInside | ExplainPixel, caller: Caller) -> tuple[Lane, Question]:
        run, photo = self._rooms.get(command.room).run, self._photos.of(caller, command.photo)
        question = Question(run.id, with_cases(run.task), run.network.copy(), photo)
        return "slow" if run.network.cost > _LIGHT else "thread", question
