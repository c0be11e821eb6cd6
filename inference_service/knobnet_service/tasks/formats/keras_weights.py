"""Where each generation of Keras files keeps a layer's weights."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from knobnet_service.network import Dense
from knobnet_service.network.arrays import Array, require
from knobnet_service.tasks.formats.hdf5 import Hdf5

WHOLE_CURE = 'Save the whole model, with model.save("model.keras").'

_LISTS = ("layers", "_layer_checkpoint_dependencies")  # the second in Keras 2.13 and 2.14
_IDLE = ("dropout", "flatten", "input", "input_layer")


class Level(NamedTuple):
    name: str
    kind: str  # its class, in snake case
    turn: int  # among the model's layers of that class


Place = tuple[Level, ...]  # a layer's way down through nested models


class ByClass:
    """A `.keras` file names a layer's group after its class, with a rising number, whatever the layer is called."""

    def __init__(self, tree: Hdf5) -> None:
        self._tree = tree

    def weights(self, place: Place) -> list[Array]:
        path: tuple[str, ...] = ()
        for level in place:
            groups = self._layers(path).get(level.kind, [])
            if level.turn >= len(groups):
                return []
            path = groups[level.turn]
        return self._variables(path)

    def dense_layers(self) -> list[Dense]:
        kinds = self._layers(())
        _require_only_dense(sorted(set(kinds) - {"dense", *_IDLE}), kinds.get("dense"))
        return [_dense(self._variables(path)) for path in kinds["dense"]]

    @cached_property
    def _groups(self) -> dict[tuple[str, ...], str]:
        """The group of each path. On Windows, Keras 2 joined a path's names with backslashes."""
        return {tuple(re.split(r"[/\\]", name)): name for name in self._tree.parents_of("vars")}

    def _layers(self, model: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
        """The paths of a model's own layers, by class, in their order. Keras 2.13 leaves gaps in the numbers."""
        kinds = defaultdict(list)
        own = [path for path in self._groups if len(path) > 1 and path[:-2] == model and path[-2] in _LISTS]
        for path in sorted(own, key=lambda path: (len(path[-1]), path[-1])):
            kinds[_unnumbered(path[-1])].append(path)
        return kinds

    def _variables(self, path: tuple[str, ...]) -> list[Array]:
        group = f"{self._groups[path]}/vars"
        return [self._tree.tensor(f"{group}/{number}") for number in range(len(self._tree.find(group)))]


class ByName:
    """An `.h5` file lists its layers' names, and each layer those of its weights."""

    def __init__(self, tree: Hdf5, root: str) -> None:
        self._tree, self._root = tree, root

    def weights(self, place: Place) -> list[Array]:
        """A nested model lists the weights of all its layers together."""
        outer, own = place[0].name, f"/{place[-1].name}"
        names = [name for name in self._names(outer) if len(place) == 1 or f"/{name}".rpartition("/")[0].endswith(own)]
        return [self._tree.tensor(f"{self._root}/{outer}/{name}") for name in names]

    def dense_layers(self) -> list[Dense]:
        """The file does not give its layers' classes. One without weights may be passed over only by its name."""
        dense, others = [], []
        for layer in _texts(self._tree.find(self._root).attrs["layer_names"]):
            kinds = [name.rpartition("/")[2].partition(":")[0] for name in self._names(layer)]
            if kinds in (["kernel"], ["kernel", "bias"]):
                dense.append(layer)
            elif kinds or not (_unnumbered(layer) in _IDLE or layer.endswith("_input")):
                others.append(layer)
        tensors = {layer: self.weights((Level(layer, "dense", 0),)) for layer in dense}
        _require_only_dense(others + [layer for layer in dense if tensors[layer][0].ndim != 2], dense)
        return list(map(_dense, tensors.values()))

    def _names(self, layer: str) -> list[str]:
        return list(_texts(self._tree.find(f"{self._root}/{layer}").attrs["weight_names"]))


def _texts(names: Any) -> Iterator[str]:
    return (name.decode() if isinstance(name, bytes) else name for name in names)


def _unnumbered(name: str) -> str:
    return re.sub(r"_\d+$", "", name)


def _require_only_dense(others: list[str], dense: object) -> None:
    require(
        not others, f"it holds the weights but not the settings of its layers ({', '.join(others[:8])}). {WHOLE_CURE}"
    )
    require(dense, f"it holds no architecture. {WHOLE_CURE}")


def _dense(tensors: list[Array]) -> Dense:
    kernel, *bias = tensors
    require(len(bias) <= 1, f"its dense layers are quantised. {WHOLE_CURE}")
    return Dense(kernel.T, bias[0] if bias else None)
