"""A kind of challenge file, as the library sees it. kinds.py lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from knobnet_service.tasks.challenges import spec_file
from knobnet_service.tasks.challenges.drafts import Draft
from knobnet_service.tasks.challenges.spec import Heading
from knobnet_service.tasks.task import Origin, Task
from knobnet_shared.errors import KnobnetError

S = TypeVar("S", bound=Heading)
Progress = Callable[[str, int, int | None], None]  # a file's name, the bytes that have come, and its size


class Fetch(NamedTuple):
    source: Path | None  # a folder to copy from, in place of a download
    address: str | None  # a mirror
    progress: Progress | None
    again: bool  # download even what is here already


class Kind(ABC, Generic[S]):
    """`folder` is always the library's."""

    section: ClassVar[str]  # a file that has this section is of this kind
    built_in: ClassVar[Path]  # the folder of those that come with Knobnet
    task: ClassVar[type[Task]]
    spec: type[S]

    def validate(self, document: Mapping[str, Any]) -> S:
        return spec_file.validate_as(self.spec, document)

    def files(self, spec: S) -> list[str]:
        """Those that the challenge file names. They must be beside it."""
        return []

    def fetched(self, spec: S) -> list[str]:
        """The files that `fetch` stores for it, which count for its fingerprint where they exist."""
        return []

    def edition(self, folder: Path) -> str:
        """Counts for its fingerprint too: a name for what was fetched, if that is too large to be read each time."""
        return ""

    def ready(self, spec: S, folder: Path) -> bool:
        """False while something must be fetched first."""
        return True

    @abstractmethod
    def read(self, name: str, spec: S, folder: Path, origin: Origin) -> Task: ...

    def fetch(self, name: str, spec: S, folder: Path, request: Fetch) -> None:
        """Copy what it needs from the request's `source`. Without one, download it, unless it is here already."""
        if request.source:
            raise KnobnetError(f"{name} needs nothing from a folder.")

    def draft_of_text(self, name: str, spec: S, beside: Path | None) -> Draft:
        """For a file that is being added. The files that it names are read from `beside`, and travel with it."""
        return Draft(name, spec_file.as_document(spec))

    def draft_of_task(self, name: str, title: str, task: Task, folder: Path) -> Draft:
        """For a room's task, which is of this kind."""
        raise KnobnetError(f"{task.title} cannot be kept as a challenge of its own.")
