"""Losses: how wrong a row of scores is, and which way is less wrong."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knobnet_service.network.activations import LogSoftmax, Sigmoid, Softmax
from knobnet_service.network.arrays import NOISE, Array


class Loss(NamedTuple):
    """`terms` and `slopes` take scores z and targets t. A row's loss is the sum of its terms, or their mean."""

    title: str
    meaning: str  # ends the sentence "The loss of this case is ..."
    formula: str  # of one term, with places for the output and the target; empty if it depends on the activation
    slope_formula: str
    terms: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], Array]
    averaged: bool = True


SQUARED = Loss(
    "Mean squared error",
    "its squared error, averaged over the outputs",
    formula="({} − {})²",
    slope_formula="2 × ({} − {})",
    terms=lambda z, t: np.square(z - t),
    slopes=lambda z, t: 2 * (z - t),
)
ABSOLUTE = Loss(
    "Mean absolute error",
    "the size of its error, averaged over the outputs",
    formula="|{} − {}|",
    slope_formula="sign({} − {})",
    terms=lambda z, t: np.abs(z - t),
    slopes=lambda z, t: np.sign(z - t) * (np.abs(z - t) > NOISE),
)
# Both forms of cross-entropy start from the sums before the squashing: a probability can round to 0, whose logarithm
# is infinite, and whose slope teaches nothing.
YES_OR_NO = Loss(
    "Cross-entropy",
    "−ln of the probability that the network gives the right answer",
    formula="",
    slope_formula="({} − {})",
    terms=lambda z, t: np.maximum(z, 0) - z * t + np.log1p(np.exp(-np.abs(z))),
    slopes=lambda z, t: Sigmoid().forward(z) - t,
)
ONE_OF_MANY = YES_OR_NO._replace(
    terms=lambda z, t: -t * LogSoftmax().forward(z),
    slopes=lambda z, t: Softmax().forward(z) * t.sum(axis=-1, keepdims=True) - t,
    averaged=False,
)

NAMED_LOSSES = {"mse": SQUARED, "mae": ABSOLUTE, "cross-entropy": YES_OR_NO}
LOSSES = tuple(NAMED_LOSSES)
