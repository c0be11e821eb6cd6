"""What other programs call our activations and layers. Only data: the readers and writers of files act on it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

SUM = "z"  # as an operand: the sum that the activation began with
LEAK = 0.01  # the leaky ReLU's slope below zero, unless a layer gives its own


class Foreign(NamedTuple):
    """An ONNX operator, or a Keras function or layer."""

    name: str
    options: Mapping[str, object] = {}  # the values that make it do what ours does; a file with others is refused
    operands: Sequence[float | str] = ()  # its further inputs: constants, or SUM
    leak_options: Sequence[str] = ()  # the names under which it takes a leak
    leak: float = LEAK  # its leak where a file gives none
