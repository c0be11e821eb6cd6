"""The fast path: after a few parameters change, redo only the work that depends on them.

Nothing here is needed to understand a network. It gives the same scores as forward.py, sooner:

1. The layers before the changed one keep their results.
2. A dense weight feeds one unit, whose sums move by (the change) × (that weight's input).
3. The next dense layer then sees one input move, so its sums move by (that movement) × (one column of weights).
4. A convolution's weight feeds one filter, so only that filter's map is made and pooled again.

Steps 2 and 3 are *patches*. They gather rounding errors, so only big jobs use them.
"""

from collections.abc import Callable, Sequence
from math import prod
from weakref import WeakValueDictionary

import numpy as np

from knobnet_service.network.architecture import describe
from knobnet_service.network.arrays import CEILING, Array, chunks
from knobnet_service.network.dataset import Dataset
from knobnet_service.network.dense import Dense
from knobnet_service.network.filters import filter_sums, keeps_filters_apart, pools_after
from knobnet_service.network.forward import forward
from knobnet_service.network.images import Conv2D, Pool2D
from knobnet_service.network.layer import Layer
from knobnet_service.network.objective import Objective
from knobnet_shared.messages import Param

KEPT_VALUES = 32_000_000  # past this many, the first layers' results are not kept
KEPT_WINDOWS = 8_000_000  # past this many numbers, what the first convolution's window sees is not kept
MOST_PATCHES = 16  # for more changes than this, a whole layer is quicker
WEAR_LIMIT = 256  # a unit's sums are worked out afresh once they may be off by this many roundings

_prepared: WeakValueDictionary[tuple[Dataset, str], Array] = WeakValueDictionary()


def shared(dataset: Dataset, what: object, make: Callable[[], Array]) -> Array:
    """For what does not depend on the weights, so that a whole class of players needs one copy."""
    key = dataset, repr(what)
    prepared = _prepared.get(key)
    if prepared is None:
        prepared = _prepared[key] = make()
    return prepared


def by_unit(layers: Sequence[Layer], x: Array, width: int, dtype: type) -> Array:
    """The plain pass, stored so that one unit's values for all the cases lie side by side in memory."""
    shape = forward(layers, x[:1]).shape[1:]
    result: Array = np.moveaxis(np.empty((*shape, len(x)), dtype), -1, 0)
    for cases in chunks(len(x), width):
        result[cases] = forward(layers, x[cases].astype(dtype, copy=False))
    return result


class DenseSums:
    """A dense layer's sums, [unit, case], and how worn each unit's are by patching."""

    def __init__(self, layer: Dense, x: Array) -> None:
        self.layer, self.x = layer, x.T
        self.wear = np.zeros(len(layer.weight))
        self._peak: float | None = None  # the largest sum, as last measured
        self.sums = self._afresh(slice(None))

    def add(self, units: slice, factors: Array, inputs: Sequence[Array]) -> None:
        """Move the sums of `units` by factors[unit, i] × inputs[i]. The layer and `x` must have changed already."""
        for column, values in zip(factors.T, inputs, strict=True):
            self.sums[units] += column[:, None] * values
            self.wear[units] += np.abs(column) * np.abs(values).max()
        # Each patch costs a rounding of the sums, and one of the change, which may be far larger than what is left.
        size = np.minimum(np.abs(self.sums[units, :64]).max(axis=1), 10)
        self.wear[units] += size * len(inputs)
        if (self.wear[units] > WEAR_LIMIT * size).any():
            self.sums[units] = self._afresh(units)

    def as_scores(self) -> Array:
        """The last layer's activations, [case, unit]. Linear ones that are far from saturating need no copy."""
        if self.layer.activation == "linear":
            if self._peak is None:
                self._peak = float(np.abs(self.sums).max())
            if self._peak < CEILING / 2:  # wear keeps patches far smaller than the other half
                return self.sums.T
        return self.layer.activate(self.sums.T)

    def _afresh(self, units: slice) -> Array:
        self._peak = None
        self.wear[units] = 0
        sums = self.layer.weight[units] @ self.x
        if self.layer.bias is not None:
            sums += self.layer.bias[units, None]
        return sums


