"""CSV files that open rightly in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_file(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, for Excel. Texts are quoted, so that no separator setting can split one."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    """A name such as =1+1 gets an apostrophe, or the spreadsheet would run it."""
    return "'" + cell if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
