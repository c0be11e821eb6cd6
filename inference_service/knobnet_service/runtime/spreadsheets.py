"""CSV and xlsx files that open rightly in a spreadsheet. A text is never a formula in them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Table = tuple[Sequence[str], Sequence[Sequence[object]]]  # its header and its rows


def csv_file(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, for Excel. Texts are quoted, so that no separator setting can split one."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def csv_cell(text: str) -> str:
    return '"' + str(_as_text(text)).replace('"', '""') + '"'


def xlsx_file(sheets: dict[str, Table]) -> bytes:
    """The header and the first column stay in view."""
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.styles import Alignment, Font

    book, file = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for title, (header, rows) in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "B2"
        for number, row in enumerate([header, *rows], 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column, _NOT_IN_XML.sub("", value) if isinstance(value, str) else value)
                if isinstance(value, str):
                    cell.data_type = "s"
                    cell.quotePrefix = value.startswith(_FORMULA_STARTS)  # so that editing it does not run it either
        for cell in sheet[1]:
            cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[cell.column_letter].width = 26 if cell.column == 1 else 16
    book.save(file)
    return file.getvalue()


def _as_text(cell: object) -> object:
    """A name such as =1+1 gets an apostrophe, or the spreadsheet would run it."""
    return "'" + cell if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
