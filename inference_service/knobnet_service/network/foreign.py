"""What other programs call our activations and layers. Only data: the readers and writers of files act on it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

LEAK = 0.01  # the leaky ReLU's slope below zero, unless a layer gives its own


class Foreign(NamedTuple):
    """An ONNX operator, or a Keras function or layer."""

    name: str
    options: Mapping[str, object] = {}  # the values that make it do what ours does; a file with others is refused
    operand: float | None = None  # a constant second input
    leak_options: Sequence[str] = ()  # the names under which it takes a leak
    leak: float = LEAK  # its leak where a file gives none
