"""Fetches the model when the host asks, brings back the rooms that waited for it, and frees it when none needs it."""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from knobnet_service.rooms import Room, Rooms, set_up
from knobnet_service.runtime import Clock, Feature, Jobs, Source, handles, single_source
from knobnet_service.tasks.language import fetching, model_file
from knobnet_service.tasks.language.puzzle import Puzzle, PuzzleScoring
from knobnet_service.tasks.language.worker import WORKER
from knobnet_shared import feeds
from knobnet_shared.commands.language import FetchLanguageModel
from knobnet_shared.errors import KnobnetError
from knobnet_shared.language_views import ModelState

IDLE_SECONDS = 120.0
_LOOK_SECONDS = 0.5
_PROGRESS = "progress.json"


class ModelKeeper(Feature):
    def __init__(
        self, models: Path, list_challenges: Callable[[], Awaitable[None]], rooms: Rooms, jobs: Jobs, clock: Clock
    ) -> None:
        self._models, self._list_challenges, self._rooms = models, list_challenges, rooms
        self._jobs, self._clock = jobs, clock
        self._fetch = ModelState(False, None, 0.0, None)
        self._looked_at = self._needed_at = clock.now
        self._reviving: set[Room] = set()
        fetching.tidy(models)

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield single_source(feeds.LANGUAGE_MODEL, self._state, lambda: (self._looked_at, self._fetch), 0.1)

    def tick(self) -> None:
        now = self._clock.now
        if now < self._looked_at + _LOOK_SECONDS:
            return
        self._looked_at = now
        for room in self._rooms:
            if isinstance(room.run.task, Puzzle):
                self._needed_at = now
                if not (isinstance(room.run.scoring, PuzzleScoring) or room.run.task.problem or room in self._reviving):
                    self._reviving.add(room)
                    self._jobs.spawn(self._revive(room))
        if now > self._needed_at + IDLE_SECONDS:
            self._needed_at = now
            WORKER.stop()

    @handles
    async def fetch(self, command: FetchLanguageModel) -> None:
        if self._fetch.step:
            raise KnobnetError("The language model is being fetched already.", "busy")
        self._fetch = ModelState(False, "starting", 0.0, None)
        self._jobs.spawn(self._fetch_now(command.folder))

    async def _fetch_now(self, folder: str | None) -> None:
        problem = None
        try:
            await self._jobs.run("slow", _fetch, self._models, folder)
            await self._list_challenges()
        except KnobnetError as error:
            problem = str(error)
        finally:
            self._fetch = ModelState(False, None, 0.0, problem)

    def _state(self) -> ModelState:
        if self._fetch.step is None:
            return replace(self._fetch, ready=model_file.present(self._models) is not None)
        with suppress(OSError, ValueError):  # it is not there yet, or is being written
            step, share = json.loads((self._models / fetching.SCRATCH / _PROGRESS).read_bytes())
            self._fetch = replace(self._fetch, step=step, share=share)
        return self._fetch

    async def _revive(self, room: Room) -> None:
        run, edits = room.run, room.run.edits
        with suppress(KnobnetError):  # the next look tries again
            setup = await self._jobs.run("thread", set_up, run.task, run.network.copy())
            if run.edits == edits:
                run.score_anew(setup.scoring, setup.score)
        self._reviving.remove(room)


def _fetch(models: Path, folder: str | None) -> None:
    """In a worker process, which tells its progress by a file."""

    def progress(step: str, done: int, size: int | None) -> None:
        (models / fetching.SCRATCH / _PROGRESS).write_text(json.dumps([step, round(done / size, 2) if size else 0]))

    fetching.fetch(models, None if folder is None else _folder(folder), progress=progress)


def _folder(typed: str) -> Path:
    try:
        folder = Path(typed.strip().strip('"')).expanduser()  # Windows copies a path with quotes
        if folder.is_absolute() and folder.is_dir():
            return folder
    except (OSError, ValueError, RuntimeError):
        pass
    raise KnobnetError(f"There is no folder {typed[:200]} on the computer that runs Knobnet. Give its whole path.")
