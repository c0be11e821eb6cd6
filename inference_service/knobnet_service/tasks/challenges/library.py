"""All the challenges: the built-in ones, and those in the user's folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from knobnet_service.network import Network
from knobnet_service.tasks.challenges import drafts, spec_file
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.challenges.drafts import Draft, given
from knobnet_service.tasks.challenges.sources import lab, mnist, table
from knobnet_service.tasks.challenges.spec import PLANES, Spec
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.tables import read_table
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically
from knobnet_shared.ids import check_id
from knobnet_shared.views import ChallengeEntry

BUILT_IN = Path(__file__).with_name("builtin")
STORES = {"mnist": mnist.STORE, "lab": lab.STORE}  # where `fetch` keeps a source's data


@dataclass(frozen=True)
class Summary(ChallengeEntry):
    """It is not `ready` if its data must be fetched first, or its file has a problem."""

    built_in: bool
    problem: str | None = None


Summaries = list[Summary]  # inside Library, `list` is its method


@lru_cache(maxsize=256)
def _parse(text: str) -> Spec:
    return spec_file.parse(text)


@lru_cache(maxsize=4)  # few, since one may hold all of MNIST
def _open(name: str, text: str, folder: Path, stamps: tuple[tuple[int, int] | None, ...]) -> Challenge:
    """The `stamps` of its data files only serve to tell the cache when one has changed."""
    return Challenge(name, _parse(text), folder)


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


class Library:
    """The folder is read afresh each time, so what another process adds is there at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def list(self) -> Summaries:
        """In teaching order. No data is loaded."""
        ranked = [self._summarize(path) for path in (*BUILT_IN.glob("*.toml"), *self.folder.glob("[!.]*.toml"))]
        return [
            summary for _, summary in sorted(ranked, key=lambda each: (not each[1].built_in, each[0], each[1].name))
        ]

    def load(self, name: str) -> Challenge:
        """While its files stay the same, callers share one Challenge."""
        path = self._find(name)
        with blame(path.name):
            text = spec_file.read_text(path)
            spec = _parse(text)
            files = filter(None, (spec.data.file, spec.network.file, STORES.get(spec.data.source)))
            return _open(path.stem, text, self.folder, tuple(_stamp(self.folder / file) for file in files))

    def add_table(
        self,
        name: str,
        content: bytes,
        filename: str,
        targets: Sequence[str],
        *,
        inputs: Sequence[str] = (),
        ignore: Sequence[str] = (),
        labels: bool = False,
        hidden: Sequence[int] | None = None,
        activation: str | None = None,
        test_share: float | None = None,
        hidden_share: float | None = None,
        seed: int | None = None,
    ) -> Challenge:
        """Columns go by name, or by position from 1. `hidden` is the sizes of the hidden layers."""
        self._require_free(name)
        cases = table.choose(read_table(content, filename), targets, inputs, ignore, labels)
        draft = drafts.from_cases(name, cases, hidden, activation)
        draft.document["data"] |= given(test=test_share, hidden=hidden_share, seed=seed)
        draft.document["start"] = given(seed=seed)
        return self._add(draft)

    def add_toml(self, name: str, text: str | bytes, beside: Path | None = None) -> Challenge:
        """`beside` is the folder with any table or model that the text names. They are copied."""
        self._require_free(name)
        text = spec_file.decode(text) if isinstance(text, bytes) else text
        draft = drafts.from_text(name, text, beside)
        return self._add(draft, None if draft.files else text)

    def add_network(self, name: str, network: Network, like: Challenge | None = None) -> Challenge:
        """It starts at the model's weights, on the data of `like` if that fits, or else on its own answers."""
        self._require_free(name)
        return self._add(drafts.from_model(name, network, like))

    def build(
        self,
        name: str,
        base: str,
        hidden: Sequence[int] | None = None,
        activation: str | None = None,
        output: str | None = None,
        features: Sequence[str] | None = None,
        noise: float | None = None,
        split: float | None = None,
        loss: str | None = None,
    ) -> Challenge:
        """A variant of `base`; None keeps a setting. `split` is the share of the cases that is kept for testing."""
        self._require_free(name)
        original = self.load(base)
        if noise and original.spec.data.source not in PLANES:
            raise KnobnetError(f"Noise is only for the points of {', '.join(PLANES)}.")
        network = given(hidden=hidden, activation=activation, output=output, features=features)
        data = given(noise=noise if original.spec.data.source in PLANES else None, test=split)
        return self._add(drafts.variant(name, original, network, data, loss))

    def fetch(
        self, name: str, source: Path | None = None, address: str | None = None, progress: mnist.Progress | None = None
    ) -> Challenge:
        """Copy a challenge's data from the folder `source`. Without one, download it, unless it is here already."""
        path = self._find(name)
        with blame(path.name):
            kind = _parse(spec_file.read_text(path)).data.source
        if source and kind == "lab":
            self._store(lab.STORE, lab.collect(source))
        elif source and kind == "mnist":
            self._store(mnist.STORE, mnist.collect(source))
        elif source:
            raise KnobnetError(f"{name} has its own data. Only mnist and relu-neuron read a folder.")
        elif kind == "mnist" and (address or not (self.folder / mnist.STORE).exists()):
            self._store(mnist.STORE, mnist.download(address or mnist.ADDRESS, progress))
        return self.load(name)

    def _store(self, filename: str, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / filename, content)

    def _summarize(self, path: Path) -> tuple[int, Summary]:
        name, built_in = path.stem, path.parent == BUILT_IN
        try:
            check_id(name, "challenge")
            if not built_in and (BUILT_IN / path.name).exists():
                raise KnobnetError("a built-in challenge has this name; rename the file")
            spec = _parse(spec_file.read_text(path))
            for file in filter(None, (spec.data.file, spec.network.file)):
                if not (self.folder / file).is_file():
                    raise KnobnetError(f"its file {file} is missing")
        except (KnobnetError, OSError) as error:
            problem = f"{path.name}: {error}"
            return 0, Summary(name, name, problem, "Broken files", None, False, False, built_in, problem)
        ready = spec.data.source != "mnist" or (self.folder / mnist.STORE).exists()
        return spec.order, Summary(name, spec.title, spec.goal, spec.group, spec.par, bool(spec.par), ready, built_in)

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for folder in (self.folder, BUILT_IN) for path in folder.glob("[!.]*.toml")}

    def _find(self, name: str) -> Path:
        paths = self._paths()
        if path := paths.get(name.strip().lower()):
            return path
        close = get_close_matches(name[:60].lower(), paths, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise KnobnetError(f"There is no challenge {name[:60]!r}. {hint}`knobnet challenge list` shows them all.")

    def _require_free(self, name: str) -> None:
        if check_id(name, "challenge") in map(str.lower, self._paths()):
            kind = "built-in challenge" if (BUILT_IN / f"{name}.toml").exists() else "challenge"
            raise KnobnetError(f"There is a {kind} {name} already. Choose another name.")

    def _add(self, draft: Draft, text: str | None = None) -> Challenge:
        """The challenge file is written last, and only for a challenge that loads and starts."""
        text = text or spec_file.dump(spec_file.validate(draft.document))
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            self._require_free(draft.name)
            fresh = [self.folder / filename for filename in draft.files if not (self.folder / filename).exists()]
            try:
                for path in fresh:
                    write_atomically(path, draft.files[path.name])
                challenge = Challenge(draft.name, spec_file.parse(text), self.folder)
                challenge.start()
                write_atomically(self.folder / f"{draft.name}.toml", text.encode())
            except (KnobnetError, OSError):
                for path in fresh:
                    path.unlink(missing_ok=True)
                raise
        return challenge
