"""The tasks of all runs, as files that are named by their content.

KEY.json describes a task, and names its parts: HASH.npz for its data, another for its split, and so on.
"""

import hashlib
import json
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from knobnet_service.tasks import array_file
from knobnet_service.tasks.array_file import Arrays
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.language.puzzle import Puzzle
from knobnet_service.tasks.lost import LostTask
from knobnet_service.tasks.task import Packed, Task
from knobnet_service.tasks.worlds import WorldTask
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import sync_folder, write_atomically

VERSION = 1
KINDS: dict[str, type[Task]] = {"challenge": Challenge, "lost": LostTask, "world": WorldTask, "language": Puzzle}
_STORED_FILES = "*" + "[0-9a-f]" * 32 + ".*"  # with the drafts that a crash has left
_LOST_TITLE = "A lost challenge"
_SMALL_BYTES = 1_250_000  # of a task's parts

_lock = Lock()
_shared: WeakValueDictionary[tuple[Path, str], Task] = WeakValueDictionary()
_recent: deque[Task] = deque(maxlen=4)  # keeps a worker's tasks in `_shared` between jobs
_recent_small: deque[Task] = deque(maxlen=128)  # likewise, for a class in which each room trains a network of its own
_arrays: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()  # by their file's name and their own
_filenames: WeakKeyDictionary[Task, list[str]] = WeakKeyDictionary()  # the description first; spares hashing again


@dataclass(frozen=True)
class TaskStore:
    folder: Path

    def keep(self, task: Task) -> Task:
        """The shared instance, with its `key`. Files that are missing or damaged are written again."""
        if task.key and task.problem:
            return task
        if (files := _filenames.get(task)) and (shared := self._held(files)):
            return shared
        description, parts = task.pack()
        filenames = {role: f"{array_file.content_hash(arrays)}.npz" for role, arrays in parts.items()}
        kind = next(name for name, kind in KINDS.items() if isinstance(task, kind))
        header = {"version": VERSION, "kind": kind, "name": task.name, "title": task.title, "parts": filenames}
        content = json.dumps(header | description, sort_keys=True).encode()
        key = _key(content)
        files = _filenames[task] = [f"{key}.json", *filenames.values()]
        if shared := self._held(files):
            return shared
        for role, filename in filenames.items():
            try:
                array_file.read(self.folder / filename)
            except KnobnetError:
                self._write(filename, array_file.pack(**parts[role]))
        try:
            self._describe(key)
        except KnobnetError:
            self._write(files[0], content)
        return self._share(task, key, files, parts)

    def open(self, key: str) -> Task:
        """A LostTask, if its files are missing or damaged."""
        if shared := _shared.get((self.folder, key)):
            return shared
        stored: dict[str, Any] = {"name": "lost", "title": _LOST_TITLE}
        try:
            stored = self._describe(key)
            parts = {role: self._read(filename) for role, filename in stored["parts"].items()}
            task = KINDS[stored["kind"]].unpack(Packed(stored | {"data_folder": str(self.folder.parent)}, parts))
        except (KnobnetError, OSError) as error:
            if isinstance(error, KnobnetError) and error.kind == "newer":
                raise
            cause = f"its copy of the challenge in the data folder's tasks/ cannot be read ({error})"
            return LostTask.because(stored["name"], stored["title"], cause).kept_as(key, self.open)
        return self._share(task, key, [f"{key}.json", *stored["parts"].values()], parts)

    def title(self, key: str) -> str:
        """Without reading the task's data."""
        if shared := _shared.get((self.folder, key)):
            return shared.title
        try:
            return str(self._describe(key)["title"])
        except (KnobnetError, OSError):
            return _LOST_TITLE

    def sweep(self, used: Collection[str]) -> None:
        """Delete what none of these tasks needs. Nothing else may be using the store."""
        for folder, key in list(_shared):
            if folder == self.folder:
                _shared.pop((folder, key), None)
        needed = {f"{key}.json" for key in used}
        for key in used:
            try:
                needed.update(self._describe(key)["parts"].values())
            except (KnobnetError, OSError):
                return  # any file might be this task's
        for path in self.folder.glob(_STORED_FILES):
            if path.name not in needed:
                with suppress(OSError):
                    path.unlink()

    def _held(self, files: list[str]) -> Task | None:
        shared = _shared.get((self.folder, files[0].removesuffix(".json")))
        return shared if shared and all((self.folder / filename).exists() for filename in files) else None

    def _read(self, filename: str) -> Arrays:
        """Tasks that are built on one another get the same arrays, and not a copy each."""
        arrays = array_file.read(self.folder / filename)
        with _lock:
            return {name: _arrays.setdefault((filename, name), array) for name, array in arrays.items()}

    def _share(self, task: Task, key: str, files: list[str], parts: Mapping[str, Arrays]) -> Task:
        size = sum(array.nbytes for part in parts.values() for array in part.values())
        with _lock:
            shared = _shared.setdefault((self.folder, key), task.kept_as(key, self.open))
            _filenames[shared] = files
            (_recent_small if size <= _SMALL_BYTES else _recent).append(shared)
        return shared

    def _describe(self, key: str) -> dict[str, Any]:
        path = self.folder / f"{key}.json"
        if not path.is_file() or _key(content := path.read_bytes()) != key:
            raise KnobnetError(f"{path.name} is missing or damaged", "damaged")
        stored: dict[str, Any] = json.loads(content)
        if stored["version"] > VERSION or stored["kind"] not in KINDS:
            raise KnobnetError(f"{path} was written by a newer Knobnet. Upgrade this one.", "newer")
        return stored

    def _write(self, filename: str, content: bytes) -> None:
        if not self.folder.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            sync_folder(self.folder.parent)
        write_atomically(self.folder / filename, content)
        sync_folder(self.folder)


def _key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
