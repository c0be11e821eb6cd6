"""Makes a network from named weights alone, which works only for dense layers whose order is beyond doubt."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice, pairwise
from typing import NamedTuple

from knobnet_service.network import ACTIVATIONS, MAX_LAYERS, Dense, Network
from knobnet_service.network.arrays import Array, require, shape_text
from knobnet_service.network.saved_keys import SavedKey, SavedKeys
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Kind

ONNX_CURE = "Export the model with torch.onnx.export, which saves the architecture too."
UNKNOWN = "?"  # in place of the activations, to learn only the layers' sizes

_SPELLINGS = {re.sub(r"\W", "", name): name for name in ACTIVATIONS}
_SPELLINGS |= {function.torch.lower(): name for name, function in ACTIVATIONS.items() if function.torch}
_SPELLINGS["swish"] = "silu"
_FIRST = {"in", "input", "first", "encoder", "enc"}
_LAST = {"out", "output", "last", "final", "head", "classifier", "decoder", "dec"}
_MOST_TRIES = 20_000

Layers = Mapping[str, Dense]


class Stored(NamedTuple):
    """One tensor of a state dict."""

    values: Array
    dtype: str
    memory: object  # equal for tensors that are tied
    strides: Sequence[int] = ()


def activations(text: str) -> list[str]:
    """Our names for a list such as "LeakyReLU, leaky_relu"."""
    words = [re.sub(r"[\W_]", "", word.lower()) for word in text.split(",")]
    for word in words:
        require(word in _SPELLINGS, f"there is no activation {word!r}; there are: {', '.join(ACTIVATIONS)}.")
    return [_SPELLINGS[word] for word in words]


def check_activation(network: Network, activation: str | None) -> None:
    """An activation given for a file that states its own must not be passed over in silence if the two differ."""
    if activation is not None and activation != UNKNOWN:
        given, own = set(activations(activation)), {layer.activation for layer in network.every_layer}
        stated = ", ".join(sorted(own - {"linear"})) or "linear"
        _require_activation(
            given <= own or len(network.tunable) == 1,
            f"it states its own activations ({stated}), so give none.",
        )


def from_state_dict(
    names: Sequence[str],
    tensor: Callable[[str], Stored],
    activation: str | None,
    *,
    extension: str,
    ordered: bool,
    modules: Sequence[str] = (),
) -> Network:
    """`ordered`: the names are in the order of declaration. `modules` also names those that have no weights."""
    require(0 < len(names) <= 2 * MAX_LAYERS, f"a network has 1 to {MAX_LAYERS} layers; it has {len(names)} tensors.")
    layers = {}
    stored: dict[str, Stored] = {}
    for name in names:
        module, dot, kind = name.rpartition(".")
        known = kind in ("weight", "bias") and f"{module}{dot}weight" in names and "emb" not in module.lower()
        require(known, f"{name[:80]!r} is no part of a dense layer. {ONNX_CURE}")
        if kind == "weight":
            bias = f"{module}{dot}bias"
            stored |= {each: tensor(each) for each in (name, bias) if each in names}
            weight = stored[name].values
            what = "a convolution" if weight.ndim > 2 else "a normalisation or PReLU"
            require(weight.ndim == 2, f"{name!r} belongs to {what}, whose settings it does not hold. {ONNX_CURE}")
            layers[module] = Dense(weight, stored[bias].values if bias in names else None)
    order = _order(layers, ordered)
    if activation not in (None, UNKNOWN) and "," not in str(activation) and len(order) > 1:
        _check_sequential(order, modules)
    network = stack([layers[module] for module in order], activation)
    network.saved_keys = SavedKeys(extension, _keys({name: stored[name] for name in names}, order), list(modules))
    return network


def _keys(stored: Mapping[str, Stored], order: Sequence[str]) -> list[SavedKey]:
    keys = []
    firsts: dict[object, str] = {}
    for name, tensor in stored.items():
        module, _, last = name.rpartition(".")
        kind: Kind = "bias" if last == "bias" else "weight"
        first = firsts.setdefault(tensor.memory, name)
        tied_to, transposed = None if first == name else first, tensor.strides != stored[first].strides
        keys.append(SavedKey(name, order.index(module), kind, tensor.dtype, tied_to, transposed))
    return keys


def stack(layers: Sequence[Dense], activation: str | None) -> Network:
    """One activation goes between the layers. A list gives each layer its own, the last one too."""
    _require_activation(
        activation is not None,
        "it holds weights but no architecture. Say which activation goes between its layers, such as relu.",
    )
    names = ["linear"] if activation == UNKNOWN else activations(activation or "")
    if len(names) == 1:
        names = [*names * (len(layers) - 1), "linear"]
    _require_activation(
        len(names) == len(layers), f"it has {len(layers)} layers, but {len(names)} activations are given."
    )
    for layer, name in zip(layers, names, strict=True):
        layer.activation = name
    return Network(layers[0].weight.shape[1:], layers)


def _check_sequential(order: Sequence[str], modules: Sequence[str]) -> None:
    """The numbers in an nn.Sequential show where layers without weights stood, though not what they were."""
    cure = f"Name each layer's activation, such as {'relu,' * (len(order) - 1)}softmax (or linear)."
    places = [(parent, int(place)) for parent, _, place in (name.rpartition(".") for name in order) if place.isdigit()]
    gaps = {after[1] - before[1] > 1 for before, after in pairwise(places) if before[0] == after[0]}
    _require_activation(len(gaps) < 2, f"only some of its layers have something between them. {cure}")
    parent, dot, place = order[-1].rpartition(".")
    if place.isdigit():
        following = f"{parent}{dot}{int(place) + 1}"
        _require_activation(following not in modules, f"something ({following!r}) follows its last layer. {cure}")


def _require_activation(condition: bool, message: str) -> None:
    if not condition:
        raise KnobnetError(message, "activation")


def _order(layers: Layers, ordered: bool) -> list[str]:
    """Sizes must fit and numbered names count up. Then the order of declaration decides, or words like "output"."""
    families: dict[str, list[str]] = defaultdict(list)
    for name in sorted(layers, key=lambda name: [int(number) for number in re.findall(r"\d+", name)]):
        families[re.sub(r"\d+", "", name)].append(name)
    declared = list(layers)
    counts_up = all(family == sorted(family, key=declared.index) for family in families.values())
    if ordered and counts_up and all(_fits(layers, *pair) for pair in pairwise(declared)):
        return declared
    sizes = ", ".join(f"{name} {shape_text(layer.weight.shape)}" for name, layer in islice(layers.items(), 12))
    doubt = f"it does not show in which order its layers ({sizes}) run. {ONNX_CURE}"
    tries = count()

    def orders(done: list[str], waiting: list[list[str]], by_words: bool) -> Iterator[list[str]]:
        require(next(tries) < _MOST_TRIES, doubt)
        if not waiting:
            yield done
        for place, (name, *rest) in enumerate(waiting):
            if by_words and _rank(name) > min(_rank(family[0]) for family in waiting):
                continue
            if not done or _fits(layers, done[-1], name):
                left = [*waiting[:place], *([rest] if rest else []), *waiting[place + 1 :]]
                yield from orders([*done, name], left, by_words)

    require(len(families) <= 16, doubt)
    found = list(islice(orders([], list(families.values()), by_words=False), 2))
    require(found, f"its layers ({sizes}) do not fit together in one row. {ONNX_CURE}")
    if len(found) > 1:
        found = list(islice(orders([], list(families.values()), by_words=True), 2))
    require(len(found) == 1, doubt)
    return found[0]


def _fits(layers: Layers, before: str, after: str) -> bool:
    return bool(layers[before].weight.shape[0] == layers[after].weight.shape[1])


def _rank(name: str) -> int:
    words = set(re.findall(r"[a-z]+", name.lower()))
    return len(words & _LAST) - len(words & _FIRST)
