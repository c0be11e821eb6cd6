"""Layers for sequences, which are positions × width: the parts of a transformer."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network.activations import Softmax
from knobnet_service.network.arrays import Array, Shape, bounded, require, shape_text
from knobnet_service.network.dense import affine, affine_gradients
from knobnet_service.network.layer import HANDLING, Fixed, Sizes, Slopes, Tunable

QUERY, KEY, VALUE, OUT = range(4)


@dataclass(eq=False)
class Embedding(Tunable):
    """Looks up a row of `weight` for each token's number, and adds the row of `bias` for its position."""

    kind = "embedding"
    axes = ("token", "dimension")
    meaning = "Each token is looked up as a row of numbers, and the row for its position is added."
    in_front, numpy = True, "{weight}[a.astype(int)]{plus_bias}"

    activation: str = "linear"

    @classmethod
    def sized(cls, shape: Shape, sizes: Sizes) -> dict[str, Any]:
        require(sizes.tokens, 'an embedding needs tokens; list them under [data], as in tokens = ["a", "b"]')
        return {"weight": [sizes.tokens, sizes.units], "bias": [shape[0], sizes.units]}

    @property
    def fan_in(self) -> int:
        return 1

    def output_shape(self, shape: Shape) -> Shape:
        require(len(shape) == 1, f"it takes a row of tokens, but gets {shape_text(shape)}")
        self.require_bias((*shape, self.weight.shape[1]))
        return (*shape, self.weight.shape[1])

    def sums(self, x: Array) -> Array:
        rows = self.weight[self._tokens(x)]
        return rows if self.bias is None else rows + self.bias

    def backward(self, x: Array, delta: Array) -> Array:
        """A token's number is a name, not a quantity, so it has no slope."""
        return np.zeros_like(x)

    def gradients(self, x: Array, delta: Array) -> Slopes:
        weight = np.zeros_like(self.weight)
        np.add.at(weight, self._tokens(x), delta)
        return weight, delta.sum(axis=0)

    def _tokens(self, x: Array) -> NDArray[np.intp]:
        last = len(self.weight) - 1
        tokens = x.clip(0, last).astype(np.intp)
        require((tokens == x).all(), f"tokens must be whole numbers from 0 to {last}")
        return tokens


@dataclass(eq=False)
class Attention(Tunable):
    """One head of causal self-attention, with a residual path: x + out(softmax(q·kᵀ / √width) · v).

    `weight` stacks four dense layers: query, key, value and out.
    """

    kind = "attention"
    axes = ("part", "unit", "input")
    meaning = "Each position mixes in the earlier ones, as far as its query matches their keys."
    in_front, numpy = True, "attend(a, {weight}, {bias})"
    linear_in_parameters = False

    activation: str = "linear"

    @classmethod
    def sized(cls, shape: Shape, sizes: Sizes) -> dict[str, Any]:
        return {"weight": [4, shape[-1], shape[-1]], "bias": [4, shape[-1]]}

    def output_shape(self, shape: Shape) -> Shape:
        require(len(shape) == 2, f"it takes positions × width, but gets {shape_text(shape)}")
        needed = (4, shape[1], shape[1])
        require(
            self.weight.shape == needed,
            f"it needs {shape_text(needed)} weights, but has {shape_text(self.weight.shape)}",
        )
        self.require_bias(needed[:2])
        return shape

    def workspace(self, shape: Shape) -> int:
        return shape[0] * max(shape)

    def cost(self, shape: Shape) -> int:
        return 4 * (super().cost(shape) + HANDLING * self.workspace(shape))

    def attention(self, x: Array) -> Array:
        """[case, position, position looked at]: each row sums to 1, and is 0 for the future."""
        return Softmax().forward(self._scores(x))

    def sums(self, x: Array) -> Array:
        return x + self._project(OUT, self.attention(x) @ self._project(VALUE, x))

    def backward(self, x: Array, delta: Array) -> Array:
        """The residual path hands `delta` straight back; the query, key and value each add their share."""
        _, deltas = self._deltas(x, delta)
        return sum((deltas[part] @ self.weight[part] for part in (QUERY, KEY, VALUE)), start=delta)

    def gradients(self, x: Array, delta: Array) -> Slopes:
        mixed, deltas = self._deltas(x, delta)
        weights, biases = zip(*map(affine_gradients, (x, x, x, mixed), deltas), strict=True)
        return np.stack(weights), np.stack(biases)

    def _project(self, part: int, x: Array) -> Array:
        return bounded(affine(x, self.weight[part], None if self.bias is None else self.bias[part]))

    def _scores(self, x: Array) -> Array:
        """How well each query matches each key, up to its own position."""
        scores = self._project(QUERY, x) @ self._project(KEY, x).mT / sqrt(self.fan_in)
        return np.where(np.tri(x.shape[1], dtype=bool), scores, -np.inf)

    def _deltas(self, x: Array, delta: Array) -> tuple[Array, list[Array]]:
        """The mixed values that went into `out`, and the loss's slope in the result of each of the four parts."""
        query, key, value = (self._project(part, x) for part in (QUERY, KEY, VALUE))
        scores = self._scores(x)
        attention = Softmax().forward(scores)
        d_mixed = bounded(delta @ self.weight[OUT])
        d_scores = bounded(Softmax().backward(scores, attention, d_mixed @ value.mT)) / sqrt(self.fan_in)
        d_query, d_key, d_value = d_scores @ key, d_scores.mT @ query, attention.mT @ d_mixed
        return attention @ value, [bounded(d_query), bounded(d_key), bounded(d_value), delta]


@dataclass(eq=False)
class LastToken(Fixed):
    """Keeps the last position, the only one that has seen the whole sequence."""

    kind = "last-token"
    meaning = "Only the last position is kept: it has seen the whole sequence."
    in_front = hands_on = True
    numpy = "a[:, -1]"

    def output_shape(self, shape: Shape) -> Shape:
        require(len(shape) == 2, f"it takes positions × width, but gets {shape_text(shape)}")
        return shape[1:]

    def sums(self, x: Array) -> Array:
        return x[:, -1]

    def backward(self, x: Array, delta: Array) -> Array:
        error = np.zeros_like(x)
        error[:, -1] = delta
        return error
