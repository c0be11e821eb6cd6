"""Challenge files with a [data] section: a network and the cases that it must get right."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knobnet_service.tasks.challenges import drafts, spec_file
from knobnet_service.tasks.challenges.challenge import Challenge, with_cases
from knobnet_service.tasks.challenges.drafts import Draft
from knobnet_service.tasks.challenges.kind import Fetch, Kind
from knobnet_service.tasks.challenges.sources import lab, mnist
from knobnet_service.tasks.challenges.spec import Spec
from knobnet_service.tasks.task import Origin, Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically

STORES = {"mnist": mnist.STORE, "lab": lab.STORE}  # where `fetch` keeps a source's data


class DataKind(Kind[Spec]):
    section, built_in, task, spec = "data", Path(__file__).with_name("builtin"), Challenge, Spec

    def validate(self, document: Mapping[str, Any]) -> Spec:
        return spec_file.validate(document)

    def files(self, spec: Spec) -> list[str]:
        return list(filter(None, (spec.data.file, spec.network.file)))

    def fetched(self, spec: Spec) -> list[str]:
        return list(filter(None, [STORES.get(spec.data.source)]))

    def ready(self, spec: Spec, folder: Path) -> bool:
        return spec.data.source != "mnist" or (folder / mnist.STORE).exists()

    def read(self, name: str, spec: Spec, folder: Path, origin: Origin) -> Challenge:
        return Challenge.read(name, spec, folder, origin)

    def fetch(self, name: str, spec: Spec, folder: Path, request: Fetch) -> None:
        origin, (source, address, progress, again) = spec.data.source, request
        if source and origin == "lab":
            _store(folder / lab.STORE, lab.collect(source))
        elif source and origin == "mnist":
            _store(folder / mnist.STORE, mnist.collect(source))
        elif source:
            raise KnobnetError(f"{name} has its own data. Only mnist and relu-neuron read a folder.")
        elif origin == "mnist" and (again or address or not self.ready(spec, folder)):
            _store(folder / mnist.STORE, mnist.download(address or mnist.ADDRESS, progress))

    def draft_of_text(self, name: str, spec: Spec, beside: Path | None) -> Draft:
        return drafts.from_spec(name, spec, beside)

    def draft_of_task(self, name: str, title: str, task: Task, folder: Path) -> Draft:
        return drafts.from_challenge(name, title, with_cases(task), folder)


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
