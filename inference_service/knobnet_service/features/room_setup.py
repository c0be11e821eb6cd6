"""The commands that make a room, set it up, and ask things of it."""

import asyncio

from knobnet_service.rooms import Boards, Rooms, Setups
from knobnet_service.rooms.boards.requests import checked_rows, show_answer
from knobnet_service.rooms.boards.undoing import undo
from knobnet_service.rooms.rules import MOST_FROZEN
from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.runtime.photos import Photos
from knobnet_service.tasks.challenges import is_heavy
from knobnet_service.tasks.challenges.image_models import as_imported, row_on_page
from knobnet_service.tasks.formats.pictures import picture_input
from knobnet_shared.commands import rooms as commands
from knobnet_shared.commands.rooms import MadeRoom, Prediction
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name, new_id

_ROTATION_SECONDS = range(5, 3601)


class RoomSetup(Feature):
    def __init__(self, rooms: Rooms, boards: Boards, setups: Setups, photos: Photos, jobs: Jobs) -> None:
        self._rooms, self._boards, self._setups, self._jobs = rooms, boards, setups, jobs
        self._photos, self._photos_turn = photos, asyncio.Lock()

    @handles
    async def make(self, command: commands.MakeRoom) -> MadeRoom:
        name, setups = clean_name(command.name), self._setups
        task = await setups.read(command.challenge) if command.challenge else self._rooms.main.run.task
        setup = await setups.like(task)
        return MadeRoom(self._rooms.add(new_id(name, self._rooms.by_id, "room"), name, setup).id)

    @handles
    async def rename(self, command: commands.RenameRoom) -> None:
        self._rooms.rename(self._rooms.get(command.room), clean_name(command.name))

    @handles
    async def share(self, command: commands.ShareRoom) -> None:
        room, allowed = self._rooms.get(command.room), _ROTATION_SECONDS
        if command.rotate_seconds and command.rotate_seconds not in allowed:
            raise KnobnetError(f"Shares rotate every {allowed[0]} to {allowed[-1]} seconds, or never.")
        room.record.sharing, room.record.rotate_seconds = command.sharing, command.rotate_seconds
        room.save()

    @handles
    async def rotate(self, command: commands.RotateShares) -> None:
        self._rooms.get(command.room).rotate()

    @handles
    async def freeze(self, command: commands.FreezeParams) -> None:
        room = self._rooms.get(command.room)
        room.check_unlocked("run")
        if len(command.params) > MOST_FROZEN:
            raise KnobnetError(f"At most {MOST_FROZEN} single parameters can be frozen. Freeze whole layers instead.")
        for param in command.params:
            room.run.network.get(param)
        for layer in command.layers:
            room.run.network.tensor(layer, "weight")
        room.set_frozen(command.params, command.layers)

    @handles
    async def undo(self, command: commands.Undo, caller: Caller) -> None:
        board = self._boards.by_id.get(caller.board or "")
        if board is None or board.room.id != command.room:
            raise KnobnetError("You have no board in this room.")
        undo(board, command.redo)

    @handles
    async def predict(self, command: commands.PredictRoom, caller: Caller) -> Prediction:
        """Photos that follow the knobs take turns, so that a class's phones use one thread between them."""
        photo = self._photos.of(caller, command.photo)
        if photo and not caller.file:
            async with self._photos_turn:
                return await self._predict(command, caller, photo)
        return await self._predict(command, caller, photo)

    async def _predict(self, command: commands.PredictRoom, caller: Caller, photo: bytes) -> Prediction:
        room, inputs = self._rooms.get(command.room), command.inputs
        run, network = room.run, room.run.network
        run.task.check_takes_numbers()
        if photo:
            rows = (await self._jobs.run("thread", picture_input, photo, as_imported(run.task, network)))[None]
            inputs = [row_on_page(run.task, rows[0])]
        else:
            rows = checked_rows(network, inputs)
        heavy = is_heavy(network, len(rows))
        outputs = await self._jobs.run("thread", network.copy().predict, rows) if heavy else network.predict(rows)
        if command.show and not (caller.actor and caller.actor.role == "viewer"):
            show_answer(self._boards.inside(room), run, outputs)
        return Prediction(inputs, outputs.tolist())
