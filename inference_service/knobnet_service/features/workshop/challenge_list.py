"""The challenges that can be chosen, and the commands that add, retitle and remove them."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any, TypeVar

from knobnet_service.features.workshop.catalog import catalog
from knobnet_service.rooms import RoomContext, Rooms
from knobnet_service.runtime import Caller, Feature, Jobs, Source, handles, single_source
from knobnet_service.tasks.challenges import Challenge, Library
from knobnet_service.tasks.task import Origin, Task
from knobnet_shared import feeds
from knobnet_shared.commands.workshop import (
    AddChallenge,
    AddedChallenge,
    KeepChallenge,
    RemoveChallenge,
    RetitleChallenge,
)
from knobnet_shared.views import FileState

T = TypeVar("T")
_LIST_SECONDS = 3.0


class ChallengeList(Feature):
    def __init__(self, library: Library, rooms: Rooms, context: RoomContext, jobs: Jobs) -> None:
        self.summaries = {each.name: each for each in library.list()}
        self._library, self._rooms, self._context, self._jobs = library, rooms, context, jobs
        self._listed_at = context.clock.now
        self._kept: dict[str, Origin] = {}  # by the task's key

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield single_source(feeds.CATALOG, catalog, lambda: None, 0)

    def tick(self) -> None:
        """The command line, or a text editor, may change a challenge at any time."""
        if self._context.clock.now >= self._listed_at + _LIST_SECONDS:
            self._listed_at = self._context.clock.now
            self._jobs.spawn(self.list_again())

    def file_of(self, task: Task) -> tuple[str | None, FileState]:
        """The challenge that a task was read from, or kept as, and what has become of its file since."""
        origin = task.origin or self._kept.get(task.key)
        if origin is None:
            return None, "same"
        summary = self.summaries.get(origin.name)
        if summary is None or summary.problem:
            return origin.name, "broken" if summary else "gone"
        if summary.kind == "language" and not summary.ready:  # the file is the same, and the room says what is missing
            return origin.name, "same"
        return origin.name, "same" if summary.fingerprint == origin.fingerprint else "changed"

    @handles
    async def add(self, command: AddChallenge, caller: Caller) -> AddedChallenge:
        return await self._edit(_add, command, caller.file)

    @handles
    async def keep(self, command: KeepChallenge) -> AddedChallenge:
        task = self._rooms.get(command.room).run.task
        added = await self._edit(_keep, command.title, task)
        self._kept[task.key] = Origin(added.challenge, self.summaries[added.challenge].fingerprint)
        return added

    @handles
    async def retitle(self, command: RetitleChallenge) -> None:
        await self._edit(Library.retitle, command.challenge, command.title)

    @handles
    async def remove(self, command: RemoveChallenge) -> None:
        await self._edit(Library.remove, command.challenge)

    async def _edit(self, change: Callable[..., T], *args: object) -> T:
        outcome = await self._jobs.run("slow", change, self._library, *args)
        await self.list_again()
        return outcome

    async def list_again(self) -> None:
        summaries = await self._jobs.run("thread", self._library.list)
        if summaries != list(self.summaries.values()):
            self.summaries = {each.name: each for each in summaries}
            self._context.listing.bump()


def _add(library: Library, command: AddChallenge, content: bytes) -> AddedChallenge:
    file, typed = PurePath(command.filename), command.title if command.title.strip() else None
    name = library.unused_name(typed or file.stem)
    if file.suffix.lower() == ".toml":
        return _describe(library.add_toml(name, content, title=typed))
    added = library.add_table(
        name, content, file.name, command.targets, command.choices, title=typed, hidden=command.hidden
    )
    return _describe(added)


def _keep(library: Library, title: str, task: Task) -> AddedChallenge:
    return _describe(library.keep(title, task))


def _describe(added: Task) -> AddedChallenge:
    if not isinstance(added, Challenge):
        return AddedChallenge(added.name, 0, list(added.input_names), list(added.output_names))
    return AddedChallenge(added.name, added.rows, list(added.input_names), added.target_names)
