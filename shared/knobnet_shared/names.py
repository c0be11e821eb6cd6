"""Names that people type, with the ids and LCD text made from them."""

import itertools
import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from anyascii import anyascii

from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")  # would turn the text around a name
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
