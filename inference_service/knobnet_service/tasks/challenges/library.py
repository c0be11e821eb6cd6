"""All the challenges: the built-in ones, and those in the user's folder."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock

from knobnet_service.tasks.challenges import drafts, spec_file, table_drafts
from knobnet_service.tasks.challenges.challenge import Challenge, with_cases
from knobnet_service.tasks.challenges.data_kind import DataKind
from knobnet_service.tasks.challenges.drafts import Draft
from knobnet_service.tasks.challenges.kind import Fetch, Kind, Progress
from knobnet_service.tasks.challenges.kinds import KINDS, kind_of
from knobnet_service.tasks.challenges.naming import built_in_beside, files_in
from knobnet_service.tasks.challenges.sources import table
from knobnet_service.tasks.challenges.spec import Heading
from knobnet_service.tasks.challenges.spec_file import blame, check_title
from knobnet_service.tasks.tables import read_table
from knobnet_service.tasks.task import Origin, Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically
from knobnet_shared.ids import check_id
from knobnet_shared.names import new_id
from knobnet_shared.settings import DataFolder
from knobnet_shared.tables import TableChoices
from knobnet_shared.views import ChallengeEntry

BUILT_IN = DataKind.built_in


@dataclass(frozen=True)
class Summary(ChallengeEntry):
    """It is not `ready` if its data must be fetched first, or its file has a problem."""

    built_in: bool
    problem: str | None = None
    fingerprint: str = ""  # as in Origin; empty for a file with a problem
    kind: str = ""  # the section that its file has, such as "data" or "world"
    shipped_as: str = ""  # a built-in one's usual name


Summaries = list[Summary]  # inside Library, `list` is its method


@lru_cache(maxsize=256)
def _parse(text: str) -> tuple[Kind[Any], Heading]:
    document = spec_file.read_document(text)
    kind = kind_of(document)
    return kind, kind.validate(document)


@lru_cache(maxsize=4)  # few, since one may hold all of MNIST
def _open(origin: Origin, text: str, folder: Path) -> Task:
    kind, spec = _parse(text)
    return kind.read(origin.name, spec, folder, origin)


@lru_cache(maxsize=1024)
def _hash_file(path: Path, *size_and_times: int) -> bytes:
    """The size and times tell the cache when to read the file again."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _retitled(text: str, title: str) -> str:
    _parse(text)  # explains a mistake better than tomlkit would
    document = tomlkit.parse(text.removeprefix("\ufeff"))
    document["title"] = check_title(title)
    return tomlkit.dumps(document)


