import json
from pathlib import Path

import numpy as np

from knobnet_shared.messages import Param

HEAD = Param(3, "weight", (2,))


def gains(changes=()):
    """From (block, head, value)."""
    values = np.ones((6, 12))
    for block, head, value in changes:
        values[block, head] = value
    return tuple(map(tuple, values.tolist()))


def reference(name):
    """Cases that transformers has computed, each with its gains as a table."""
    cases = json.loads(Path(__file__).with_name(name).read_text())
    return [case | {"gains": gains((*each.values(),) for each in case["gains"])} for case in cases]


def assert_same_words(words, expected, within=1e-4):
    words = words[: len(expected)]
    assert [token for token, _ in words] == [token for token, _ in expected]
    assert np.allclose([chance for _, chance in words], [chance for _, chance in expected], rtol=0, atol=within)
