"""Says how good a run's network is."""

from functools import cached_property

from knobnet_service.network import Array, Network, Scorer
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared.messages import Param

SHOWN_CASES = 32
_HEAVY = 3_000_000  # parameters × cases; about a millisecond for a full pass


class Verdict:
    """Most verdicts only reach an LCD, so the rest is worked out when asked for, which must be before the next one."""

    def __init__(self, scorer: Scorer, solved: bool) -> None:
        self.loss, self.solved = scorer.loss, solved
        self._scorer = scorer

    @cached_property
    def details(self) -> tuple[float | None, Array]:
        return self._scorer.accuracy, self._scorer.outputs[:SHOWN_CASES].copy()

    @property
    def accuracy(self) -> float | None:
        return self.details[0]

    @property
    def outputs(self) -> Array:
        """Of the first cases."""
        return self.details[1]

    def complete(self) -> None:
        """Work out the rest now, so that the verdict can go to another thread or process."""
        _ = self.details
        del self._scorer


class Judge:
    """Has its own copy of the network, so that a heavy one can be scored on a thread while knobs go on turning."""

    def __init__(self, challenge: Challenge, network: Network) -> None:
        self._challenge = challenge
        self._network = network.copy()
        self._scorer = Scorer(self._network, challenge.train, challenge.loss)
        self.is_heavy = is_heavy(network, len(challenge.train.inputs))
        self.first = self.score(None, {})

    def score(self, weights: Array | None, changes: dict[Param, float], known: Verdict | None = None) -> Verdict:
        """Take new weights, if any, and then the single changes. A `known` verdict on the outcome spares the pass."""
        scorer = self._scorer
        if weights is not None:
            self._network.load_vector(weights)
            scorer.refresh()
        for param, value in changes.items():
            scorer.set(param, value)
        if known:
            return known
        verdict = Verdict(scorer, self._challenge.solved(scorer))
        if self.is_heavy:
            verdict.complete()
        return verdict


def is_heavy(network: Network, cases: int) -> bool:
    """Whether a pass is too slow for the loop. A layer that is not dense uses each weight many times."""
    reuse = 1 if all(layer.weight.ndim == 2 for layer in network.tunable) else 20
    return network.size * cases * reuse > _HEAVY
