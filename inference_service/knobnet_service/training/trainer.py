"""Training on cases."""

from collections.abc import Collection
from math import ceil

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import CEILING, Array, Dataset, Network, Param
from knobnet_service.network.arrays import chunks, require
from knobnet_service.network.backprop import add_gradients
from knobnet_service.network.forward import forward_in_chunks
from knobnet_service.network.objective import Objective
from knobnet_service.training.base import BaseTrainer
from knobnet_service.training.descent import adam, sgd
from knobnet_service.training.recipe import CASE_METHODS, Recipe
from knobnet_service.training.state import State
from knobnet_service.training.swapping import rewire
from knobnet_shared import limits

SWAPS_PER_EPOCH = 50


class Trainer(BaseTrainer):
    """Learns from `dataset`. With `held_out` cases, which it never learns from, it keeps a `history` of both losses."""

    def __init__(
        self,
        network: Network,
        dataset: Dataset,
        loss: str,
        recipe: Recipe,
        frozen: Collection[Param] = (),
        state: State | None = None,
        held_out: Dataset | None = None,
    ) -> None:
        super().__init__(network, recipe, frozen, state)
        require(recipe.method in CASE_METHODS, f"cases are learnt by {', '.join(CASE_METHODS)}, not by {recipe.method}")
        remembered = self.state.velocity
        require(remembered is None or len(remembered) == network.size, "this training began on another network")
        self._cases = len(dataset)
        self.steps_per_epoch = SWAPS_PER_EPOCH if recipe.method == "swap" else ceil(self._cases / recipe.batch)
        self._keep_epochs()
        # The work is done on one flat vector, so that a step is the same line of algebra for any network.
        self._dtype = network.precision(self._cases)
        self._values: Array = network.vector().astype(self._dtype)
        self._gradient = np.zeros_like(self._values)
        self._slopes = network.viewing(self._gradient)
        self._objective = Objective(network.viewing(self._values), dataset, loss)
        self._held_out = Objective(self._objective.network, held_out, loss) if held_out else None
        self.keeps_history |= held_out is not None
        self._is_weight = np.concatenate([np.full(t.size, kind == "weight") for _, kind, t in network.tensors()])
        self._shuffled: tuple[int, NDArray[np.intp]] | None = None

    @property
    def loss(self) -> float:
        self._values[:] = self.network.vector()
        return self._loss(self._objective)

    @property
    def test_loss(self) -> float | None:
        self._values[:] = self.network.vector()
        return self._loss(self._held_out) if self._held_out else None

    @property
    def step_work(self) -> int:
        """A rewiring is judged by all the cases. The last batch is cut down to the work that is left."""
        return self.network.size * (self._cases if self.recipe.method == "swap" else 1)

    @property
    def epoch_work(self) -> int:
        return super().epoch_work if self.recipe.method == "swap" else self.network.size * self._cases

    def take_steps(self, count: int) -> None:
        """Learn from the next batch, or try one rewiring, `count` times."""
        before = self.network.vector()
        self._values[:] = before
        cost = self._cost() if self.recipe.method == "swap" else 0
        for _ in range(count):
            if self.spent:
                break
            if self.recipe.method == "swap":
                cost = self._swap(cost)
            else:
                self._descend()
        after = self._values.astype(np.float64)
        after[self.frozen] = before[self.frozen]
        self.network.load_vector(after)

    def _keep_epochs(self) -> None:
        """With another size of batch, the complete epochs still count, and the present one begins again."""
        state = self.state
        if state.epoch_length not in (0, self.steps_per_epoch):
            state.shift = self.position // state.epoch_length * self.steps_per_epoch - state.steps
        state.epoch_length = self.steps_per_epoch

    def _descend(self) -> None:
        batch, recipe, gradient = self._next_batch(), self.recipe, self._gradient
        if self.work_limit is not None:
            batch = batch[: (self.work_limit - self.state.work) // self.network.size]
        self.state.steps += 1
        self.state.work += self.network.size * len(batch)
        gradient.fill(0)
        for part in chunks(len(batch), self.network.width):
            add_gradients(self._objective, batch[part], 1 / len(batch), self._slopes)
        if recipe.l1 or recipe.l2:
            gradient += self._is_weight * (recipe.l1 * np.sign(self._values) + recipe.l2 * self._values)
        gradient.clip(-CEILING, CEILING, out=gradient)
        step = (adam if recipe.method == "adam" else sgd)(gradient, recipe, self.state)
        step[self.frozen] = 0
        self._values -= step
        self._values.clip(-limits.VALUE, limits.VALUE, out=self._values)

    def _next_batch(self) -> NDArray[np.intp]:
        """Each epoch goes through all the cases, in an order of its own."""
        epoch, number = divmod(self.position, self.steps_per_epoch)
        if self._shuffled is None or self._shuffled[0] != epoch:
            self._shuffled = epoch, np.random.default_rng([self.recipe.seed, epoch]).permutation(self._cases)
        return self._shuffled[1][number * self.recipe.batch : (number + 1) * self.recipe.batch]

    def _swap(self, cost: float) -> float:
        """Try one rewiring of a network that has this cost, and return the cost of the one that is kept."""
        self.state.steps += 1
        self.state.work += self.step_work
        kept = self._values.copy()
        rewire(self._values, self.free, np.random.default_rng([self.recipe.seed, self.steps]))
        self._values.clip(-limits.VALUE, limits.VALUE, out=self._values)
        tried = self._cost()
        if tried > cost:
            self._values[:] = kept
        return min(tried, cost)

    def _loss(self, objective: Objective) -> float:
        return objective.mean_loss(
            forward_in_chunks(objective.layers, objective.inputs, self.network.width, self._dtype)
        )

    def _cost(self) -> float:
        weights = self._values[self._is_weight].astype(np.float64)
        penalty = self.recipe.l1 * np.abs(weights).sum() + self.recipe.l2 * (weights @ weights) / 2
        return self._loss(self._objective) + float(penalty)
