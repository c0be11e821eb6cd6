"""Models on their way in and out. Worker processes do the work."""

from pathlib import PurePath

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import legend
from knobnet_service.rooms import Rooms, SetAll, Setups
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Challenge, imported
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ExportRoom, ImportModel, LoadWeights
from knobnet_shared.errors import KnobnetError


class Models(Feature):
    def __init__(self, rooms: Rooms, setups: Setups, replacer: Replacer, tasks: TaskStore, jobs: Jobs) -> None:
        self._rooms, self._setups, self._replacer, self._tasks, self._jobs = rooms, setups, replacer, tasks, jobs

    @handles
    async def export(self, command: ExportRoom) -> bytes:
        run = self._rooms.get(command.room).run
        run.task.check_takes_numbers()
        network = run.network.copy()
        if isinstance(run.task, Challenge):
            legend.attach(network, legend.describe(run.task.resolved.network))
        return await self._jobs.run("slow", formats.encode, network, command.extension)

    @handles
    async def load_weights(self, command: LoadWeights, caller: Caller) -> Replaced:
        self._replacer.room(command)
        network = await self._jobs.run("slow", formats.decode, caller.file, "network.safetensors")
        if network.architecture() != self._replacer.room(command).run.network.architecture():
            raise KnobnetError("Nothing was loaded: the room's network has other layers.", "stale")
        return self._replacer.replace(command, lambda room: room.change(SetAll("load", network.vector())))

    @handles
    async def import_model(self, command: ImportModel, caller: Caller) -> Replaced:
        like = self._replacer.room(command).run.task
        task = await self._jobs.run("slow", _import, self._tasks, command, caller.file, like)
        return self._replacer.switch(command, await self._setups.fresh(task))


def _import(tasks: TaskStore, command: ImportModel, content: bytes, like: Task) -> Task:
    network = formats.decode(content, command.filename, command.activation)
    return tasks.keep(imported(network, PurePath(command.filename).stem, like))
