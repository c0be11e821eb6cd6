"""A network, its cases and a loss, put together: the thing that tuning tries to make small."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import losses
from knobnet_service.network.activations import Function, Linear
from knobnet_service.network.arrays import Array, require
from knobnet_service.network.dataset import Dataset
from knobnet_service.network.forward import forward_in_chunks
from knobnet_service.network.layer import Layer
from knobnet_service.network.network import Network

Cases = slice | NDArray[np.intp]
ALL = slice(None)


def last_to_compute(layers: list[Layer]) -> int:
    """The depth of the last layer that does more than hand its numbers on."""
    for depth in reversed(range(len(layers))):
        if layers[depth].activation != "linear" or not layers[depth].hands_on:
            return depth
    return 0


class Objective:
    """Judges *scores*, the result of `layers`.

    Scores are the network's outputs, except that for cross-entropy a final softmax or sigmoid is left off.
    A case gives one *answer*, a row of `width` scores; a network that answers at every position gives several.
    """

    def __init__(self, network: Network, dataset: Dataset, loss: str) -> None:
        require(loss in losses.LOSSES, f"there is no loss {loss!r}; there are: {', '.join(losses.LOSSES)}")
        inputs, targets = dataset.inputs.shape[1], dataset.targets.shape[1]
        require(
            (inputs, targets) == (network.input_size, network.output_size),
            f"the network has {network.input_size} inputs and {network.output_size} outputs, "
            f"but the data has {inputs} and {targets}",
        )
        self.network, self.layers = network, list(network.layers)
        self.inputs = dataset.inputs.reshape(-1, *network.input_shape)
        self.targets = dataset.targets
        last = last_to_compute(self.layers)
        function = self.layers[last].function
        self.width = network.shapes[last + 1 if function.across_units else -1][-1]
        if self.width == 1 and not function.across_units:  # such as classes × 1 × 1, after pooling
            self.width = network.output_size
        self.loss = losses.NAMED_LOSSES[loss]
        self.left_off: Function = Linear()
        self.threshold = 0.5  # a score above it means yes
        if loss == "cross-entropy":
            require(self.targets.min() >= 0 and self.targets.max() <= 1, "cross-entropy needs targets from 0 to 1")
            if function.across_units or (not function.gives_chances and self._targets_share_one):
                self.loss = losses.ONE_OF_MANY
            self.threshold = 0.0
            if function.across_units or function.gives_chances:
                self.left_off = function
                self.layers[last] = self.layers[last].twin()
                self.layers[last].activation = "linear"

    def scores(self) -> Array:
        """The plain pass over all the cases."""
        return forward_in_chunks(self.layers, self.inputs, self.network.width)

    def answers(self, values: Array) -> Array:
        return values.reshape(-1, self.width)

    def outputs(self, scores: Array) -> Array:
        return self.left_off.forward(self.answers(scores)).reshape(len(scores), -1)

    def errors(self, scores: Array) -> Array:
        """The loss of each case."""
        terms = self.loss.terms(self.answers(scores), self.answers(self.targets))
        errors: Array = terms.reshape(len(scores), -1).sum(axis=1) / self._terms_averaged
        return errors

    def mean_loss(self, scores: Array) -> float:
        terms = self.loss.terms(self.answers(scores), self.answers(self.targets))
        return float(terms.sum(dtype=np.float64)) / (len(scores) * self._terms_averaged)

    def slopes(self, scores: Array, cases: Cases = ALL) -> Array:
        """The slope of each case's loss in each of its scores."""
        targets = self.answers(self.targets[cases]).astype(scores.dtype, copy=False)
        return self.loss.slopes(self.answers(scores), targets).reshape(scores.shape) / self._terms_averaged

    @cached_property
    def labels(self) -> NDArray[np.intp] | None:
        """The right class for each answer, if the targets name one."""
        if not self._targets_are_bits or not (self.width == 1 or self._targets_share_one):
            return None
        targets = self.answers(self.targets)
        return targets[:, 0].astype(np.intp) if self.width == 1 else targets.argmax(axis=1)

    def choices(self, scores: Array) -> NDArray[np.intp]:
        """The class that each answer chooses; in a tie, the first."""
        answers = self.answers(scores)
        return (answers[:, 0] > self.threshold).astype(np.intp) if self.width == 1 else answers.argmax(axis=1)

    def accuracy(self, scores: Array) -> float | None:
        """The share of right answers. With several yes-or-no outputs, all must be right. None for regression."""
        if self.labels is not None:
            right = self.choices(scores) == self.labels
        elif self._targets_are_bits:
            right = ((self.answers(scores) > self.threshold) == self.answers(self.targets)).all(axis=1)
        else:
            return None
        return int(np.count_nonzero(right)) / len(right)

    @cached_property
    def _terms_averaged(self) -> int:
        return self.network.output_size // (1 if self.loss.averaged else self.width)

    @cached_property
    def _targets_are_bits(self) -> bool:
        return bool(((self.targets == 0) | (self.targets == 1)).all())

    @cached_property
    def _targets_share_one(self) -> bool:
        return self.width > 1 and np.allclose(self.answers(self.targets).sum(axis=1), 1, atol=1e-3)
