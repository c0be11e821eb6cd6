"""Scoring a network on a set of cases."""

from functools import cached_property

from knobnet_service.network import Array, Dataset, Network, Scorer
from knobnet_service.tasks.challenges import rule
from knobnet_service.tasks.challenges.spec import Solved
from knobnet_service.tasks.scoring import Changes, Score, Scoring

SHOWN_CASES = 32
_HEAVY = 3_000_000  # multiplications; about a millisecond for a full pass


def is_heavy(network: Network, cases: int) -> bool:
    """Whether a pass is too slow for the loop."""
    return network.cost * cases > _HEAVY


class CaseScore(Score):
    """Most scores only reach an LCD, so the details are worked out when they are asked for."""

    def __init__(self, scorer: Scorer, solved: bool) -> None:
        super().__init__(scorer.loss, solved)
        self._scorer = scorer

    @cached_property
    def _details(self) -> tuple[float | None, Array]:
        return self._scorer.accuracy, self._scorer.outputs[:SHOWN_CASES].copy()

    @property
    def accuracy(self) -> float | None:
        return self._details[0]

    @property
    def outputs(self) -> Array:
        return self._details[1]

    def complete(self) -> None:
        """Work the details out now, and let go of the scorer."""
        _ = self._details
        del self._scorer

    def __getstate__(self) -> dict[str, object]:
        """It goes to another process with its details, and without the scorer."""
        return {"loss": self.loss, "solved": self.solved, "_details": self._details}


class CaseScoring(Scoring):
    def __init__(self, network: Network, cases: Dataset, loss: str, pass_rule: Solved) -> None:
        self.is_slow = is_heavy(network, len(cases))
        self._network, self._cases, self._loss, self._rule = network.copy(), cases, loss, pass_rule

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self._network, self._cases, self._loss)

    def score(self, changes: Changes) -> Score:
        scorer = self._scorer
        if changes.weights is not None:
            self._network.load_vector(changes.weights)
            scorer.refresh()
        for param, value in changes.values.items():
            scorer.set(param, value)
        if changes.known:
            return changes.known
        score = CaseScore(scorer, rule.passes(self._rule, scorer, self._cases.targets))
        if self.is_slow:
            score.complete()
        return score
