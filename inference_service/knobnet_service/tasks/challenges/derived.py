"""Tasks that are made in a room, by building or importing a network. They need no challenge file, and write none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from knobnet_service.network import Dataset, Embedding, Network, Scale, measure
from knobnet_service.tasks.challenges import sources, spec_file
from knobnet_service.tasks.challenges.cases import Cases, deal
from knobnet_service.tasks.challenges.challenge import MAX_LIVE_NUMBERS, Challenge, with_cases
from knobnet_service.tasks.challenges.drafts import NO_FILE, given
from knobnet_service.tasks.challenges.probes import PROBES, probe_inputs
from knobnet_service.tasks.challenges.sources import plane
from knobnet_service.tasks.challenges.spec import MAX_TITLE, PLANES, VERSION
from knobnet_service.tasks.task import BUILT, Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import new_id

LIVE_WORK = 8_000_000_000  # parameters × cases, for an imported model


def variant(
    base: Task,
    hidden: Sequence[int] | None = None,
    activation: str | None = None,
    output: str | None = None,
    features: Sequence[str] | None = None,
    noise: float | None = None,
    split: float | None = None,
    loss: str | None = None,
) -> Challenge:
    """None keeps a setting. `split` is the share of the cases that is kept for testing."""
    base = with_cases(base)
    is_plane = base.spec.data.source in PLANES
    if noise and not is_plane:
        raise KnobnetError(f"Noise is only for the points of {', '.join(PLANES)}.")
    document = spec_file.as_document(base.spec)
    document.update(group="Built by you", par=None)
    document["data"] |= given(noise=noise if is_plane else None, test=split)
    if changes := given(hidden=hidden, activation=activation, output=output, features=features):
        design: dict[str, Any] = ({"scale": True} if base.spec.network.file else document.get("network", {})) | changes
        if design.get("features") == ["x", "y"]:
            del design["features"]
        document |= {"network": design, "start": {"seed": base.spec.start.seed}, "knobs": None}
        title, sizes = (
            base.title.removesuffix(_sizes(base, base.spec.network.hidden)),
            _sizes(base, design.get("hidden")),
        )
        document["title"] = (title + sizes) if len(title + sizes) <= MAX_TITLE else title
    if loss and loss != base.loss:
        document["loss"] = loss
        document.get("solved", {}).pop("loss", None)
        document.get("training", {}).pop("target", None)
    spec = spec_file.validate(document)
    cases = base.cases if spec.data.noise == base.spec.data.noise else plane.read(spec.data)
    name = base.name + BUILT if base.origin else base.name
    model = base.resolved.network if spec.network.file else None
    built = Challenge(name, spec, cases, deal(cases, spec.data, base.split.ranks), model)
    built.require_learnable()
    return built


def imported(network: Network, title: str, like: Task | None) -> Task:
    """It starts at the model's weights, on the data of `like` if that fits, or else on its own answers."""
    if not network.tunable:
        raise KnobnetError("This model has no weights, so there is nothing to tune.")
    if like and (task := like.with_model(network, title[:MAX_TITLE] or "Model")):
        return task
    document: dict[str, Any] = {"version": VERSION, "title": title[:MAX_TITLE] or "Model", "group": "Imported"}
    document |= {"network": {"file": NO_FILE}, "training": {"rate": 0.001}}
    most = max(1, min(MAX_LIVE_NUMBERS // network.units, LIVE_WORK // network.size))
    if isinstance(like, Challenge) and _fits(network, like):
        borrowed = ("goal", "credit", "loss", "display", "data", "solved")
        document |= {key: it for key, it in spec_file.as_document(like.spec).items() if key in borrowed}
        document["data"] |= _expected_scaling(network, like) | ({"limit": most} if most < len(like.train) else {})
        cases, ranks = like.cases, like.split.ranks
    else:
        document["goal"] = "The targets are this model's own answers. Turn a knob, and see how far they move."
        document["data"] = {"source": "stored", "file": NO_FILE}
        cases, ranks = _probe(network, min(PROBES, most)), None
    spec = spec_file.validate(document)
    return Challenge(f"{new_id(title, (), 'model')}-imported", spec, cases, deal(cases, spec.data, ranks), network)


def suits(network: Network, like: Task) -> bool:
    """Whether `imported` would put the model on the data, or into the world, of `like`."""
    if isinstance(like, Challenge):
        return bool(network.tunable) and _fits(network, like)
    try:
        return like.with_model(network, like.title) is not None
    except KnobnetError:
        return False


def _sizes(challenge: Challenge, hidden: Sequence[int] | None) -> str:
    """What `variant` adds to a title."""
    return " · " + "-".join(map(str, [len(challenge.input_names), *(hidden or ()), len(challenge.output_names)]))


def _fits(network: Network, like: Challenge) -> bool:
    if not like.has_verdict:  # another model's answers mean nothing to this one
        return False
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
    count, tokens = min(count, max(1, MAX_LIVE_NUMBERS // 10 // network.input_size)), _tokens(network)
    inputs = probe_inputs((count, network.input_size), tokens)
    cases = Cases(inputs, network.predict(inputs), tokens=[str(token) for token in range(tokens)])
    if network.encoding:
        cases = replace(cases, input_names=network.encoding.input_names)
    if len(network.classes) == network.output_size:
        cases = replace(cases, output_names=network.classes)
    sides = [side for side in network.input_shape if side > 1]
    is_picture = len(network.input_shape) == 3 and (len(sides) == 2 or (len(sides) == 3 and _in_colour(sides)))
    return sources.named(replace(cases, image=sides) if is_picture else cases)


def _in_colour(shape: Sequence[int]) -> bool:
    return 3 in (shape[0], shape[-1]) and sorted(shape)[1] > 3
