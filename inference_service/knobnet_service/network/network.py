"""A network: layers in a row, and an address for each of their parameters."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod
from operator import ge
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from knobnet_service.network import architecture, portrait
from knobnet_service.network.arrays import LARGEST_WEIGHT, Array, copy_overlap, numbers, require, shape_text
from knobnet_service.network.dense import Dense
from knobnet_service.network.fixed import Features, Rearranging, Scale
from knobnet_service.network.forward import Stage, forward_in_chunks, trace
from knobnet_service.network.layer import HANDLING, Layer, Tunable
from knobnet_service.network.places import Places
from knobnet_service.network.saved_keys import SavedKeys
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import named_param
from knobnet_shared.messages import Kind, Param
from knobnet_shared.tables import Encoding

BIG_JOB = 5_000_000  # roughly, multiplications for all the cases


class Network:
    """
    >>> network = Network.dense([2, 1])
    >>> network.set(Param(0, "weight", (0, 1)), 0.5)
    >>> network.predict([[3, 4]])
    array([[2.]])
    """

    def __init__(self, input_shape: Sequence[int], layers: Sequence[Layer]) -> None:
        self.input_shape = architecture.as_shape(input_shape)
        self.input_names: Sequence[str] = ()  # the columns of the table that it learns from, if there is one
        self.encoding: Encoding | None = None  # how that table's rows become its inputs
        self.classes: Sequence[str] = ()  # the names of its answers, if it is a classifier that knows them
        self.pixels: tuple[float, float] | None = None  # a picture's black and white, if its file says what they are
        self.saved_keys: SavedKeys | None = None  # if it was read from a state dict
        self.layers = list(layers)
        self.tunable = [leaf for layer in layers for leaf in layer.tunable]  # what a Param's `layer` counts
        # For each of `tunable`, the index in `layers` of the layer that it is, or is held by.
        self.depths = [depth for depth, layer in enumerate(layers) for _ in layer.tunable]
        require(len(set(self.tunable)) == len(self.tunable), "a layer with parameters can be in a network only once")
        self.places = Places(self.tensors())
        self.size = self.places.size
        architecture.require_size(len(self.every_layer), self.size)
        self.shapes, self.width = architecture.follow(self.input_shape, layers)
        self.output_shape = self.shapes[-1]
        self.input_size, self.output_size = prod(self.input_shape), prod(self.output_shape)
        self.cost = architecture.cost_of(self.input_shape, layers)

    def __repr__(self) -> str:
        return portrait.as_text(self.layers, self.shapes)

    def _repr_svg_(self) -> str:
        """Jupyter shows this."""
        return portrait.as_svg(self.layers, self.shapes, self.input_names)

    @classmethod
    def dense(cls, sizes: Sequence[int], activation: str = "relu", output: str = "linear") -> Self:
        """Fully connected layers, all zeros: [2, 3, 1] has two inputs, three hidden units and one output."""
        require(len(sizes) >= 2, "a network needs a number of inputs and a number of outputs")
        layers = [
            {"kind": "dense", "weight": [units, inputs], "bias": [units], "activation": activation}
            for inputs, units in pairwise(sizes)
        ]
        layers[-1]["activation"] = output
        return cls.from_architecture({"input_shape": sizes[:1], "layers": layers})

    @classmethod
    def from_architecture(cls, description: Mapping[str, Any]) -> Self:
        """The network that `architecture()` described, all zeros."""
        try:
            return cls(description["input_shape"], architecture.build(description["layers"]))
        except KeyError as error:
            raise KnobnetError(f"the network's architecture lacks {error}") from error
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise KnobnetError(f"the network's architecture is malformed: {error}") from error

    def architecture(self) -> dict[str, Any]:
        return {"input_shape": list(self.input_shape), "layers": list(map(architecture.describe, self.layers))}

    def predict(self, rows: ArrayLike) -> Array:
        """A row of outputs for each row of inputs."""
        return forward_in_chunks(self.layers, self.shaped(rows), self.width).reshape(-1, self.output_size)

    def trace(self, rows: ArrayLike) -> list[Stage]:
        """The sums and activations of each of `layers`."""
        return trace(self.layers, self.shaped(rows).astype(np.float64))

    def shaped(self, rows: ArrayLike) -> Array:
        """Rows of inputs, checked, in the shape that the first layer takes."""
        x = np.atleast_2d(numbers(rows, "inputs"))
        given = prod(x.shape[1:])
        require(given == self.input_size, f"the network takes {self.input_size} inputs in a row, but got {given}")
        return x.reshape(len(x), *self.input_shape)

    @property
    def every_layer(self) -> list[Layer]:
        """`layers`, and those that they hold."""
        return list(architecture.every_layer(self.layers))

    @property
    def is_dense(self) -> bool:
        """Whether it is only rows of neurons, so that it can be drawn and worked out by hand."""
        rows = all(len(shape) == 1 for shape in self.shapes)
        return rows and all(isinstance(self.layers[depth], Dense) for depth in self.depths)

    @property
    def units(self) -> int:
        """How many numbers the layers give for one case; at least 1."""
        results = architecture.every_result(self.input_shape, self.layers)
        return sum(prod(shape) for layer, shape in results if not isinstance(layer, Scale | Rearranging)) or 1

    def precision(self, cases: int) -> type[np.floating[Any]]:
        """What to score and train in. Big jobs use single precision, as the big frameworks do: it is twice as fast."""
        # Not `cost`: a better estimate there must not change the result of a seeded training run.
        return np.float32 if (self.size + HANDLING * (self.width - self.input_size)) * cases >= BIG_JOB else np.float64

    def tensors(self) -> Iterator[tuple[int, Kind, Array]]:
        """Layer by layer, weights and then biases: the order of `vector()`."""
        for number, layer in enumerate(self.tunable):
            yield number, "weight", layer.weight
            if layer.bias is not None:
                yield number, "bias", layer.bias

    def tensor(self, layer: int, kind: Kind) -> Array | None:
        """The live weights or biases. None for the biases of a layer that has none."""
        if not 0 <= layer < len(self.tunable):
            existing = f"the layers are 0 to {len(self.tunable) - 1}" if self.tunable else "nothing here can be tuned"
            raise KnobnetError(f"there is no layer {layer}; {existing}")
        if kind not in architecture.TENSORS:
            raise KnobnetError(f"a parameter is a weight or a bias, not {kind!r}")
        return self.tunable[layer].weight if kind == "weight" else self.tunable[layer].bias

    def param(self, name: Param | str) -> Param:
        """The parameter that a page calls `w1.2.1` or `b1.2`."""
        if not isinstance(name, str):
            return name
        param = named_param(name)
        require(self.places.has(param), f"there is no {name.strip()}")
        return param

    def get(self, param: Param | str) -> float:
        """Each knob event asks many times, so the checks are left to numpy until it complains."""
        param = self.param(param)
        try:
            tensor = getattr(self.tunable[param.layer], param.kind)
            if len(param.index) == tensor.ndim and param.kind in architecture.TENSORS:
                return float(tensor.item(*param.index))
        except (IndexError, AttributeError, TypeError, OverflowError):
            pass
        return float(self._tensor_of(param)[tuple(param.index)])

    def set(self, param: Param | str, value: float) -> None:
        param = self.param(param)
        if not abs(value) <= LARGEST_WEIGHT:
            raise KnobnetError(f"a {param.kind} must be a finite number within ±{LARGEST_WEIGHT:g}")
        self._tensor_of(param)[tuple(param.index)] = value

    def position(self, param: Param) -> int:
        """Where the parameter is in `vector()`."""
        self._tensor_of(param)
        return self.places.place(param)

    def param_at(self, position: int) -> Param:
        """The parameter at that place in `vector()`."""
        require(0 <= position < self.size, f"there is no parameter {position}; the network has {self.size}")
        return self.places.param(position)

    def vector(self) -> Array:
        """A copy of all the parameters, in one row."""
        return np.concatenate([np.empty(0), *(tensor.ravel() for _, _, tensor in self.tensors())])

    def load_vector(self, vector: ArrayLike) -> None:
        values = numbers(vector, "weights and biases", LARGEST_WEIGHT)
        require(
            values.shape == (self.size,), f"the network has {self.size} parameters, but got {shape_text(values.shape)}"
        )
        for (_, _, tensor), part in zip(self.tensors(), self._split(values), strict=True):
            tensor[...] = part

    def viewing(self, vector: Array) -> Self:
        """A twin whose parameters live in `vector`, in its precision: change one and the other changes."""
        twin = copy.copy(self)
        twin.layers = [layer.twin() for layer in self.layers]
        twin.tunable = [leaf for layer in twin.layers for leaf in layer.tunable]
        for (layer, kind, _), part in zip(self.tensors(), self._split(vector), strict=True):
            setattr(twin.tunable[layer], kind, part)
        return twin

    def copy(self) -> Self:
        return self.viewing(self.vector())

    def randomize(self, rng: np.random.Generator) -> None:
        """Give every parameter a start value."""
        for layer in self.tunable:
            layer.randomize(rng)

    def take_fitting(self, other: "Network") -> int:
        """Copy the parameters of `other` that have a place here too, and return their number.

        Hidden layers are matched from the front, and the output layer with the output layer.
        """
        own, theirs = self.tunable, other.tunable
        kept = 0
        for new, old in [*zip(own[:-1], theirs[:-1], strict=False), *zip(own[-1:], theirs[-1:], strict=False)]:
            if new.kind != old.kind:
                continue
            names, old_names = self._features_into(new), other._features_into(old)
            if names and old_names:
                for column, name in enumerate(names):
                    if name in old_names:
                        kept += copy_overlap(old.weight[:, old_names.index(name)], new.weight[:, column])
            else:
                kept += copy_overlap(old.weight, new.weight)
            if new.bias is not None and old.bias is not None:
                kept += copy_overlap(old.bias, new.bias)
        return kept

    def _features_into(self, layer: Tunable) -> Sequence[str]:
        """The names of the features of the plane that this layer takes as its inputs, if it does."""
        if layer is not self.tunable[0] or self.input_shape != (2,):
            return ()
        names = next((each.names for each in self.layers if isinstance(each, Features)), ("x", "y"))
        return names if len(names) == layer.fan_in else ()

    def _split(self, vector: Array) -> Iterator[Array]:
        for block in self.places.blocks.values():
            yield vector[block.offset : block.offset + block.size].reshape(block.shape)

    def _tensor_of(self, param: Param) -> Array:
        """The tensor that holds the parameter, if there is such a parameter."""
        tensor = self.tensor(param.layer, param.kind)
        if tensor is None:
            raise KnobnetError(f"layer {param.layer} has weights, but no bias")
        if len(param.index) != tensor.ndim or any(map(ge, param.index, tensor.shape)):
            first, last = [0] * tensor.ndim, [size - 1 for size in tensor.shape]
            raise KnobnetError(
                f"layer {param.layer} has no {param.kind} {list(param.index)}; its indexes go from {first} to {last}"
            )
        return tensor
