"""From a file's bytes to its rows of text, each with its line number."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from statistics import multimode
from typing import NamedTuple

from knobnet_service.tasks.tables.numerals import is_number, readings
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

MAX_LINES = 1_048_576  # as in Excel
MAX_COLUMNS = 200_000
MAX_CELLS = 8_000_000
MAX_UNZIPPED_BYTES = 256 * 1024 * 1024
SAMPLE = 60  # rows that decide the separator and the header
SEPARATORS = "\t;|, "  # in a tie the earlier wins: 1,5;2,5 is two numbers

_INVISIBLE = " \t\r\n\u00a0\u200b\ufeff\0"
_FENCE = "```"  # around a table that was copied from a chat
_NO_SEPARATOR = (False, 0, -1.0)


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, and without empty ones at the end
    width: int  # with them


def read_rows(content: bytes, filename: str) -> tuple[list[Row], str | None]:
    """The rows that are not empty, of which there is at least one, and the separator if the file is text."""
    if len(content) > limits.FILE_BYTES:
        raise KnobnetError(f"{filename} is larger than {limits.FILE_BYTES // 2**20} MB.")
    if content.startswith(b"PK\x03\x04"):
        rows, separator = _workbook(content, filename), None
    else:
        text = _decode(content, filename)
        separator = _separator(text)
        if text.count(separator) > MAX_CELLS:
            raise _too_big(filename)
        rows = _tidy(_records(text, separator, filename), filename)
    if not rows:
        raise KnobnetError(f"{filename} is empty.")
    return rows, separator


def _decode(content: bytes, filename: str) -> str:
    cure = 'Save it as "CSV UTF-8" or as .xlsx.'
    if 20 * content.count(0) > len(content):  # a few pad the cells of some exports
        raise KnobnetError(f"{filename} is not UTF-8 text; it may be UTF-16 or an old .xls file. {cure}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise KnobnetError(f"{filename}, line {line}: a letter here is not in the UTF-8 encoding. {cure}") from error


def _separator(text: str) -> str:
    """The one that turns all cells into numbers, else gives most lines one width, else gives the most numbers.

    Titles and headers count only for the width.
    """
    lines = list(islice(filter(str.strip, text[: 2**18].splitlines()), SAMPLE))

    def score(separator: str) -> tuple[bool, int, float]:
        rows: list[list[str]] = []
        for line in lines:
            with suppress(csv.Error):
                rows.extend(csv.reader([_spaced(line, separator)], delimiter=separator, skipinitialspace=True))
        lower = rows[len(rows) // 2 :]
        if 2 * sum(len(row) > 1 for row in lower) < max(len(lower), 1):
            return _NO_SEPARATOR
        cells = [cell.strip() for row in lower for cell in row[:100] if cell.strip()]
        numbers, width = sum(map(is_number, cells)) / max(len(cells), 1), max(multimode(map(len, lower)))
        return numbers == 1, sum(len(row) == width for row in rows), numbers

    scores = {separator: score(separator) for separator in SEPARATORS}
    spaces = scores.pop(" ")
    best = max(scores, key=scores.__getitem__)
    if scores[best] == _NO_SEPARATOR:
        return " " if spaces[2] > 0 else ","
    return " " if spaces > scores[best] and spaces[2] > 0.5 else best  # names and notes have spaces too


def _spaced(text: str, separator: str) -> str:
    """Columns that are lined up with spaces may have tabs among them."""
    return text.replace("\t", " ") if separator == " " else text


def _records(text: str, separator: str, filename: str) -> Iterator[tuple[int, list[str]]]:
    file = io.StringIO(_spaced(text, separator), newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise KnobnetError(
            f'{filename}, line {line}: a quotation mark (") is out of place or never closed, or a cell is too long.'
        ) from error


def _workbook(content: bytes, filename: str) -> list[Row]:
    """The sheet that was open when the file was saved, as in a CSV export. If that has no table, the first that has."""
    import openpyxl  # slow to import

    notes: list[Row] = []  # a column of words is the table only if there is no other
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise KnobnetError(f"{filename} unpacks to more than {MAX_UNZIPPED_BYTES // 2**20} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
                sheet.reset_dimensions()  # some programs state them wrongly
                values = enumerate(sheet.iter_rows(values_only=True), start=1)
                rows = _tidy(((line, [cell_text(value) for value in row]) for line, row in values), filename)
                width = max((len(row.cells) for row in rows), default=0)  # a sheet does not store a row's last gaps
                rows = [row._replace(width=width) for row in rows]
                if width > 1 or any(is_number(row.cells[0]) for row in rows):
                    return rows
                notes = notes or rows
    except KnobnetError:
        raise
    except Exception as error:  # openpyxl lets every kind of error through
        raise KnobnetError(f"{filename} is damaged, or is not an .xlsx file. Save it as .xlsx or CSV.") from error
    return notes


def cell_text(value: object) -> str:
    if isinstance(value, float) and len(set(readings(str(value)).values())) > 1:
        return f"{value:.4f}"  # 1.234 could be taken for a thousand; 1.2340 cannot
    return "" if value is None else str(value)


def _tidy(records: Iterable[tuple[int, list[str]]], filename: str) -> list[Row]:
    rows, count = [], 0
    for line, raw in records:
        count += len(raw)
        if count > MAX_CELLS or line > MAX_LINES or len(raw) > MAX_COLUMNS:
            raise _too_big(filename)
        cells = [cell.strip(_INVISIBLE) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].startswith(_FENCE)):
            rows.append(Row(line, cells, len(raw)))
    return rows


def _too_big(filename: str) -> KnobnetError:
    return KnobnetError(
        f"{filename} is too big: a table has at most {MAX_LINES:,} lines, {MAX_COLUMNS:,} columns "
        f"and {MAX_CELLS:,} cells."
    )
