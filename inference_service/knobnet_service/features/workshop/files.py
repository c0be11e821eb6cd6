"""Models on their way in and out, and the page's network builder. Worker processes do the work."""

from dataclasses import asdict
from pathlib import PurePath

from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import legend
from knobnet_service.rooms import Parent, Rooms, SetAll, Setups
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Challenge, imported, variant
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import BuildNetwork, ExportRoom, ImportModel, LoadWeights
from knobnet_shared.errors import KnobnetError


class Models(Feature):
    def __init__(self, rooms: Rooms, setups: Setups, replacer: Replacer, tasks: TaskStore, jobs: Jobs) -> None:
        self._rooms, self._setups, self._replacer, self._tasks, self._jobs = rooms, setups, replacer, tasks, jobs

    @handles
    async def export(self, command: ExportRoom) -> bytes:
        run = self._rooms.get(command.room).run
        network = run.network.copy()
        if isinstance(run.task, Challenge):
            legend.attach(network, legend.describe(run.task.resolved.network))
        return await self._jobs.run("slow", formats.encode, network, command.extension)

    @handles
    async def load_weights(self, command: LoadWeights, caller: Caller) -> Replaced:
        network = await self._jobs.run("slow", formats.decode, caller.file, "network.safetensors")
        if network.architecture() != self._replacer.room(command).run.network.architecture():
            raise KnobnetError("Nothing was loaded: the room's network has other layers.", "stale")
        return self._replacer.replace(command, lambda room: room.change(SetAll("load", network.vector())))

    @handles
    async def import_model(self, command: ImportModel, caller: Caller) -> Replaced:
        like = self._replacer.room(command).run.task
        task = await self._jobs.run("slow", _import, self._tasks, command, caller.file, like)
        return self._replacer.switch(command, await self._setups.fresh(task))

    @handles
    async def build(self, command: BuildNetwork, caller: Caller) -> Replaced:
        room = self._replacer.room(command)
        run = room.run
        task = await self._jobs.run("slow", _build, self._tasks, command, run.task)
        setup = await self._setups.child(task, run.network.copy(), Parent(run.id, run.count))
        if caller.is_guest and room.freeze.covers_any:
            raise KnobnetError("The host has frozen parameters in this room, so only the host builds.", "frozen")
        return self._replacer.switch(command, setup)


def _import(tasks: TaskStore, command: ImportModel, content: bytes, like: Task) -> Task:
    network = formats.decode(content, command.filename, command.activation)
    return tasks.keep(imported(network, PurePath(command.filename).stem, like))


def _build(tasks: TaskStore, command: BuildNetwork, base: Task) -> Task:
    changes = {name: value for name, value in asdict(command).items() if name not in ("room", "seen")}
    return tasks.keep(variant(base, **changes))
