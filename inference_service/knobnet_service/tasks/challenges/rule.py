"""When a challenge counts as solved."""

import numpy as np

from knobnet_service.network import Array, Scorer
from knobnet_service.tasks.challenges.spec import Solved
from knobnet_shared.formatting import LARGE_LOSS, format_exact, format_loss

SLACK = 1e-9  # 0.85 is within 0.15 of 1, whatever binary fractions say
TRUTH_TABLE = 64  # cases


def usual_rule(targets: Array, loss: str) -> Solved:
    """For a file that gives none."""
    if are_bits(targets):
        return Solved(within=0.15) if len(targets) <= TRUTH_TABLE and loss != "cross-entropy" else Solved(accuracy=0.95)
    if loss == "cross-entropy":
        return Solved(within=0.15)
    variance = targets.var(axis=0, dtype=np.float64)  # the squared error of always answering the average
    allowed = float((np.sqrt(variance / 20) if loss == "mae" else variance / 20).mean())
    return Solved(loss=float(f"{allowed:.2g}")) if allowed else Solved(within=0.15)


def are_bits(targets: Array) -> bool:
    return bool(((targets == 0) | (targets == 1)).all())


def passes(rule: Solved, scorer: Scorer, targets: Array) -> bool:
    if rule.loss is not None and scorer.loss > rule.loss * (1 + SLACK):
        return False
    if rule.accuracy is not None and (scorer.accuracy or 0) < rule.accuracy - SLACK:
        return False
    if rule.within is not None and scorer.loss_name == "mse" and scorer.loss**0.5 > 1.01 * rule.within + SLACK:
        return False  # some output must be further off than that, and most turns of a knob end here
    return rule.within is None or bool(np.abs(scorer.outputs - targets).max() <= rule.within + SLACK)


def in_words(rule: Solved, tested: bool) -> str:
    parts = []
    if rule.within is not None:
        parts.append(f"every output is within {format_exact(rule.within)} of its target")
    if rule.accuracy is not None:
        parts.append(
            "every answer is right"
            if rule.accuracy == 1
            else f"{format_exact(rule.accuracy * 100)}% of answers are right"
        )
    if rule.loss is not None:
        limit = format_exact(rule.loss) if rule.loss < LARGE_LOSS else format_loss(rule.loss)
        parts.append(f"the loss is {limit} or less")
    return f"Solved when {' and '.join(parts)}{', on the training cases and on the test cases' * tested}."
