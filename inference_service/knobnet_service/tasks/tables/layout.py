"""Finding the table among a file's rows: titles first, then perhaps a header, then the data."""

from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from statistics import multimode

from knobnet_service.tasks.tables.numerals import is_number
from knobnet_service.tasks.tables.rows import MAX_CELLS, SAMPLE, Row, read_rows
from knobnet_service.tasks.tables.table import Table, tidy
from knobnet_shared.errors import KnobnetError

NO_VALUE = {"nan", "inf", "-inf", "na", "n/a", "#n/a", "null", "none", "?", "-"}  # bad data, but never a name


def read_table(content: bytes, filename: str) -> Table:
    """A header is optional. Empty rows and columns are left out, and so are titles above the table."""
    rows, separator = read_rows(content, filename)
    if not rows:
        raise KnobnetError(f"{filename} is empty.")
    header, start = _find_header(rows[:SAMPLE])
    body = rows[start:]
    if not body:
        raise KnobnetError(f"{filename} has no rows of numbers below line {rows[-1].line}.")
    width = len(header.cells) if header else max(multimode(len(row.cells) for row in body))
    for row in body:
        if len(row.cells) > width:
            measure = f"the header in line {header.line} has" if header else "most lines have"
            raise KnobnetError(f"{filename}, line {row.line} has {len(row.cells)} cells, but {measure} {width}.")
    if width * len(body) > 2 * MAX_CELLS:
        raise KnobnetError(f"{filename}: most lines are far shorter than the header's {width:,} cells.")
    top = header.cells if header else [""] * width
    columns = [column for column in zip_longest(top, *(row.cells for row in body), fillvalue="") if any(column)]
    names = [tidy(column[0]) for column in columns]
    return Table(filename, names, [column[1:] for column in columns], [row.line for row in body], separator)


def _find_header(rows: list[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and how many rows come before the data.

    Only rows above the header, or rows too short to be data, count as titles. So a mistake in the first row of data
    is reported, and never skipped.
    """
    if _is_pandas_header(rows[0].cells, [cell for row in rows[1:] for cell in row.cells]):
        return rows[0], 1
    lower = rows[len(rows) // 2 :]
    width = max(multimode(len(row.cells) for row in lower))
    filled = max(multimode(_filled(row) for row in lower))
    numeric = {at for row in lower for at, cell in enumerate(row.cells) if is_number(cell)}

    def is_names(row: Row) -> bool:
        cells = [cell for at, cell in enumerate(row.cells) if cell and (at in numeric or not numeric)]
        numbers = [cell for cell in cells if not _is_word(cell)]
        return 2 * len(numbers) < len(cells) or (len(numbers) < len(cells) and _counts_up(numbers))

    def is_title(row: Row) -> bool:
        return len(row.cells) != width and _is_word(next(filter(None, row.cells)))

    above = list(takewhile(lambda row: is_names(row) or is_title(row) or _filled(row) == 1 < filled, rows))
    full = [row for row in above if is_names(row) and len(row.cells) == width and _filled(row) >= filled - 1]
    most = max(map(_filled, full), default=0)
    full = [row for row in full if _filled(row) == most]
    if full:
        header = full[0]
        for earlier, later in pairwise(full):
            if numeric and later.line > earlier.line + 1 and earlier is header:  # a title as wide as the table
                header = later
        return header, rows.index(header) + 1
    titles = list(takewhile(lambda row: is_names(row) or (is_title(row) and _filled(row) == 1), above))
    if titles and _filled(titles[-1]) > 1 and is_names(titles[-1]):  # a header that does not match its data
        return titles[-1], len(titles)
    return None, len(titles)


def _is_pandas_header(first: Sequence[str], below: list[str]) -> bool:
    """Whether the first row is the 0, 1, 2 … by which pandas names an array's columns, and cannot pass for a case."""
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


def _is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in NO_VALUE and any(map(str.isalpha, cell))


def _counts_up(cells: list[str]) -> bool:
    """Columns may be named by number: 0, 1, 2 or 2019, 2020, 2021."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) >= 3 and all(b == a + 1 for a, b in pairwise(numbers))
