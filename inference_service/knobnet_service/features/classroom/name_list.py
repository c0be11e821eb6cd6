"""Reads the names out of what a teacher pastes: lines, a numbered list, a spreadsheet's columns or one long line."""

import re

from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name

_NUMBERING = re.compile(r"^\s*(\(?#?\d+([.):]|\s+[-–]\s|\s)|[-–*•·])\s*")
_ADDRESS = re.compile(r"<?[^\s,;<]+@[^\s,;>]+>?")
_HEADING = re.compile(r"((first|given|last|family|full|student|sur|fore) ?)?names?|students?")


def read_names(text: str) -> list[str]:
    """In their order, repeated ones too."""
    rows = [(number, row) for number, row in enumerate(text.splitlines(), 1) if row.strip()]
    if len(rows) == 1 and "\t" not in (only := rows[0][1]) and (";" in only or only.count(",") > 1):
        rows = [(rows[0][0], part) for part in only.split(";" if ";" in only else ",")]
    names = []
    for at, (number, row) in enumerate(rows):
        cells = _name_cells(row)
        if cells and not (at == 0 and any(_HEADING.fullmatch(cell.casefold()) for cell in cells)):
            try:
                names.append(clean_name(" ".join(cells)))
            except KnobnetError as error:
                raise KnobnetError(f"Nobody was added. Line {number}: {error}") from None
    return names


def _name_cells(row: str) -> list[str]:
    """Of several cells, those with a digit are numbers, dates or marks. "Khan, Amira" is one cell."""
    separator = r"[\t;]" if re.search(r"[\t;]|^\s*[^,]*, [^,\d@]*$", row) else ","
    cells = [_NUMBERING.sub("", _ADDRESS.sub("", cell)).strip(' "\xa0\ufeff') for cell in re.split(separator, row)]
    worded = [cell for cell in cells if any(map(str.isalpha, cell))]
    return [cell for cell in worded if not any(map(str.isdigit, cell))] or worded[:1]
