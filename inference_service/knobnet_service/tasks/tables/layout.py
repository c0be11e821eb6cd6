"""Finding the table among a file's rows: titles first, then perhaps a header and its units, then the data."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from statistics import multimode

from knobnet_service.tasks.tables.numerals import is_number
from knobnet_service.tasks.tables.rows import MAX_CELLS, SAMPLE, Row, read_rows
from knobnet_service.tasks.tables.table import Table, tidy
from knobnet_shared.errors import KnobnetError

NO_VALUE = {"nan", "inf", "-inf", "na", "n/a", "#n/a", "null", "none", "?", "-"}  # bad data, but never a name
COMPARED_CELLS = 200_000  # in which a first row's words are looked for
_TOTAL = re.compile(r"((grand )?tota(ls?|le|al)|sum(me|a)?|somme|gesamt|average|mean|итого|合計|合计):?", re.IGNORECASE)


def read_table(content: bytes, filename: str, header_rows: int | None = None, find_totals: bool = False) -> Table:
    """A header is optional. Empty rows and columns are left out, and so are titles above the table.

    `header_rows` says that there is no header (0), a row of names (1), or names and units (2).
    """
    rows, separator = read_rows(content, filename)
    header, start = find_header(rows)
    if header and header_rows == 0:
        header, start = None, start - 1
    elif not header and header_rows and start < len(rows):
        header, start = rows[start], start + 1
    body = rows[start:]
    if not body:
        raise KnobnetError(f"{filename} has no rows of data below line {rows[-1].line}.")
    has_units = header and (header_rows == 2 or (header_rows is None and _starts_with_units(body)))
    totals = body.pop() if find_totals and _ends_with_totals(body) else None
    table = lay_out(filename, header, body, separator, bool(has_units)).without_empty_columns()
    table.totals_line = totals.line if totals else None
    return table


def lay_out(filename: str, header: Row | None, body: list[Row], separator: str | None, has_units: bool) -> Table:
    """With its empty columns."""
    units, body = (body[0], body[1:]) if has_units and body else (None, body)
    if header and not body:
        raise KnobnetError(f"{filename} has no rows of data below line {(units or header).line}.")
    width = len(header.cells) if header else max(multimode(row.width for row in body))
    for row in body:
        if len(row.cells) > width:
            measure = f"the header in line {header.line} has" if header else "most lines have"
            raise KnobnetError(f"{filename}, line {row.line} has {len(row.cells)} cells, but {measure} {width}.")
    if width * len(body) > 2 * MAX_CELLS:
        raise KnobnetError(f"{filename}: most lines are far shorter than the header's {width:,} cells.")
    columns = list(zip_longest(header.cells if header else [""] * width, *(row.cells for row in body), fillvalue=""))
    names, lines = [tidy(column[0]) for column in columns], [row.line for row in body]
    return Table(filename, names, [column[1:] for column in columns], lines, separator, units.line if units else None)


def find_header(all_rows: list[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and how many rows come before the data.

    Only rows above the header, or rows too short to be data, count as titles. So a mistake in the first row of data
    is reported, and never skipped.
    """
    rows = all_rows[:SAMPLE]
    if is_pandas_header(rows):
        return rows[0], 1
    lower = rows[len(rows) // 2 :]
    width = max(multimode(len(row.cells) for row in lower))
    widest = max(multimode(row.width for row in lower))  # the last columns may be mostly gaps
    lines = {row.line for row in rows}
    filled = max(multimode(_filled(row) for row in lower))
    numeric = {at for row in lower for at, cell in enumerate(row.cells) if is_number(cell)}
    repeated = _repeated_cells(all_rows)

    def is_names(row: Row) -> bool:
        if 2 * sum((at, cell) in repeated for at, cell in enumerate(row.cells)) > _filled(row) > 1:
            return False  # a case: its words come again in their columns
        cells = [cell for at, cell in enumerate(row.cells) if cell and (at in numeric or not numeric)]
        numbers = [cell for cell in cells if not is_word(cell)]
        return 2 * len(numbers) < len(cells) or (len(numbers) < len(cells) and _counts_up(numbers))

    def is_title(row: Row) -> bool:
        return len(row.cells) != width and is_word(next(filter(None, row.cells)))

    def is_full(row: Row) -> bool:
        fits = len(row.cells) == width or (width < len(row.cells) <= widest and row.line + 1 in lines)
        return fits and _filled(row) >= filled - 1

    above = list(takewhile(lambda row: is_names(row) or is_title(row) or _filled(row) == 1 < filled, rows))
    full = [row for row in above if is_names(row) and is_full(row)]
    most = max(map(_filled, full), default=0)
    full = [row for row in full if _filled(row) == most]
    if full:
        header = full[0]
        for earlier, later in pairwise(full):
            if numeric and later.line > earlier.line + 1 and earlier is header:  # a title as wide as the table
                header = later
        return header, rows.index(header) + 1
    titles = list(takewhile(lambda row: is_names(row) or (is_title(row) and _filled(row) == 1), above))
    if names := [row for row in titles if _filled(row) > 1 and is_names(row)]:  # a header that does not match its data
        header = max(reversed(names), key=_filled)
        return header, rows.index(header) + 1
    return None, len(titles)


def is_units(cells: Sequence[str], numeric: Sequence[bool], known: Sequence[bool]) -> bool:
    """Whether a row has words, and no number, in the columns of numbers.

    `known` tells the cells that are words of their categories. One word beside those, or beside a gap, is a typo.
    """
    measured = [cell for cell, is_numeric in zip(cells, numeric, strict=False) if is_numeric and cell not in ("", "-")]
    units = [cell for cell in measured if not is_number(cell) and cell.lower() not in NO_VALUE]
    if any(cell[0].isdecimal() and not cell.startswith(("1/", "10")) for cell in units):
        return False  # 5 cm and 2O are cases, but 1/s and 1000 t are units
    return len(units) == len(measured) > 0 and (len(units) > 1 or not any(known))


def _starts_with_units(body: list[Row]) -> bool:
    below = zip_longest(*(row.cells for row in body[1:SAMPLE]), fillvalue="")
    columns = [[cell for cell in column if cell and cell.lower() not in NO_VALUE] for column in below]
    numeric = [2 * sum(map(is_number, column)) > len(column) for column in columns]
    known = [cell in column for cell, column in zip(body[0].cells, columns, strict=False)]
    return is_units(body[0].cells, numeric, known)


def _ends_with_totals(body: list[Row]) -> bool:
    at, label = next((at, cell) for at, cell in enumerate(body[-1].cells) if cell)
    return (
        len(body) > 3 and bool(_TOTAL.fullmatch(label)) and all(row.cells[at : at + 1] != [label] for row in body[:-1])
    )


def _repeated_cells(rows: list[Row]) -> set[tuple[int, str]]:
    """The words that stand in one column in different rows. A header that is only printed again has none."""
    step = sum(len(row.cells) for row in rows) // COMPARED_CELLS + 1
    found: defaultdict[tuple[int, str], int] = defaultdict(int)
    for cells in {tuple(row.cells) for row in (*rows[:SAMPLE], *rows[SAMPLE::step])}:
        for place in enumerate(cells[:SAMPLE]):
            found[place] += 1
    return {place for place, count in found.items() if count > 2 and place[1] and not is_number(place[1])}


def is_pandas_header(rows: list[Row]) -> bool:
    """Whether the first row is the 0, 1, 2 … by which pandas names an array's columns, and cannot pass for a case."""
    first, below = rows[0].cells, [cell for row in rows[1:SAMPLE] for cell in row.cells]
    names = list(first if first[0] else first[1:])
    if not below or names != [str(number) for number in range(len(names))]:
        return False
    if not first[0]:  # the corner above the row numbers
        return below[0] == "0"
    if all(map(str.isdecimal, below)):  # pixels or tokens: the names must count past them all
        return len(names) >= 16 and max(map(float, below)) < len(names) - 1
    return len(names) >= 4 and not any(cell.lstrip("-").isdecimal() for cell in below)  # pandas writes 3.0, not 3


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in NO_VALUE and any(map(str.isalpha, cell))


def _counts_up(cells: list[str]) -> bool:
    """Columns may be named by number: 0, 1, 2 or 2019, 2020, 2021."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) >= 3 and all(b == a + 1 for a, b in pairwise(numbers))
