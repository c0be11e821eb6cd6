"""Training with no gradient: try many changed copies of the network in its world, and keep the best.

With "evolve" this is the (1 + λ) evolution strategy: a copy is a child, whose parameters all differ a little from its
parent's. With "swap" a copy has a few wires moved.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from knobnet_service.network import Array, Network, Param
from knobnet_service.network.arrays import require
from knobnet_service.tasks.worlds.episodes import Episode, Trials, batches, judge
from knobnet_service.tasks.worlds.world import World
from knobnet_service.training import WORLD_METHODS, BaseTrainer, Recipe, State
from knobnet_service.training.swapping import rewire
from knobnet_shared import limits

TIMIDEST = 0.03  # each child's mutation is between this share of the recipe's and all of it


@dataclass(frozen=True)
class Population:
    """One generation from the world's first start, best first."""

    generation: int
    episodes: list[Episode]
    losses: list[float]


class Search(BaseTrainer):
    """A step is a generation, and so is an epoch. The parent is one of the population, so the loss never rises."""

    def __init__(
        self, world: World, network: Network, recipe: Recipe, frozen: Collection[Param], state: State | None
    ) -> None:
        super().__init__(network, recipe, frozen, state)
        require(
            recipe.method in WORLD_METHODS,
            f"a world has no gradient, so it is learnt by {' or '.join(WORLD_METHODS)}, not by {recipe.method}",
        )
        self._world = world
        self._is_weight = np.concatenate([np.full(t.size, kind == "weight") for _, kind, t in network.tensors()])
        self._last: tuple[list[Trials], Array] | None = None  # with each one's cost

    @property
    def loss(self) -> float:
        weights = self.network.vector()
        if self.state.own.get("weights") != weights.tobytes():
            self._remember(weights, judge(self._world, self.network, weights[None]).losses[0])
        return float(self.state.own["loss"])

    @property
    def step_work(self) -> int:
        """Each moment of an episode counts as a case, and each episode as a whole one."""
        return self.network.size * self.recipe.population * len(self._world.starts.T) * self._world.steps

    def take_steps(self, count: int) -> None:
        for _ in range(count):
            if self.spent:
                break
            self.state.steps += 1
            self.state.work += self.step_work
            self._keep_best(self._copies(np.random.default_rng([self.recipe.seed, self.steps])))

    def picture(self) -> Population | None:
        if self._last is None:
            return None
        parts, costs = self._last
        members = [(trials, row) for trials in parts for row in range(len(trials.losses))]
        ranked = [members[number] for number in np.argsort(costs, kind="stable")]
        episodes = [trials.episode(row) for trials, row in ranked]
        return Population(self.steps, episodes, [float(trials.losses[row]) for trials, row in ranked])

    def _copies(self, rng: np.random.Generator) -> Array:
        """The parent comes last, so that an equally good child wins, and the search drifts across a plain."""
        copies = np.tile(self.network.vector(), (self.recipe.population, 1))
        for child in copies[:-1]:
            if self.recipe.method == "swap":
                rewire(child, self.free, rng)
            else:
                child[self.free] += rng.normal(0, self.recipe.mutation * TIMIDEST ** rng.random(), len(self.free))
        return copies.clip(-limits.VALUE, limits.VALUE)

    def _keep_best(self, copies: Array) -> None:
        world, network, recipe = self._world, self.network, self.recipe
        parts = [Trials(world, network, copies[part], recorded=1) for part in batches(world, network, len(copies))]
        tried, weights = np.concatenate([trials.losses for trials in parts]), copies[:, self._is_weight]
        costs = tried + recipe.l1 * np.abs(weights).sum(axis=1) + recipe.l2 * (weights * weights).sum(axis=1) / 2
        best = costs.argmin()
        network.load_vector(copies[best])
        self._remember(copies[best], tried[best])
        self._last = parts, costs

    def _remember(self, weights: Array, loss: float) -> None:
        self.state.own.update(weights=weights.tobytes(), loss=float(loss))
