"""Keras files: `.keras` (a zip with the architecture and the weights), the older `.h5`, and `.weights.h5`."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from knobnet_service.network import MAX_LAYERS, Dense, Network
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.chain import Chain
from knobnet_service.tasks.formats.containers import Archive, ModelFile
from knobnet_service.tasks.formats.hdf5 import Hdf5
from knobnet_service.tasks.formats.keras_layers import add_layer
from knobnet_service.tasks.formats.state_dict import stack
from knobnet_shared.errors import KnobnetError

MOST_CONFIG_BYTES = 4 * 2**20

_MODELS = ("Sequential", "Functional", "Model")
_WHOLE_CURE = 'Save the whole model, with model.save("model.keras").'

Config = dict[str, Any]
# A place is a layer's way down through nested models: at each level its name, and the name of its weight group.
Place = tuple[tuple[str, str], ...]


def read(file: ModelFile) -> Network:
    if file.content.startswith(b"PK"):
        archive = Archive(file.content)
        require("model.weights.h5" in archive.names, f"it holds no model.weights.h5. {_WHOLE_CURE}")
        weights = Hdf5(archive.read("model.weights.h5"))
        return _build(archive.read("config.json"), partial(_weights_by_class, weights))
    tree = Hdf5(file.content)
    config = tree.find("").attrs.get("model_config")
    if config is None:
        return _from_weights(tree, file.activation)
    return _build(config, partial(_weights_by_name, tree))


def _build(config: str | bytes, weights: Callable[[Place], list[Array]]) -> Network:
    require(len(config) <= MOST_CONFIG_BYTES, f"its architecture is past the limit of {MOST_CONFIG_BYTES // 2**20} MB.")
    model = json.loads(config)
    kind = model["class_name"]
    require(kind in _MODELS and _is_built_in(model), f"the model {kind!r} is code of its own, which no file holds.")
    layers = list(_layers(model, ()))
    require(len(layers) <= 4 * MAX_LAYERS, f"it has more than the limit of {MAX_LAYERS} layers.")
    first = layers[0][1]["config"]
    shape = first.get("batch_shape") or first.get("batch_input_shape") or model["config"].get("build_input_shape")
    require(shape and None not in shape[1:], "its input has no fixed size. Begin the model with keras.Input(shape).")
    chain = Chain(shape[1:] or [1])
    for place, layer in layers:
        try:
            require(_is_built_in(layer), "it is a layer of your own making.")
            add_layer(chain, layer["class_name"], layer["config"], partial(weights, place))
        except KnobnetError as error:
            raise KnobnetError(f"layer {place[-1][0]!r} ({layer['class_name']}): {error}") from error
    return chain.network()


def _is_built_in(layer: Config) -> bool:
    return str(layer.get("module", "keras")).partition(".")[0] in ("keras", "tf_keras")


def _layers(model: Config, outer: Place) -> Iterator[tuple[Place, Config]]:
    if model["class_name"] != "Sequential":
        _check_one_row(model["config"])
    seen: Counter[str] = Counter()
    for layer in model["config"]["layers"]:
        kind = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", layer["class_name"]).lower()
        place = (*outer, (layer["config"]["name"], f"{kind}_{seen[kind]}" if seen[kind] else kind))
        seen[kind] += 1
        if layer["class_name"] in _MODELS and _is_built_in(layer):
            yield from _layers(layer, place)
        else:
            yield place, layer


def _check_one_row(model: Config) -> None:
    names = [layer["config"]["name"] for layer in model["layers"]]
    require(len(set(names)) == len(names), "two of its layers have the same name.")
    for number, layer in enumerate(model["layers"]):
        sources, arguments = _inputs(layer["inbound_nodes"])
        named = f"layer {names[number]!r} ({layer['class_name']})"
        require(
            sources == names[max(0, number - 1) : number],
            f"{named} joins branches or is used twice. Knobnet holds layers in one row.",
        )
        require(not arguments, f"{named} is called with {', '.join(arguments)}, which is not supported.")
    require(_inputs(model["output_layers"])[0] == names[-1:], "it has several outputs; Knobnet holds one.")


def _inputs(value: Any) -> tuple[list[str], list[str]]:
    """The layers that a call takes tensors from, each written [name, node, tensor], and the arguments that it sets."""
    sources, arguments, queue = [], [], [value]
    for item in queue:
        if isinstance(item, dict):
            queue.extend(item.values())
            arguments += [name for name in ("training", "mask") if item.get(name)]
        elif isinstance(item, list):
            queue.extend(item)
            if len(item) >= 3 and isinstance(item[0], str):
                sources.append(item[0])
    return sources, arguments


def _variables(tree: Hdf5, group: str) -> list[Array]:
    return [tree.tensor(f"{group}/vars/{number}") for number in range(len(tree.find(f"{group}/vars") or ()))]


def _weights_by_class(tree: Hdf5, place: Place) -> list[Array]:
    """A `.keras` file names a layer's group after its class and its turn, whatever the layer is called."""
    return _variables(tree, "/".join(f"layers/{group}" for _, group in place))


def _weights_by_name(tree: Hdf5, place: Place) -> list[Array]:
    """In an `.h5` file, a nested model lists the weights of all its layers together."""
    group = f"model_weights/{place[0][0]}"
    names = [name.decode() if isinstance(name, bytes) else name for name in tree.find(group).attrs["weight_names"]]
    return [tree.tensor(f"{group}/{name}") for name in names if len(place) == 1 or name.split("/")[-2] == place[-1][0]]


def _from_weights(tree: Hdf5, activation: str | None) -> Network:
    groups = list(tree.find("layers") or ())
    kinds = Counter(re.sub(r"_\d+$", "", group) for group in groups)
    others = ", ".join(sorted(set(kinds) - {"dense", "dropout", "flatten", "input_layer"}))
    require(not others, f"it holds the weights but not the settings of its layers ({others}). {_WHOLE_CURE}")
    require(kinds["dense"], f"it holds no architecture. {_WHOLE_CURE}")
    layers = []
    for number in range(kinds["dense"]):
        kernel, *bias = _variables(tree, f"layers/dense_{number}" if number else "layers/dense")
        require(len(bias) <= 1, f"its dense layers are quantised. {_WHOLE_CURE}")
        layers.append(Dense(kernel.T, bias[0] if bias else None))
    return stack(layers, activation)
