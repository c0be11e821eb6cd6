"""Format 1 stored only a challenge's name. This finds the task that the name stood for."""

import gzip
import json
from pathlib import Path

from knobnet_service.network import Network
from knobnet_service.tasks.challenges import Challenge, Library, spec_file, with_cases
from knobnet_service.tasks.lost import LostTask
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

_BUILT_IN = Path(__file__).with_name("built-in-1.json.gz")  # the text of each built-in file of that time, by name


class OldTasks:
    def __init__(self, data: DataFolder) -> None:
        self._library, self._store = Library(data.challenges), TaskStore(data.tasks)
        self._built_in: dict[str, str] = json.loads(gzip.decompress(_BUILT_IN.read_bytes()))

    def load(self, name: str) -> Challenge:
        """A user's file counts even if a built-in challenge has taken its name since. No rule asked the test cases."""
        path = self._library.folder / f"{name}.toml"
        if name not in self._built_in and not path.is_file():
            raise KnobnetError("the file was gone")
        read = with_cases(self._library.load_text(name, self._built_in.get(name) or spec_file.read_text(path)))
        resolved = read.resolved._replace(tested=False)
        return Challenge(name, read.spec, read.cases, read.split, resolved=resolved, origin=read.origin)

    def keep(self, name: str, architecture: str | None = None) -> str:
        """The key of the task, which is a lost one if it does not load or does not fit a run's architecture."""
        title = name
        try:
            challenge = self.load(name)
            title = challenge.title
            if architecture:
                challenge.scoring(Network.from_architecture(json.loads(architecture))).first_score()
            task: Task = challenge
        except KnobnetError as error:
            cause = f"{name}.toml could not be used when Knobnet was upgraded ({str(error).rstrip('.')})"
            task = LostTask.because(name, title, cause)
        return self._store.keep(task).key
