"""Backpropagation: the chain rule, from the loss back to every parameter."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from knobnet_service.network.arrays import CEILING, Array, bounded, chunks
from knobnet_service.network.dataset import Dataset
from knobnet_service.network.forward import Stage, trace
from knobnet_service.network.layer import Slopes, Tunable
from knobnet_service.network.network import Network
from knobnet_service.network.objective import Cases, Objective


def backward(stages: Sequence[Stage], error: Array) -> Generator[tuple[Stage, Array], None, Array]:
    """From the last layer to the first, held ones too, each with its delta: the loss's slope in its sums.

    `error` is the loss's slope in the last layer's activations. At the end it is the slope in the first one's inputs.
    """
    for stage in reversed(stages):
        delta = stage.layer.delta(stage.sums, stage.activations, error)
        yield stage, delta
        if stage.held:  # each path gets the whole delta, and what they bring back adds up
            error = np.zeros_like(stage.inputs)
            for path in reversed(stage.held):
                error += bounded((yield from backward(path, delta)))
        else:
            error = stage.layer.backward(stage.inputs, delta)
    return error


def input_error(stages: Sequence[Stage], error: Array) -> Array:
    """The loss's slope in the first layer's inputs."""
    for stage in reversed(stages):
        error = stage.layer.backward(stage.inputs, stage.layer.delta(stage.sums, stage.activations, error))
    return bounded(error)


def parameter_slopes(stages: Sequence[Stage], error: Array) -> Iterator[Slopes]:
    """The gradients of each tunable layer, from the last to the first."""
    for stage, delta in backward(stages, error):
        if isinstance(stage.layer, Tunable):
            yield stage.layer.gradients(stage.inputs, delta)


def add_gradients(objective: Objective, cases: Cases, share: float, total: Network) -> None:
    """Add `share` of each case's gradient to the parameters of `total`."""
    x = objective.inputs[cases].astype(total.tunable[0].weight.dtype, copy=False)
    stages = trace(objective.layers, x)
    found = parameter_slopes(stages, objective.slopes(stages[-1].activations, cases) * share)
    # zip ends with the first tunable layer, which spares the costly step back to the inputs.
    for slopes, (weight, bias) in zip(reversed(total.tunable), found, strict=False):
        slopes.weight += weight
        if slopes.bias is not None:
            slopes.bias += bias


def gradients(network: Network, dataset: Dataset, loss: str) -> Network:
    """The mean loss's slope in every parameter, as a twin network: ask it for `get`, `tensor` or `vector`."""
    objective = Objective(network, dataset, loss)
    vector = np.zeros(network.size)
    total = network.viewing(vector)
    if network.tunable:
        for cases in chunks(len(dataset), network.width):
            add_gradients(objective, cases, 1 / len(dataset), total)
    vector.clip(-CEILING, CEILING, out=vector)
    return total


def deltas(network: Network, dataset: Dataset, loss: str) -> list[Array]:
    """For each of `network.layers`, the slope of each case's own loss in that layer's sums. For showing a few cases."""
    objective = Objective(network, dataset, loss)
    stages = trace(objective.layers, objective.inputs.astype(np.float64))
    found = backward(stages, objective.slopes(stages[-1].activations))
    return [delta for stage, delta in found if stage.layer in objective.layers][::-1]
