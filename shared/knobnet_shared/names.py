"""Names for people: those that they type, with the ids and LCD text made from them, and those of parameters."""

import itertools
import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from anyascii import anyascii

from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param

_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")  # would turn the text around a name
_LABEL = re.compile(r"([wbza])([1-9][0-9]{0,8}(?:\.[1-9][0-9]{0,8})+)")
_NOT_ON_AN_LCD = str.maketrans("\\~", "/-")


def clean_name(text: str) -> str:
    kept = (c for c in " ".join(text[:1000].split()) if unicodedata.category(c) != "Cc" and c not in _REORDERING)
    name = unicodedata.normalize("NFC", "".join(kept)).strip()
    if not name:
        raise KnobnetError("A name cannot be empty.")
    if len(name) > limits.NAME_LENGTH:
        raise KnobnetError(f"A name has at most {limits.NAME_LENGTH} characters.")
    return name


@lru_cache(maxsize=1024)
def lcd_text(text: str) -> str:
    """`Zoë 🎛` becomes `Zoe`. A text of nothing but symbols is spelled out instead."""
    letters = "".join(c for c in text if c.isascii() or unicodedata.category(c) not in ("So", "Sk", "Cf"))
    plain = " ".join(anyascii(letters).split()) or anyascii(text).strip(":") or "?"
    return plain.translate(_NOT_ON_AN_LCD)


def new_id(name: str, taken: Container[str], fallback: str) -> str:
    """An unused id that resembles the name."""
    stem = re.sub("[^a-z0-9]+", "-", lcd_text(name).lower())[: limits.ID_LENGTH - 6].strip("-") or fallback
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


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