def mostly_zero(weights: Array) -> bool:
    """Networks built by hand are. Their scores often tie exactly, and a patch's rounding would break the tie."""
    return 2 * int(np.count_nonzero(weights)) < weights.size


class IncrementalPass:
    """Keeps the scores of `objective`, and what led to them. Change its network through `set` only."""

    def __init__(self, objective: Objective, dataset: Dataset, dtype: type) -> None:
        self._network, self._layers, self._dtype = objective.network, objective.layers, dtype
        self._depths = self._network.depths
        self._first = min(self._depths, default=len(self._layers))
        self._first_kept = self._first
        while self._values_from(self._first_kept) * len(dataset) > KEPT_VALUES:
            self._first_kept += 1
        self._inputs, self._windows = self._prepare(objective.inputs, dataset)
        self.kept_bytes = self._kept_values() * len(dataset) * np.dtype(dtype).itemsize  # without what is shared
        self._flow: dict[int, Array] = {}  # what goes into each layer but a pool, and last of all the scores
        self._dense: dict[int, DenseSums] = {}
        self._before: dict[Param, float] = {}  # what has changed since the last update, and its value back then
        self._stale: int | None = 0  # the first layer that no patch will bring up to date

    def set(self, param: Param, value: float) -> None:
        depth = self._depths[param.layer]
        if self._patchable(depth) and len(self._before) < MOST_PATCHES:
            self._before.setdefault(param, self._network.get(param))
        else:
            self._spoil(depth)
        self._network.set(param, value)

    def forget(self) -> None:
        self._spoil(0)

    def scores(self) -> Array:
        """The next update may overwrite them."""
        if self._before:
            self._patch()
        if self._stale is not None:
            self._recompute(self._stale)
            self._stale = None
        return self._flow[len(self._layers)]

    def _spoil(self, depth: int) -> None:
        self._stale = depth if self._stale is None else min(depth, self._stale)

    def _patchable(self, depth: int) -> bool:
        up_to_date = self._stale is None or depth < self._stale
        return up_to_date and (
            depth in self._dense or (depth in self._flow and keeps_filters_apart(self._layers, depth))
        )

    def _patch(self) -> None:
        """Patch the earliest layer that changed, and leave the later ones to `_recompute`."""
        before, self._before = self._before, {}
        depth, *later = sorted({self._depths[param.layer] for param in before})
        for other in later:
            self._spoil(other)
        if not self._patchable(depth):
            return
        changed = [param for param in before if self._depths[param.layer] == depth]
        units = sorted({param.index[0] for param in changed})
        layer = self._layers[depth]
        assert isinstance(layer, Dense | Conv2D)
        if mostly_zero(layer.weight[units]):
            self._spoil(depth)
            return
        if isinstance(layer, Conv2D):
            self._redo_filters(layer, depth, units)
            return
        dense = self._dense[depth]
        one: Array = np.ones(1, self._dtype)  # a bias's input
        for unit in units:
            own = [param for param in changed if param.index[0] == unit]
            changes: Array = np.array([[self._network.get(param) - before[param] for param in own]], self._dtype)
            inputs = [dense.x[param.index[1]] if param.kind == "weight" else one for param in own]
            dense.add(slice(unit, unit + 1), changes, inputs)
            self._pass_on(depth, unit)

    def _redo_filters(self, layer: Conv2D, depth: int, filters: list[int]) -> None:
        pools = pools_after(self._layers, depth)
        after = depth + 1 + len(pools)
        self._flow[after][:, filters] = forward(pools, layer.activate(self._filter_sums(layer, depth, filters)))
        self._spoil(after)

    def _filter_sums(self, layer: Conv2D, depth: int, filters: slice | list[int]) -> Array:
        windows = self._windows if depth == self._first else None
        return filter_sums(layer, layer.window.patches(self._flow[depth]) if windows is None else windows, filters)

    def _pass_on(self, depth: int, unit: int) -> None:
        """Bring one unit's activations up to date, and patch the next layer with them if it is dense too."""
        layer, sums = self._layers[depth], self._dense[depth].sums
        if layer.function.across_units or layer is self._layers[-1]:
            self._activate(depth)
            return
        kept, activations = self._flow[depth + 1][:, unit], layer.activate(sums[unit])
        movement = activations - kept
        kept[:] = activations
        following = self._dense.get(depth + 1)
        if following and self._patchable(depth + 1) and not mostly_zero(following.layer.weight):
            following.add(slice(None), following.layer.weight[:, [unit]], [movement])
            self._activate(depth + 1)
        else:
            self._spoil(depth + 1)

    def _activate(self, depth: int) -> None:
        """Bring all of a patched layer's activations up to date."""
        dense = self._dense[depth]
        last = dense.layer is self._layers[-1]
        self._flow[depth + 1] = dense.as_scores() if last else dense.layer.activate(dense.sums.T)
        self._spoil(depth + 1)

    def _recompute(self, start: int) -> None:
        if start < self._first_kept or not self._flow:
            start, x = self._first_kept, self._inputs
            unkept = self._layers[self._first : start]
            self._flow[start] = by_unit(unkept, x, self._network.width, self._dtype) if unkept else x
        for depth in range(start, len(self._layers)):
            layer, x = self._layers[depth], self._flow[depth]
            if self._dtype is np.float32 and isinstance(layer, Dense) and x.ndim == 2:
                self._dense[depth] = DenseSums(layer, x)
                sums = self._dense[depth].sums.T
            elif isinstance(layer, Conv2D):
                sums = self._filter_sums(layer, depth, slice(None))
            else:
                sums = layer.sums(x)
            self._flow[depth + 1] = layer.activate(sums)
            if not self._keeps_input(depth):
                del self._flow[depth]

    def _keeps_input(self, depth: int) -> bool:
        """A pool has no parameters, so no pass begins there, and the maps that go into it are large."""
        pooled = depth < len(self._layers) and isinstance(self._layers[depth], Pool2D)
        return depth == self._first_kept or not pooled

    def _prepare(self, inputs: Array, dataset: Dataset) -> tuple[Array, Array | None]:
        """What reaches the first tunable layer and, if that is a convolution, what its window sees."""
        fixed, first = self._layers[: self._first], next(iter(self._layers[self._first :]), None)
        source = self._dtype, inputs.shape, list(map(describe, fixed))
        x = shared(dataset, source, lambda: by_unit(fixed, inputs, self._network.width, self._dtype))
        if not isinstance(first, Conv2D) or first.window.workspace(x.shape[1:]) * len(x) > KEPT_WINDOWS:
            return x, None
        return x, shared(dataset, (source, first.window), lambda: first.window.patches(x))

    def _kept_values(self) -> int:
        """How many numbers `_flow` and `_dense` hold for one case."""
        sizes = [prod(shape) for shape in self._network.shapes]
        first_own = max(self._first_kept, self._first + 1)
        flowing = sum(sizes[depth] for depth in range(first_own, len(sizes)) if self._keeps_input(depth))
        dense = (
            depth for depth in range(self._first_kept, len(self._layers)) if isinstance(self._layers[depth], Dense)
        )
        return flowing + (sum(sizes[depth + 1] for depth in dense) if self._dtype is np.float32 else 0)

    def _values_from(self, start: int) -> int:
        """How many numbers one case needs, to keep the sums and activations from that layer on."""
        shapes = self._network.shapes
        return sum(
            self._layers[depth].workspace(shapes[depth]) + prod(shapes[depth + 1])
            for depth in range(start, len(self._layers))
        )
