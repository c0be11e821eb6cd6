"""Keras files: `.keras` (a zip with the architecture and the weights), the older `.h5`, and files of weights only."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from knobnet_service.network import MAX_LAYERS, Network
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats import graph, teachable_machine
from knobnet_service.tasks.formats.chain import Chain
from knobnet_service.tasks.formats.containers import Archive, ModelFile
from knobnet_service.tasks.formats.graph import Step
from knobnet_service.tasks.formats.hdf5 import Hdf5
from knobnet_service.tasks.formats.keras_layers import add_layer, check_sum
from knobnet_service.tasks.formats.keras_weights import WHOLE_CURE, ByClass, ByName, Level, Place
from knobnet_service.tasks.formats.state_dict import stack
from knobnet_shared.errors import KnobnetError

MOST_CONFIG_BYTES = 4 * 2**20

_MODELS = ("Sequential", "Functional", "Model")

Config = dict[str, Any]
Weights = Callable[[Place], list[Array]]


def read(file: ModelFile) -> Network:
    if not file.content.startswith(b"PK"):
        return _from_hdf5(file, lambda: teachable_machine.labels_beside(file))
    archive = Archive(file.content)
    if file.name.lower().endswith(".zip") and "model.weights.h5" not in archive.names:
        content, labels = teachable_machine.unpack(archive)
        return _from_hdf5(file._replace(content=content), lambda: labels)
    require("model.weights.h5" in archive.names, f"it holds no model.weights.h5. {WHOLE_CURE}")
    return _build(_model(archive.read("config.json")), ByClass(Hdf5(archive.read("model.weights.h5"))).weights)


def _from_hdf5(file: ModelFile, labels: Callable[[], bytes | None]) -> Network:
    tree = Hdf5(file.content)
    notes = tree.find("").attrs
    if "model_config" not in notes:
        return stack((ByName(tree, "") if "layer_names" in notes else ByClass(tree)).dense_layers(), file.activation)
    model = _model(notes["model_config"])
    network = _build(model, ByName(tree, "model_weights").weights)
    if teachable_machine.made(model, network):
        network.pixels = teachable_machine.PIXELS
        if text := labels():
            network.classes = teachable_machine.class_names(text, network.output_size)
    return network


def _model(config: str | bytes) -> Config:
    require(len(config) <= MOST_CONFIG_BYTES, f"its architecture is past the limit of {MOST_CONFIG_BYTES // 2**20} MB.")
    model: Config = json.loads(config)
    require(_is_model(model), f"the model {model['class_name']!r} is code of its own, which no file holds.")
    return model


def _build(model: Config, weights: Weights) -> Network:
    layers = list(_every_layer(model))
    require(len(layers) <= 4 * MAX_LAYERS, f"it has more than the limit of {MAX_LAYERS} layers.")
    first = layers[0]["config"]
    shape = first.get("batch_shape") or first.get("batch_input_shape") or model["config"].get("build_input_shape")
    require(shape and None not in shape[1:], "its input has no fixed size. Begin the model with keras.Input(shape).")
    chain = Chain(shape[1:] or [1])
    _follow(chain, _steps(model, ()), "", weights)
    return chain.network()


def _follow(chain: Chain, steps: Sequence[Step], start: str, weights: Weights) -> None:
    for part in graph.parts(start, steps):
        place, layer = part.last.work
        if part.forks:
            with _named(layer):
                check_sum(layer["class_name"], layer["config"])
                branches, paths = part.branches(), chain.fork()
            for path, branch in zip(paths, branches, strict=True):
                _follow(path, branch, part.start, weights)
            with _named(layer):
                chain.join(*paths)
        elif _is_model(layer):
            _follow(chain, _steps(layer, place), "", weights)
        else:
            with _named(layer):
                add_layer(chain, layer["class_name"], layer["config"], partial(weights, place))


@contextmanager
def _named(layer: Config) -> Iterator[None]:
    try:
        require(_is_built_in(layer), "it is a layer of your own making.")
        yield
    except KnobnetError as error:
        raise KnobnetError(f"layer {layer['config']['name']!r} ({layer['class_name']}): {error}") from error


def _is_built_in(layer: Config) -> bool:
    return str(layer.get("module", "keras")).partition(".")[0] in ("keras", "tf_keras")


def _is_model(layer: Config) -> bool:
    return layer["class_name"] in _MODELS and _is_built_in(layer)


def _every_layer(model: Config) -> Iterator[Config]:
    for layer in model["config"]["layers"]:
        yield from _every_layer(layer) if _is_model(layer) else [layer]


def _steps(model: Config, outer: Place) -> list[Step]:
    """The layers that lead from the model's input, which is called "", to its output."""
    layers = model["config"]["layers"]
    names = [layer["config"]["name"] for layer in layers]
    require(all(names) and len(set(names)) == len(names), "two of its layers have the same name.")
    steps: list[Step] = []
    seen: Counter[str] = Counter()
    for name, before, layer in zip(names, ["", *names], layers, strict=False):
        kind = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", layer["class_name"]).lower()
        sources = [before] if model["class_name"] == "Sequential" else _sources(layer)
        steps.append(Step(sources or [""], name, ((*outer, Level(name, kind, seen[kind])), layer)))
        seen[kind] += 1
    if model["class_name"] == "Sequential":
        return steps
    inputs = sum(step.sources == [""] for step in steps)
    require(inputs == 1, f"it has {inputs} inputs; Knobnet's networks have one.")
    require(_inputs(model["config"]["output_layers"])[0] == names[-1:], "it has several outputs; Knobnet holds one.")
    return graph.leading_to(names[-1], steps)


def _sources(layer: Config) -> list[str]:
    with _named(layer):
        sources, arguments = _inputs(layer["inbound_nodes"])
        require(len(layer["inbound_nodes"]) <= 1, "it is used twice, and Knobnet's layers share no weights.")
        require(not arguments, f"it is called with {', '.join(arguments)}, which is not supported.")
    return sources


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
