"""Numbers as spreadsheets spell them: 1.5, 1,5, 1.234,5, 1 234.5, 12% or TRUE."""

import re
from collections.abc import Iterable

_PLAIN = str.maketrans({"−": "-", "’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " "})
_PLAIN |= {ord(letter) + 0xFEE0: letter for letter in "0123456789.,+-%"}  # as typed in full width
_TRUTH = {"true": 1.0, "false": 0.0}
_SPELLINGS = {  # by decimal mark
    mark: re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?\d)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?P<group>[{other} '])\d{{3}}(?:(?P=group)\d{{3}})*+|\d*+)"
        rf"(?:[{mark}](?P<fraction>\d*+))?(?P<exponent>[eE][+-]?\d++)?(?P<percent> ?%)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def read_as(cell: str, mark: str) -> float | None:
    """The number, given the decimal mark. None if it is not one."""
    match = _SPELLINGS[mark].fullmatch(cell if cell.isascii() else cell.translate(_PLAIN))
    if match is None:
        return _TRUTH.get(cell.lower())
    whole = match["whole"].replace(match["group"] or " ", "")
    value = float(f"{match['sign']}{whole}.{match['fraction'] or 0}{match['exponent'] or ''}")
    return value / 100 if match["percent"] else value


def readings(cell: str) -> dict[str, float]:
    """What the cell means under each decimal mark that it allows. 1,234 has two meanings."""
    return {mark: value for mark in _SPELLINGS if (value := read_as(cell, mark)) is not None}


def is_number(cell: str) -> bool:
    return any(read_as(cell, mark) is not None for mark in _SPELLINGS)


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot do without."""
    marks: set[str] = set()
    for cell in cells:
        if ("," in cell and "," not in marks) or ("." in cell and "." not in marks):
            allowed = readings(cell)
            if len(allowed) == 1:
                marks.update(allowed)
    return marks
