"""New challenge files, made from a table, a file of one's own or a room's task."""

import hashlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from knobnet_service.network import Network
from knobnet_service.tasks import array_file
from knobnet_service.tasks.challenges import sources, spec_file
from knobnet_service.tasks.challenges.cases import Cases, deal
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.challenges.spec import NEWEST_VERSION, Spec, Training
from knobnet_shared.errors import KnobnetError

NO_FILE = "unsaved"  # stands in a spec for a file that is only written if the task is kept as a challenge


def given(**settings: object) -> dict[str, Any]:
    """The settings that are not None, with lists for tuples, as TOML has them."""
    return {key: list(it) if isinstance(it, tuple) else it for key, it in settings.items() if it is not None}


def name_ending(content: bytes, extension: str) -> str:
    """A stored file is named by its content. So it never replaces another, and is told from the user's own files."""
    return f"-{hashlib.sha256(content).hexdigest()[:8]}{extension}"


@dataclass
class Draft:
    """A challenge file's content, and the new files that it names."""

    name: str
    document: dict[str, Any]
    files: dict[str, bytes] = field(default_factory=dict)

    def attach(self, content: bytes, extension: str) -> str:
        filename = self.name + name_ending(content, extension)
        self.files[filename] = content
        return filename

    def keep_cases(self, cases: Cases) -> None:
        data = self.document["data"] = spec_file.for_source(self.document.get("data", {}), "stored")
        if cases.table and np.isnan(cases.inputs).any():
            self.document["version"] = NEWEST_VERSION
        data["file"] = self.attach(array_file.pack(**cases.arrays(), **given(ranks=cases.ranks)), ".npz")
        data["inputs"], data["outputs"] = list(cases.input_names), list(cases.output_names)
        data |= given(classes=list(cases.classes) or None, tokens=list(cases.tokens) or None, image=cases.image)
        if cases.image and len(cases.image) > 2:  # a colour picture's inputs are only numbered, and may be very many
            self.document["version"] = NEWEST_VERSION
            del data["inputs"]

    def keep_model(self, network: Network) -> None:
        from knobnet_service.tasks import formats  # slow to import, and few challenges need it

        self.document["network"] = {"file": self.attach(formats.encode(network, ".safetensors"), ".safetensors")}


def from_spec(name: str, spec: Spec, beside: Path | None) -> Draft:
    """The files that it names are read from `beside`, and travel with the draft."""
    draft = Draft(name, spec_file.as_document(spec))
    if beside is None:
        if file := spec.data.file or spec.network.file:
            raise KnobnetError(f"it needs the file {file}. Upload that file instead, or write its cases into this one")
        return draft
    if spec.data.file:
        with spec_file.blame("data"):
            draft.keep_cases(sources.read(spec.data, beside))
    if spec.network.file:
        with spec_file.blame("network"):
            draft.keep_model(sources.model(beside / spec.network.file))
    return draft


def from_challenge(name: str, title: str, challenge: Challenge, folder: Path) -> Draft:
    """Its cases are stored, unless its source needs no file and still gives the same ones."""
    spec, resolved = challenge.spec, challenge.resolved
    document = spec.model_dump(exclude_defaults=True, exclude={"order"})
    document |= {"title": title, "display": resolved.display, "solved": resolved.rule.model_dump(exclude_none=True)}
    training = {key: it for key, it in asdict(resolved.recipe).items() if key in Training.model_fields}
    draft = Draft(name, document | {"training": given(**training)})
    if spec.data.file or not _is_reproducible(challenge, folder):
        draft.keep_cases(replace(challenge.cases, ranks=challenge.split.ranks))
    if spec.network.file:
        draft.keep_model(resolved.network)
    return draft


def _is_reproducible(challenge: Challenge, folder: Path) -> bool:
    try:
        cases = sources.read(challenge.spec.data, folder)
        split = deal(cases, challenge.spec.data)
    except KnobnetError:
        return False
    now, then = (*cases.arrays().values(), *split), (*challenge.cases.arrays().values(), *challenge.split)
    return all(map(np.array_equal, now, then))
