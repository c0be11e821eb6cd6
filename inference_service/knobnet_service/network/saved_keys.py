"""How the state dict that a network was read from named and typed its tensors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from knobnet_shared.messages import Kind


@dataclass(frozen=True)
class SavedKey:
    name: str
    layer: int
    kind: Kind
    dtype: str  # as numpy names it, or "bfloat16"
    tied_to: str | None = None  # an earlier key whose numbers it shared,
    transposed: bool = False  # perhaps with rows and columns swapped


@dataclass(frozen=True)
class SavedKeys:
    extension: str  # the usual one for its kind of file
    keys: list[SavedKey]
    modules: list[str]  # with those that have no weights, if the file lists them

    @classmethod
    def unpack(cls, stored: Mapping[str, Any] | None) -> Self | None:
        """From what `asdict` gave."""
        if stored is None:
            return None
        return cls(stored["extension"], [SavedKey(**key) for key in stored["keys"]], stored["modules"])
