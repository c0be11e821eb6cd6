"""Cases that are made up for a model without data: random inputs, with the model's own answers as targets."""

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.challenges.cases import Cases

PROBES = 64


def probe_inputs(shape: tuple[int, ...], tokens: int) -> Array:
    rng = np.random.default_rng(0)
    return rng.integers(tokens, size=shape).astype(np.float64) if tokens else rng.random(shape)


def are_probes(cases: Cases) -> bool:
    """Told by the inputs, which also finds those in a kept challenge, or in one from 0.1.0."""
    inputs = cases.inputs[cases.recorded :]
    if cases.table or not 0 < len(inputs) <= PROBES:
        return False
    return np.array_equal(inputs, probe_inputs(inputs.shape, len(cases.tokens)))
