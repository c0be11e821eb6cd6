"""The cases that rank a contest's round."""

import numpy as np

from knobnet_service.network import Dataset
from knobnet_service.tasks.challenges.sources import GENERATORS
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError

FRESH_CASES = 2000


def hidden_cases(data: Data, dealt: Dataset | None, secret: int | None) -> Dataset:
    """Anyone can work out generated cases from the seed in the challenge's file, so those are drawn afresh."""
    if dealt is None:
        raise KnobnetError("This challenge has no hidden cases.")
    if secret is None or data.source not in GENERATORS:
        return dealt
    fresh = GENERATORS[data.source](data.model_copy(update={"seed": secret, "count": FRESH_CASES}))
    return fresh.dataset(np.arange(FRESH_CASES), data)
