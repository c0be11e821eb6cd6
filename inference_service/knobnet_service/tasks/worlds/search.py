"""Training with no gradient: try many changed copies of the network in its world, and keep the best.

With "evolve" the copies are the children of an evolution strategy. With "swap" each has a few wires moved.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from knobnet_service.network import Array, Network, Param
from knobnet_service.network.arrays import require
from knobnet_service.tasks.worlds.episodes import Episode, Trials, batches, judge
from knobnet_service.tasks.worlds.world import World
from knobnet_service.training import WORLD_METHODS, BaseTrainer, Recipe, State
from knobnet_service.training.evolution import blend, mutate
from knobnet_service.training.swapping import rewire
from knobnet_shared import limits


@dataclass(frozen=True)
class Population:
    """One generation from the world's first start, best first."""

    generation: int
    episodes: list[Episode]
    losses: list[float]


class Search(BaseTrainer):
    """A step is a generation, and so is an epoch. The network is always the best so far, so its loss never rises."""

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
        if not self._is_as_left():
            self._remember(judge(self._world, self.network, self.network.vector()[None]).losses[0])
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
        """The network itself comes last, so that an equally good copy wins, and the search drifts across a plain."""
        weights, count = self.network.vector(), self.recipe.population - 1
        if self.recipe.method == "swap":
            copies = np.tile(weights, (count, 1))
            for copy in copies:
                rewire(copy, self.free, rng)
        else:
            parent = weights.copy()
            if self._is_as_left() and "parent" in self.state.own:  # else it goes on from what a hand has made
                parent[self.free] = self.state.own["parent"][self.free]
            copies = mutate(parent, self.free, count, self.recipe.mutation, rng)
        return np.vstack([copies.clip(-limits.VALUE, limits.VALUE), weights])

    def _keep_best(self, copies: Array) -> None:
        world, network, recipe = self._world, self.network, self.recipe
        parts = [Trials(world, network, copies[part], recorded=1) for part in batches(world, network, len(copies))]
        tried, weights = np.concatenate([trials.losses for trials in parts]), copies[:, self._is_weight]
        costs = tried + recipe.l1 * np.abs(weights).sum(axis=1) + recipe.l2 * (weights * weights).sum(axis=1) / 2
        best = costs.argmin()
        network.load_vector(copies[best])
        self._remember(tried[best])
        if recipe.method == "evolve":
            self.state.own["parent"] = blend(copies[:-1], costs[:-1])
        self._last = parts, costs

    def _is_as_left(self) -> bool:
        return self.state.own.get("weights") == self.network.vector().tobytes()

    def _remember(self, loss: float) -> None:
        self.state.own = {"weights": self.network.vector().tobytes(), "loss": float(loss)}
