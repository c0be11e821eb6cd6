"""What people call a parameter, such as `w1.2.1`."""

import re
from functools import lru_cache

from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param

_LABEL = re.compile(r"([wbza])([1-9][0-9]{0,8}(?:\.[1-9][0-9]{0,8})+)")


@lru_cache(maxsize=4096)
def label(param: Param) -> str:
    """`w1.2.1` is the weight in layer 1, of neuron 2, from input 1. `b2.1` is the bias of layer 2's neuron 1."""
    return param.kind[0] + ".".join(str(number + 1) for number in (param.layer, *param.index))


def read_label(name: str, letters: str = "wb") -> tuple[str, list[int]]:
    """The letter of a name such as `w1.2.1`, and its numbers, counted from 0."""
    match = _LABEL.fullmatch(name.strip().lower())
    if match is None or match[1] not in letters:
        example = "w1.2.1 or b1.2" if "w" in letters else "z1.2 or a1.2"
        raise KnobnetError(f"{name[:40]!r} is not a name such as {example}")
    return match[1], [int(number) - 1 for number in match[2].split(".")]


def named_param(name: str) -> Param:
    """The opposite of `label`."""
    letter, (layer, *index) = read_label(name)
    return Param(layer, "weight" if letter == "w" else "bias", tuple(index))
