"""New challenges, made from a table, a model, a file of one's own or another challenge."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from knobnet_service.network import Dataset, Embedding, Network, Scale, measure
from knobnet_service.tasks.challenges import sources, spec_file
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.challenge import MAX_LIVE_NUMBERS, Challenge, numbers_per_case
from knobnet_service.tasks.challenges.sources import stored
from knobnet_service.tasks.challenges.spec import VERSION
from knobnet_shared.errors import KnobnetError

PROBES = 64  # cases made up for a model that comes without data
PROBE_GOAL = "The targets are this model's own answers. Turn a knob, and see how far they move."
LIVE_WORK = 8_000_000_000  # parameters × cases, for an imported model


def given(**settings: object) -> dict[str, Any]:
    """The settings that are not None, with lists for tuples, as TOML has them."""
    return {key: list(it) if isinstance(it, tuple) else it for key, it in settings.items() if it is not None}


@dataclass
class Draft:
    """A challenge file's content, and the new files that it names."""

    name: str
    document: dict[str, Any]
    files: dict[str, bytes] = field(default_factory=dict)

    def attach(self, content: bytes, extension: str) -> str:
        """The file's name follows from its content, so that it never replaces a different one."""
        filename = f"{self.name}-{hashlib.sha256(content).hexdigest()[:8]}{extension}"
        self.files[filename] = content
        return filename

    def keep_cases(self, cases: Cases) -> None:
        data = self.document.setdefault("data", {})
        data.pop("labels", None)
        data["source"] = "stored"
        data["file"] = self.attach(stored.pack(inputs=cases.inputs, targets=cases.targets), ".npz")
        data["inputs"], data["outputs"] = list(cases.input_names), list(cases.output_names)
        data |= given(classes=list(cases.classes) or None, tokens=list(cases.tokens) or None, image=cases.image)

    def keep_model(self, network: Network) -> None:
        from knobnet_service.tasks import formats  # slow to import, and few challenges need it

        self.document["network"] = {"file": self.attach(formats.encode(network, ".safetensors"), ".safetensors")}


def from_cases(name: str, cases: Cases, hidden: Sequence[int] | None, activation: str | None) -> Draft:
    if hidden is None:
        hidden = [4] if len(cases.inputs) <= 16 else [16] if cases.classes else [16, 16]
    network = {"hidden": list(hidden), "activation": activation or "relu", "scale": True}
    document = {
        "version": VERSION,
        "title": name,
        "goal": f"Predict {', '.join(cases.output_names)[:200]}.",
        "loss": "cross-entropy" if cases.classes else "mse",
        "network": network | {"output": "softmax" if cases.classes else "linear"},
        # About 10,000 steps, but at least ten passes through a big table.
        "training": {"rate": 0.005, "epochs": int(np.clip(320_000 // len(cases.inputs), 10, 2000))},
    }
    draft = Draft(name, document)
    draft.keep_cases(cases)
    return draft


def from_text(name: str, text: str, beside: Path | None) -> Draft:
    """The files that the text names are read from `beside`, and travel with the draft."""
    spec = spec_file.parse(text)
    draft = Draft(name, spec_file.as_document(spec))
    if beside is None:
        if file := spec.data.file or spec.network.file:
            raise KnobnetError(f"it needs the file {file}. Put both in one folder, and use: knobnet challenge add")
        return draft
    if spec.data.file:
        with spec_file.blame("data"):
            draft.keep_cases(sources.read(spec.data, beside))
    if spec.network.file:
        with spec_file.blame("network"):
            draft.keep_model(sources.model(beside / spec.network.file))
    return draft


def from_model(name: str, network: Network, like: Challenge | None) -> Draft:
    if not network.tunable:
        raise KnobnetError("This model has no weights, so there is nothing to tune.")
    draft = Draft(name, {"version": VERSION, "title": name, "group": "Imported", "training": {"rate": 0.001}})
    draft.keep_model(network)
    most = max(1, min(MAX_LIVE_NUMBERS // numbers_per_case(network), LIVE_WORK // network.size))
    if like and like.goal != PROBE_GOAL and _fits(network, like):
        borrowed = ("goal", "credit", "loss", "display", "data", "solved")
        draft.document |= {key: it for key, it in spec_file.as_document(like.spec).items() if key in borrowed}
        draft.document["data"] |= _expected_scaling(network, like)
        if most < len(like.train):
            draft.document["data"]["limit"] = most
    else:
        draft.document["goal"] = PROBE_GOAL
        draft.keep_cases(_probe(network, min(PROBES, most)))
    return draft


def variant(name: str, base: Challenge, network: dict[str, Any], data: dict[str, Any], loss: str | None) -> Draft:
    """`base` with some settings changed. Its par and start values belong to its own network, and are left behind."""
    document = spec_file.as_document(base.spec)
    for key in ("par", "order"):
        document.pop(key, None)
    document["group"] = "Built by you"
    document["data"] |= data
    if network:
        design = document.get("network", {})
        document["network"] = ({"scale": True} if "file" in design else design) | network
        if document["network"].get("features") == ["x", "y"]:
            del document["network"]["features"]
        document["start"] = {"seed": base.spec.start.seed}
        document.pop("knobs", None)
        sizes = [len(base.input_names), *document["network"].get("hidden", []), len(base.output_names)]
        document["title"] = f"{base.title.partition(' · ')[0]} · {'-'.join(map(str, sizes))}"[:80]
    if loss and loss != base.loss:
        document["loss"] = loss
        document.get("solved", {}).pop("loss", None)
        document.get("training", {}).pop("target", None)
    return Draft(name, document)


def _fits(network: Network, like: Challenge) -> bool:
    sizes = like.train.inputs.shape[1], like.train.targets.shape[1]
    return (network.input_size, network.output_size) == sizes and _tokens(network) == len(like.tokens or ())


def _tokens(network: Network) -> int:
    first = network.tunable[0]
    return len(first.weight) if isinstance(first, Embedding) else 0


def _expected_scaling(network: Network, like: Challenge) -> dict[str, float]:
    """A PyTorch model leaves normalising to its caller, and does not say so. It does better with what it was fed."""
    design, data = like.spec.network, like.spec.data
    sample = slice(1000)
    inputs = (like.train.inputs[sample] - data.shift) / data.scale

    def badness(choice: tuple[float, float]) -> tuple[float, float]:
        metrics = measure(network, Dataset(inputs * choice[0] + choice[1], like.train.targets[sample]), like.loss)
        return -(metrics.accuracy or 0), metrics.loss

    # If `like` was imported too, its data's scaling is what that model wanted, and no part of the data.
    own = (data.scale, data.shift)
    plain, normalised = ((1, 0), own) if design.file else (own, (1 / design.deviation, -design.mean / design.deviation))
    decided = isinstance(network.layers[0], Scale) or normalised == (1, 0)
    scale, shift = plain if decided else min(plain, normalised, key=badness)
    return {"scale": scale, "shift": shift}


def _probe(network: Network, count: int) -> Cases:
    rng, tokens = np.random.default_rng(0), _tokens(network)
    size = (min(count, max(1, MAX_LIVE_NUMBERS // 10 // network.input_size)), network.input_size)
    inputs = rng.integers(tokens, size=size).astype(np.float64) if tokens else rng.random(size)
    cases = Cases(inputs, network.predict(inputs), tokens=[str(token) for token in range(tokens)])
    sides = [side for side in network.input_shape if side > 1]
    is_picture = len(network.input_shape) == 3 and len(sides) == 2
    return replace(cases, image=sides) if is_picture else cases
