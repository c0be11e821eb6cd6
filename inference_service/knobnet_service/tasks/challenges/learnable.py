"""Why a network could never reach its targets, whatever its weights.

Only the output's activation and the loss are judged. A network that is merely too small is worth trying.
"""

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.network.activations import Function
from knobnet_service.network.losses import NAMED_LOSSES
from knobnet_service.network.objective import last_to_compute
from knobnet_service.tasks.challenges.spec import Solved
from knobnet_shared.formatting import format_exact

_FAR = 1e9
_SUMS = np.concatenate([[-_FAR], np.linspace(-10, 10, 4001), [_FAR]])  # they show what an activation can give
_SHARES_SLACK = 0.02


def flaw(network: Network, targets: Array, loss: str, rule: Solved, designed: bool) -> str | None:
    """`designed` is false for a model from a file, which may compute more after its last activation."""
    last = last_to_compute(network.layers)
    function = network.layers[last].function
    if function.across_units and network.output_size == 1:
        return f"{function.title} on one output always gives the same answer. Use a sigmoid output for yes or no."
    if not designed:
        return None
    if function.across_units:
        return _shares_flaw(function, targets, loss, rule)
    if loss == "cross-entropy":
        return None if function.gives_chances else _logits_flaw(function, targets, rule)
    return _range_flaw(function, targets, loss, rule)


def _shares_flaw(function: Function, targets: Array, loss: str, rule: Solved) -> str | None:
    compared_as_logarithms = not function.gives_chances and loss != "cross-entropy"
    if compared_as_logarithms and not _are_shares(np.exp(np.minimum(targets, 1))):
        return f"{function.title} gives the logarithms of shares, but the targets are not such. Use a softmax output."
    if not compared_as_logarithms and not _are_shares(targets):
        return (
            f"{function.title} shares out 1 among the outputs, but a case's targets do not add up to 1. "
            "Use a sigmoid or a linear output."
        )
    return None if function.gives_chances or compared_as_logarithms else _unsquashed_flaw(function, targets, rule)


def _logits_flaw(function: Function, targets: Array, rule: Solved) -> str | None:
    """Cross-entropy squashes these outputs itself, so they must be able to go far."""
    low, high = _reach(function)
    one_of_many = targets.shape[1] > 1 and _are_shares(targets)
    if np.isinf(high) and (one_of_many or np.isinf(low)):
        return _unsquashed_flaw(function, targets, rule)
    return (
        f"With cross-entropy, a {function.title} output can never be sure of its answer: it gives "
        f"{_in_words(function)}. Use a {'softmax' if one_of_many else 'sigmoid'} output."
    )


def _unsquashed_flaw(function: Function, targets: Array, rule: Solved) -> str | None:
    if rule.within is None:
        return None
    cure = "softmax" if targets.shape[1] > 1 and _are_shares(targets) else "sigmoid"
    return (
        f"Cross-entropy drives a {function.title} output past its target, but it must come within "
        f"{format_exact(rule.within)} of it. Use a {cure} output."
    )


def _range_flaw(function: Function, targets: Array, loss: str, rule: Solved) -> str | None:
    """The best answers that the output can give must pass the rule."""
    low, high = _reach(function)
    if np.isinf(low) and np.isinf(high):
        return None
    best = np.where(targets > (low + high) / 2, high, low) if _has_two_values(function) else targets.clip(low, high)
    too_far = rule.within is not None and np.abs(best - targets).max() > rule.within
    too_lossy = rule.loss is not None and NAMED_LOSSES[loss].terms(best, targets).mean() > rule.loss
    if not too_far and not too_lossy:
        return None
    return (
        f"A {function.title} output gives {_in_words(function)}, but the targets go from {targets.min():.3g} to "
        f"{targets.max():.3g}. Use a linear output."
    )


def _are_shares(targets: Array) -> bool:
    return bool(targets.min() >= 0 and np.abs(targets.sum(axis=1) - 1).max() <= _SHARES_SLACK)


def _reach(function: Function) -> tuple[float, float]:
    values = function.forward(_SUMS)
    low, high, endless = float(values.min()), float(values.max()), _FAR**0.5
    return -np.inf if low < -endless else low, np.inf if high > endless else high


def _has_two_values(function: Function) -> bool:
    return len(np.unique(function.forward(_SUMS))) == 2


def _in_words(function: Function) -> str:
    low, high = _reach(function)
    if _has_two_values(function):
        return f"only {low:.3g} or {high:.3g}"
    return f"nothing below {low:.3g}" if np.isinf(high) else f"only numbers from {low:.3g} to {high:.3g}"
