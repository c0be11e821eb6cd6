"""Models on their way in and out. Worker processes do the work."""

from knobnet_service.features.workshop import importing
from knobnet_service.features.workshop.replacing import Replacer
from knobnet_service.network import legend
from knobnet_service.rooms import Rooms, SetAll, Setups
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Challenge, Library
from knobnet_service.tasks.formats import as_imported
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ExportRoom, Imported, ImportModel, LoadWeights, ModelPreview, PreviewModel
from knobnet_shared.errors import KnobnetError


class Models(Feature):
    def __init__(
        self, rooms: Rooms, setups: Setups, replacer: Replacer, library: Library, tasks: TaskStore, jobs: Jobs
    ) -> None:
        self._library = library
        self._rooms, self._setups, self._replacer, self._tasks, self._jobs = rooms, setups, replacer, tasks, jobs

    @handles
    async def export(self, command: ExportRoom) -> bytes:
        run = self._rooms.get(command.room).run
        run.task.check_takes_numbers()
        network = run.network.copy()
        if command.as_imported:
            if run.task.saved_keys is None:
                raise KnobnetError("This room's network was not imported from a state dict, or has been rebuilt since.")
            extension = command.extension.lower()
            return await self._jobs.run("slow", as_imported.write, network, run.task.saved_keys, extension)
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
    async def preview_model(self, command: PreviewModel, caller: Caller) -> ModelPreview:
        present = self._rooms.get(command.room).run.task
        return await self._jobs.run("slow", importing.preview, self._library, command, caller.file, present)

    @handles
    async def import_model(self, command: ImportModel, caller: Caller) -> Imported:
        present = self._replacer.room(command).run.task
        like: Task | None = None
        if command.use_data:
            like = present if command.challenge is None else await self._setups.read(command.challenge)
        task, data = await self._jobs.run("slow", importing.task_for, self._tasks, command, caller.file, like)
        replaced = self._replacer.switch(command, await self._setups.fresh(task))
        return Imported(replaced.run, replaced.challenge, replaced.notices, data)
