"""Scoring a network on a set of cases."""

from collections.abc import Callable
from functools import cached_property

from knobnet_service.network import Array, Dataset, Network, Param, Scorer
from knobnet_service.network.scorer_cache import ScorerCache
from knobnet_service.tasks.challenges import rule
from knobnet_service.tasks.challenges.spec import Solved
from knobnet_service.tasks.scoring import Changes, Score, Scoring

SHOWN_CASES = 32
_HEAVY = 3_000_000  # multiplications; about a millisecond for a full pass

SCORERS = ScorerCache()  # of all the runs in this process


def is_heavy(network: Network, cases: int) -> bool:
    """Whether a pass is too slow for the loop."""
    return network.cost * cases > _HEAVY


class CaseScore(Score):
    """Most scores only reach an LCD, so the details are worked out when they are asked for."""

    def __init__(self, loss: float, solved: bool | None, scorer: Callable[[], Scorer]) -> None:
        super().__init__(loss, solved)
        self._scorer = scorer

    @cached_property
    def _details(self) -> tuple[float | None, Array]:
        scorer = self._scorer()
        return scorer.accuracy, scorer.first_outputs(SHOWN_CASES)

    @property
    def accuracy(self) -> float | None:
        return self._details[0]

    @property
    def outputs(self) -> Array:
        return self._details[1]

    def __getstate__(self) -> dict[str, object]:
        """It goes to another process with its details, and without the scorer."""
        return {"loss": self.loss, "solved": self.solved, "_details": self._details}

    def completed(self) -> "CaseScore":
        """Work the details out now, and let go of the scorer."""
        _ = self._details
        del self._scorer
        return self


class CaseScoring(Scoring):
    """Holds only what has changed. Its scorer is in the cache, and is made again if that has dropped it.

    With `test`, the rule must hold on those cases too. They are scored only while it holds on `cases`.
    Without a rule there is no verdict.
    """

    def __init__(
        self, network: Network, cases: Dataset, loss: str, pass_rule: Solved | None, test: Dataset | None = None
    ) -> None:
        self.is_slow = is_heavy(network, len(cases) + len(test or ()))
        self._test, self._untested = CaseScoring(network, test, loss, pass_rule) if test else None, Changes()
        self._base, self._cases, self._loss, self._rule = network, cases, loss, pass_rule
        self._values: dict[Param, float] = {}  # that differ from the base

    def first_score(self) -> Score:
        scorer = Scorer(self._base, self._cases, self._loss, once=self.is_slow)
        solved = None if self._rule is None else rule.passes(self._rule, scorer, self._cases.targets)
        solved = solved and (self._test is None or bool(self._test.first_score().solved))
        return CaseScore(scorer.loss, solved, lambda: scorer).completed()

    def score(self, changes: Changes) -> Score:
        if changes.weights is not None:
            self._base, self._values = self._base.viewing(changes.weights), {}
            self._untested = Changes(weights=changes.weights)
        self._values.update(changes.values)
        if self._test:
            self._untested.values.update(changes.values)
        if changes.known:
            self.release()
            return changes.known
        scorer = self._scorer()
        if changes.weights is not None:
            scorer.network.load_vector(changes.weights)
            scorer.refresh()
        for param, value in changes.values.items():
            scorer.set(param, value)
        if self.is_slow:
            return CaseScore(scorer.loss, self._passes(scorer), lambda: scorer).completed()
        return CaseScore(scorer.loss, self._passes(scorer), self._scorer)

    def release(self) -> None:
        SCORERS.drop(self)
        if self._test:
            self._test.release()

    def _scorer(self) -> Scorer:
        return SCORERS.get(self, self._new_scorer)

    def _new_scorer(self) -> Scorer:
        network = self._base.copy()
        for param, value in self._values.items():
            network.set(param, value)
        return Scorer(network, self._cases, self._loss)

    def _passes(self, scorer: Scorer) -> bool | None:
        if self._rule is None:
            return None
        passes = rule.passes(self._rule, scorer, self._cases.targets)
        if not passes or self._test is None:
            return passes
        untested, self._untested = self._untested, Changes()
        return bool(self._test.score(untested).solved)