class Library:
    """The folder is read afresh each time, so what another process adds is there at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def list(self) -> Summaries:
        """In teaching order. No data is loaded."""
        added = files_in(self.folder)
        built_in = built_in_beside(added)
        ranked = [self._summarize(name, path, built_in) for name, path in (*built_in.items(), *added.items())]
        return [
            summary for _, summary in sorted(ranked, key=lambda each: (not each[1].built_in, each[0], each[1].name))
        ]

    def load(self, name: str) -> Task:
        """While its files stay the same, callers share one Task."""
        name, path = self._find(name)
        with blame(path.name):
            return self.load_text(name, spec_file.read_text(path))

    def load_text(self, name: str, text: str) -> Task:
        """As if `text` were that challenge's file."""
        return _open(Origin(name, self._fingerprint(text)), text, self.folder)

    def add_table(
        self,
        name: str,
        content: bytes,
        filename: str,
        targets: Sequence[str | int],
        choices: TableChoices | None = None,
        *,
        title: str | None = None,
        **plan: Any,
    ) -> Challenge:
        """Columns go by name, or by position from 1. `plan` has the fields of a Plan."""
        self._require_free(name)
        choices, title = choices or TableChoices(), name if title is None else check_title(title)
        cases = table.choose(
            read_table(content, filename, choices.header_rows, not choices.keep_totals), targets, choices
        )
        return with_cases(self._add(table_drafts.draft(name, title, cases, table_drafts.Plan(**plan))))

    def add_toml(self, name: str, text: str | bytes, beside: Path | None = None, title: str | None = None) -> Task:
        """`beside` is the folder with any table or model that the text names. They are copied."""
        self._require_free(name)
        text = spec_file.decode(text) if isinstance(text, bytes) else text
        text = text if title is None else _retitled(text, title)
        kind, spec = _parse(text)
        draft = kind.draft_of_text(name, spec, beside)
        return self._add(draft, None if draft.files else text)

    def keep(self, title: str, task: Task) -> Task:
        """Make a permanent challenge of a room's task."""
        name = self.unused_name(check_title(title))
        kind = next((kind for kind in KINDS if isinstance(task, kind.task)), KINDS[0])
        return self._add(kind.draft_of_task(name, title, task, self.folder))

    def unused_name(self, title: str) -> str:
        return new_id(title, set(map(str.lower, self._paths())), "challenge")

    def retitle(self, name: str, title: str) -> None:
        path = self._find_added(name)
        check_title(title)
        with FileLock(self.folder / ".lock"), blame(path.name):
            write_atomically(path.resolve(), _retitled(spec_file.read_text(path), title).encode())

    def remove(self, name: str) -> None:
        """Its file moves to replaced/challenges/. The data and models that Knobnet stored for it alone are deleted."""
        path = self._find_added(name)
        with FileLock(self.folder / ".lock"):
            text = path.read_bytes()
            others = b"".join(other.read_bytes() for other in self.folder.glob("*.toml") if other != path)
            removed = DataFolder(self.folder.parent).replaced / "challenges"
            removed.mkdir(parents=True, exist_ok=True)
            write_atomically(removed / (path.stem + drafts.name_ending(text, ".toml")), text)
            path.unlink()
            for file in (*self.folder.glob("*.npz"), *self.folder.glob("*.safetensors")):
                is_its_alone = file.name.encode() in text and file.name.encode() not in others
                if is_its_alone and file.name.endswith(drafts.name_ending(file.read_bytes(), file.suffix)):
                    file.unlink()

    def fetch(
        self,
        name: str,
        source: Path | None = None,
        address: str | None = None,
        progress: Progress | None = None,
        again: bool = False,
    ) -> Task:
        """Copy what a challenge needs from the folder `source`. Without one, download it, unless it is here already."""
        name, path = self._find(name)
        with blame(path.name):
            kind, spec = _parse(spec_file.read_text(path))
        kind.fetch(name, spec, self.folder, Fetch(source, address, progress, again))
        return self.load(name)

    def _summarize(self, name: str, path: Path, shipped: dict[str, Path]) -> tuple[int, Summary]:
        built_in = shipped.get(name) == path
        try:
            check_id(name, "challenge")
            if not built_in and name in shipped:
                raise KnobnetError("a built-in challenge has this name; rename the file")
            kind, spec = _parse(text := spec_file.read_text(path))
            for file in kind.files(spec):
                if not (self.folder / file).is_file():
                    raise KnobnetError(f"its file {file} is missing")
            fingerprint = self._fingerprint(text)
        except (KnobnetError, OSError) as error:
            problem = f"{path.name}: {error}"
            return 0, Summary(name, name, problem, "Broken files", None, False, False, built_in, problem)
        entry = name, spec.title, spec.goal, spec.group, spec.par, bool(spec.par), kind.ready(spec, self.folder)
        return spec.order, Summary(*entry, built_in, None, fingerprint, kind.section, path.stem if built_in else "")

    def _fingerprint(self, text: str) -> str:
        """Another title, comment or layout does not change it."""
        kind, spec = _parse(text)
        digest = hashlib.sha256(spec.model_dump_json(exclude={"title"}, exclude_unset=True).encode())
        digest.update(kind.edition(self.folder).encode())
        for file in (*kind.files(spec), *kind.fetched(spec)):
            if (path := self.folder / file).is_file():
                status = path.stat()
                digest.update(_hash_file(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return digest.hexdigest()[:32]

    def _paths(self) -> dict[str, Path]:
        added = files_in(self.folder)
        return added | built_in_beside(added)

    def _find(self, name: str) -> tuple[str, Path]:
        """Also the name as it is listed."""
        paths, listed = self._paths(), name.strip().lower()
        if listed in paths:
            return listed, paths[listed]
        close = get_close_matches(name[:60].lower(), paths, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise KnobnetError(f"There is no challenge {name[:60]!r}. {hint}".rstrip(), "no challenge")

    def _find_added(self, name: str) -> Path:
        """Also a file that `load` would not find, because of its name."""
        added = files_in(self.folder)
        if path := added.get(name) or added.get(self._find(name)[0]):
            return path
        raise KnobnetError(f"{name} is built in. Only a challenge that was added can be changed or removed.")

    def _require_free(self, name: str) -> None:
        if check_id(name, "challenge") in map(str.lower, self._paths()):
            kind = "built-in challenge" if name in built_in_beside(files_in(self.folder)) else "challenge"
            raise KnobnetError(f"There is a {kind} {name} already. Choose another name.")

    def _add(self, draft: Draft, text: str | None = None) -> Task:
        """The challenge file is written last, and only for a challenge that loads and starts."""
        text = text or spec_file.dump(kind_of(draft.document).validate(draft.document))
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            self._require_free(draft.name)
            fresh = [self.folder / filename for filename in draft.files if not (self.folder / filename).exists()]
            try:
                for path in fresh:
                    write_atomically(path, draft.files[path.name])
                challenge = self.load_text(draft.name, text)
                if isinstance(challenge, Challenge):
                    challenge.require_learnable()
                challenge.start()
                write_atomically(self.folder / f"{draft.name}.toml", text.encode())
            except (KnobnetError, OSError):
                for path in fresh:
                    path.unlink(missing_ok=True)
                raise
        return challenge
