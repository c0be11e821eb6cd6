"""Changing single pixels of a picture, to see whether a network can be fooled."""

from collections.abc import Collection

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_shared.commands.inside import Subject
from knobnet_shared.errors import KnobnetError


def case_of(challenge: Challenge, subject: Subject) -> tuple[Array, Array]:
    """Its inputs, with no pixel flipped, and its targets."""
    cases = challenge.open_cases(subject.split)
    if not 0 <= subject.case < len(cases):
        raise KnobnetError(f"There is no case {subject.case + 1}; there are {len(cases)}.", "stale")
    return cases.inputs[subject.case].astype(np.float64), cases.targets[subject.case]


def flip(row: Array, pixels: Collection[int]) -> Array:
    """A light pixel becomes as dark as the darkest, and a dark one as light as the lightest."""
    if not all(0 <= pixel < len(row) for pixel in pixels):
        raise KnobnetError(f"The picture's pixels are 0 to {len(row) - 1}.")
    dark, light, chosen = row.min(), row.max(), list(pixels)
    light = light if light > dark else dark + 1
    flipped = row.copy()
    flipped[chosen] = np.where(row[chosen] > (dark + light) / 2, dark, light)
    return flipped


def picked(challenge: Challenge, outputs: Array) -> int:
    """The class that a row of outputs stands for."""
    gives_logits = (
        challenge.loss == "cross-entropy" and not challenge.resolved.network.layers[-1].function.gives_chances
    )
    return int(outputs.argmax() if len(outputs) > 1 else outputs[0] > (0 if gives_logits else 0.5))


def fools(challenge: Challenge, network: Network, subject: Subject) -> bool:
    """Whether the network is right about the case as it is, and wrong once the pixels are flipped."""
    if not (challenge.classes and subject.flipped) or subject.inputs is not None:
        return False
    row, targets = case_of(challenge, subject)
    before, after = (picked(challenge, outputs) for outputs in network.predict([row, flip(row, subject.flipped)]))
    return int(targets.argmax() if len(targets) > 1 else targets[0] > 0.5) == before != after
