"""A goal that a table can give: about what the simplest model reaches on it."""

from math import ceil, floor, log10

import numpy as np

from knobnet_service.network import Array, Dataset, Dense, Network, Scale, measure
from knobnet_service.tasks.challenges.spec import Solved

MOST_CASES = 5000
MOST_NUMBERS = 1_000_000  # in the cases that it is fitted to, unless they are fewer than LEAST_CASES
LEAST_CASES = 50
LOGISTIC_STEPS = 100
LOSS_SLACK = 1.15  # times the baseline's loss
ACCURACY_SLACK = 0.03
BEST_ACCURACY = 0.95  # no goal is harder, even if the baseline is perfect
LEAST_LOSS = 0.01  # of the targets' variance, likewise
LEAST_GAIN = 0.05  # over always giving one answer. It sets the goal where the baseline learns nothing


def goal(train: Dataset, test: Dataset | None, classifies: bool) -> Solved:
    """It must hold on both sets, so it follows the set on which the baseline does worse."""
    count = min(MOST_CASES, max(LEAST_CASES, MOST_NUMBERS // train.inputs.shape[1]))
    step = ceil(len(train) / count)
    network = fit(Dataset(train.inputs[::step], train.targets[::step]), classifies)
    sets = [train, test] if test else [train]
    if classifies:
        share = train.targets.mean(axis=0)
        usual = share == share.max() if share.sum() > 0.999 and len(share) > 1 else share > 0.5
        guessed = min(float((each.targets == usual).all(axis=1).mean()) for each in sets)
        reached = min((measure(network, each, "cross-entropy").accuracy or 0) - 1 / len(each) for each in sets)
        least = ceil(100 * (guessed + LEAST_GAIN * (1 - guessed)))
        return Solved(accuracy=max(floor(100 * min(reached - ACCURACY_SLACK, BEST_ACCURACY)), least) / 100)
    guessed = max(float(np.square(each.targets - train.targets.mean(axis=0)).mean()) for each in sets)
    if not guessed:
        return Solved(within=0.15)
    reached = max(measure(network, each, "mse").loss for each in sets)
    wanted = min(max(LOSS_SLACK * reached, LEAST_LOSS * guessed), (1 - LEAST_GAIN) * guessed)
    return Solved(loss=round(wanted, 2 - floor(log10(wanted))))


def fit(cases: Dataset, classifies: bool) -> Network:
    """Logistic regression, which gives logits, or least squares. Both add Σw² / 2 to the sum of the cases' losses."""
    mean, deviation = cases.inputs.mean(axis=0), cases.inputs.std(axis=0)
    deviation = np.where(deviation > 1e-9 * np.maximum(np.abs(mean), 1), deviation, 1)
    # Along the inputs' principal axes, each weight can be solved for by itself.
    directions, lengths, axes = np.linalg.svd((cases.inputs - mean) / deviation, full_matrices=False)
    x, spread = np.column_stack([directions * lengths, np.ones(len(cases))]), np.append(lengths**2, len(cases))[:, None]
    penalty = np.append(np.ones(len(lengths)), 0)[:, None]
    y = cases.targets
    weights = _logistic(x, y, spread, penalty) if classifies else x.T @ y / (spread + penalty)
    unit = np.abs(weights).max() or 1.0  # keeps the layer's weights small, whatever the targets' size
    layers = [Scale(1 / deviation, -mean / deviation), Dense(weights[:-1].T @ axes / unit, weights[-1] / unit)]
    return Network(mean.shape, [*layers, Scale(unit, 0)])


def _logistic(x: Array, y: Array, spread: Array, penalty: Array) -> Array:
    """Descent with momentum, in steps that the loss's greatest curvature makes safe."""
    one_of_many = y.shape[1] > 1 and (y.sum(axis=1) == 1).all()
    weights = ahead = np.zeros((x.shape[1], y.shape[1]))
    for step in range(LOGISTIC_STEPS):
        logits = x @ ahead
        total = np.logaddexp.reduce(logits, axis=1, keepdims=True) if one_of_many else np.logaddexp(0, logits)
        slope = x.T @ (np.exp(logits - total) - y) + penalty * ahead
        weights, before = ahead - slope / (spread / 2 + penalty), weights
        ahead = weights + step / (step + 3) * (weights - before)
    return weights
