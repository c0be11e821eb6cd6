"""Which pixels mattered: backpropagation carried on past the first layer, into the picture itself."""

from collections.abc import Sequence

import numpy as np

from knobnet_service.network import Array, Stage
from knobnet_service.network.backprop import input_error
from knobnet_service.network.objective import last_to_compute


def answer_slopes(stages: Sequence[Stage], answer: int) -> Array:
    """The slope, in each input of one case, of the answer's lead over its rivals.

    The lead is taken before the last activation, since a network that is sure has hardly any slope after it.
    """
    depth = last_to_compute([stage.layer for stage in stages])
    last = stages[depth]
    sums = last.sums.ravel()
    if len(sums) == 1:
        lead = np.array([1.0 if answer else -1.0])
    else:
        rivals = np.where(np.arange(len(sums)) == answer, -np.inf, sums)
        closeness = np.exp(rivals - rivals.max())
        lead = -closeness / closeness.sum()
        lead[answer] = 1
    return input_error(stages[:depth], last.layer.backward(last.inputs, lead.reshape(last.sums.shape))).ravel()
