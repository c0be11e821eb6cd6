"""A table's columns, as numbers or as labels. Every complaint gives the file's line and the column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.numerals import is_number, proven_marks, read_as, readings
from knobnet_shared.errors import KnobnetError

LARGEST = 1e15
MAX_NAME = 150  # letters that are kept of a name or label


def tidy(text: str) -> str:
    """A name or label, fit to be shown on one line."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())[:MAX_NAME]


def fold(text: str) -> str:
    """The same for all spellings that differ only in letter case and spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def name_key(name: str) -> str:
    """The same for total_bill and Total Bill."""
    return fold(name.replace("_", " "))


def word_key(cell: str) -> tuple[float, str]:
    """The same for all spellings of one word or number. Numbers sort first."""
    text = tidy(cell)
    number = next(iter(readings(text).values()), None)
    return (np.inf, fold(text).removesuffix(".")) if number is None else (number, "")


class Table:
    """Columns count from 0 here, and from 1 for people."""

    def __init__(
        self,
        filename: str,
        header: list[str],
        columns: list[Sequence[str]],
        lines: list[int],
        separator: str | None,
        units_line: int | None = None,
    ) -> None:
        self.filename, self.header, self.lines, self.width = filename, header, lines, len(columns)
        self.names = [name or f"column {number}" for number, name in enumerate(header, start=1)]
        self.units_line = units_line  # of the row of units that was skipped, if any
        self.totals_line: int | None = None  # likewise
        self._columns, self._separator = columns, separator
        self._plain: dict[int, NDArray[np.float64] | None] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> Sequence[str]:
        return self._columns[column]

    def only(self, rows: NDArray[np.bool_]) -> "Table":
        chosen = rows.tolist()
        columns: list[Sequence[str]] = [list(compress(cells, chosen)) for cells in self._columns]
        lines = list(compress(self.lines, chosen))
        table = Table(self.filename, self.header, columns, lines, self._separator, self.units_line)
        table._marks_differ, table._marks = self._marks_differ, self._marks
        return table

    def without_empty_columns(self) -> "Table":
        used = [bool(name) or any(cells) for name, cells in zip(self.header, self._columns, strict=True)]
        header, columns = list(compress(self.header, used)), list(compress(self._columns, used))
        return Table(self.filename, header, columns, self.lines, self._separator, self.units_line)

    def find(self, wanted: str | int) -> int:
        """The column with that name, or else at that position from 1."""
        if isinstance(wanted, int):
            if 1 <= wanted <= self.width:
                return wanted - 1
            raise KnobnetError(f"{self.filename} has no such column. It has: {self.listing()}.")
        exact = [at for at, name in enumerate(self.names) if fold(name) == fold(wanted)]
        spelt = [at for at in exact if self.names[at] == wanted.strip()]
        if len(exact) == 1 or len(spelt) == 1:
            return (spelt or exact)[0]
        if exact:
            positions = " and ".join(str(at + 1) for at in exact[:10])
            raise KnobnetError(
                f"{self.filename} has the name {wanted.strip()!r} more than once, in columns {positions}. "
                f"Give the position of the one you mean, such as {exact[-1] + 1}."
            )
        with suppress(ValueError):
            if 1 <= int(wanted) <= self.width:
                return int(wanted) - 1
        if (alike := self.headed([wanted])[0]) is not None:
            return alike
        raise KnobnetError(f"{self.filename} has no column {wanted[:60]!r}. It has: {self.listing()}.")

    def headed(self, names: Sequence[str]) -> list[int | None]:
        """For each name, the column whose header it is, if that is just one."""

        def find(key: Callable[[str], str]) -> list[int | None]:
            keys = list(map(key, self.header))
            uses = Counter(keys)
            columns = {name: at for at, name in enumerate(keys) if name and uses[name] == 1}
            return [columns.get(key(name)) for name in names]

        return [loose if close is None else close for close, loose in zip(find(fold), find(name_key), strict=True)]

    def listing(self) -> str:
        shown = [f"{number} {name}".strip() for number, name in enumerate(self.header[:30], start=1)]
        return ", ".join(shown) + (f" … {self.width}" if self.width > 30 else "")

    def describe(self, column: int) -> str:
        return f"{self.filename}, {self._column(column)}"

    def row_numbers(self) -> set[int]:
        """The nameless first column in which pandas and R number the rows, if it is there."""
        nameless = any(self.header) and not self.header[0]
        cells = self._columns[0]
        return {0} if nameless and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) else set()

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[np.float64]:
        """[row, column], of the given columns or of all."""
        chosen = range(self.width) if columns is None else columns
        return np.column_stack([self.numbers_with_gaps(column, None) for column in chosen])

    def plain_numbers(self, column: int) -> NDArray[np.float64] | None:
        """The quick way, for a column in which every cell is a number as Python writes it."""
        if column not in self._plain:
            self._plain[column], cells = None, self._columns[column]
            if not self._marks_differ and "_" not in "".join(cells):  # Python reads 1_0 as a number
                with suppress(ValueError):
                    values = np.array(cells, np.float64)
                    self._plain[column] = values if (np.abs(values) <= LARGEST).all() else None
        return self._plain[column]

    def numbers_with_gaps(
        self, column: int, gaps: Gaps | None, unit: str = "", lenient: bool = False
    ) -> NDArray[np.float64]:
        """NaN for a gap. `unit` may stand beside a number. A word is a gap if `lenient`, and is refused otherwise."""
        if not (gaps and gaps.has_numbers) and (values := self.plain_numbers(column)) is not None:
            return values
        cells = self._columns[column]
        bare = [cell.replace(unit, "", 1).strip() or cell for cell in cells] if unit else cells
        marks = proven_marks(bare) or self._marks
        known: dict[str, float] = {}
        for row, cell in enumerate(bare):
            if cell not in known:
                is_gap = gaps and (gaps.among_numbers(cells[row]) or (lenient and not is_number(cell)))
                known[cell] = np.nan if is_gap else self._number(cell, row, column, marks)
        return np.array([known[cell] for cell in bare])

    def words(self, column: int, gaps: Gaps | None = None) -> list[str]:
        """The different ones, in order, each in its commonest spelling."""
        spellings: dict[tuple[float, str], str] = {}
        for cell, _ in Counter(self._columns[column]).most_common():
            if not (gaps and gaps.among_words(cell)):
                spellings.setdefault(word_key(cell), tidy(cell))
        return [spellings[key] for key in sorted(spellings)]

    def labels(self, column: int) -> tuple[list[str], NDArray[np.intp]]:
        """The classes, and the number of each row's class."""
        classes = self.words(column)
        return classes, self.word_numbers(column, classes)

    def word_numbers(self, column: int, words: Sequence[str]) -> NDArray[np.intp]:
        """Which of the words each cell is. -1 for none."""
        cells, numbers = self._columns[column], {word_key(word): number for number, word in enumerate(words)}
        known = {cell: numbers.get(word_key(cell), -1) for cell in set(cells)}
        return np.array([known[cell] for cell in cells])

    def _number(self, cell: str, row: int, column: int, marks: set[str]) -> float:
        value = read_as(cell, *marks) if len(marks) == 1 else None
        if value is None:
            meanings = sorted(set(readings(cell).values()), key=abs)
            if not meanings:
                raise KnobnetError(f"{self._not_a_number(row, column)}.")
            if len(meanings) > 1:
                raise KnobnetError(
                    f"{self._place(row, column)}: {cell[:40]!r} could be {meanings[0]:g} or {meanings[1]:g}. "
                    "Save the file without thousands separators, or as .xlsx."
                )
            value = meanings[0]
        if abs(value) > LARGEST:
            raise KnobnetError(f"{self._place(row, column)}: {cell[:40]!r} is too large; the limit is ±{LARGEST:g}.")
        return value

    @cached_property
    def _marks_differ(self) -> bool:
        """From Python's: a number has a comma, or points may part thousands, as in a column with 944 and 1.412."""
        if any("," in cell and is_number(cell) for cell in chain.from_iterable(self._columns)):
            return True
        if self._separator != ";" or proven_marks(chain.from_iterable(self._columns)):
            return False
        return any(
            any(len(cell) == 3 and cell.isdecimal() for cell in cells) and any("." in c and is_number(c) for c in cells)
            for cells in self._columns
        )

    @cached_property
    def _marks(self) -> set[str]:
        """For a column that does not prove its own decimal mark: the file's. None is known if it is left open."""
        if not self._marks_differ:
            return {"."}
        if marks := proven_marks(chain.from_iterable(self._columns)):
            return marks
        has_points = any("." in cell and is_number(cell) for cell in chain.from_iterable(self._columns))
        return {","} if self._separator == ";" and not has_points else set()  # semicolons are there to free the comma

    def _column(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.header[column]})" if self.header[column] else "")

    def _place(self, row: int, column: int) -> str:
        return f"{self.filename}, line {self.lines[row]}, {self._column(column)}"

    def _not_a_number(self, row: int, column: int) -> str:
        cell = self._columns[column][row]
        return self._place(row, column) + (f": {cell[:40]!r} is not a number" if cell else " is empty")
