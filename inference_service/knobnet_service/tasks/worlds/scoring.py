"""Scoring a network in a world. A score keeps its episodes, so that pages can play them back."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.tasks.worlds.episodes import Trials, batches
from knobnet_service.tasks.worlds.world import World


class WorldScore(Score):
    """`episode` is from the first start. `worst` has achieved least, and may be the same."""

    def __init__(self, trials: Trials, row: int, weights: Array) -> None:
        super().__init__(float(trials.losses[row]), trials.solved(row))
        self.weights, self.episode = weights, trials.episode(row)
        worst = int(trials.achieved[row].argmin())
        self.worst = trials.episode(row, worst) if worst else self.episode
        self.achieved = float(trials.achieved[row].mean())
        self.lap_seconds = self.episode.lap_seconds
        amount, unit = int(self.achieved), trials.world.unit
        self.caption = [f"{amount} {unit}", str(amount)]
        if self.solved and self.lap_seconds:
            self.caption = [f"lap {self.lap_seconds:.2f} s", f"lap {self.lap_seconds:.1f}s", f"{self.lap_seconds:.1f}s"]


def drive(world: World, networks: Sequence[Network]) -> list[WorldScore]:
    """Networks of one architecture go together."""
    alike = defaultdict(list)
    scores: dict[int, WorldScore] = {}
    for number, network in enumerate(networks):
        alike[repr(network.architecture())].append(number)
    for numbers in alike.values():
        for part in batches(world, networks[numbers[0]], len(numbers)):
            vectors = [networks[number].vector() for number in numbers[part]]
            trials = Trials(world, networks[numbers[0]], np.array(vectors), recorded=world.starts.shape[1])
            scores |= {number: WorldScore(trials, row, vectors[row]) for row, number in enumerate(numbers[part])}
    return [scores[number] for number in range(len(networks))]


class WorldScoring(Scoring):
    is_slow = is_sent_away = True

    def __init__(self, world: World, network: Network) -> None:
        self._world, self._network = world, network.copy()

    def follow(self, changes: Changes) -> Network:
        if changes.weights is not None:
            self._network.load_vector(changes.weights)
        for param, value in changes.values.items():
            self._network.set(param, value)
        return self._network

    def score(self, changes: Changes) -> Score:
        network = self.follow(changes)
        return changes.known or drive(self._world, [network])[0]
