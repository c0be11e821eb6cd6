"""A table's columns, as numbers or as labels. Every complaint gives the file's line and the column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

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


class Table:
    """Columns count from 0 here, and from 1 for people."""

    def __init__(
        self, filename: str, header: list[str], columns: list[Sequence[str]], lines: list[int], separator: str | None
    ) -> None:
        self.filename, self.lines, self.width = filename, lines, len(columns)
        self.names = [name or f"column {number}" for number, name in enumerate(header, start=1)]
        self._header, self._columns, self._separator = header, columns, separator

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, wanted: str) -> int:
        """The column with that name, or else at that position from 1."""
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
        raise KnobnetError(f"{self.filename} has no column {wanted[:60]!r}. It has: {self.listing()}.")

    def headed(self, names: Sequence[str]) -> list[int | None]:
        """For each name, the column whose header it is, if that is just one."""
        folded = list(map(fold, self._header))
        uses = Counter(folded)
        columns = {name: at for at, name in enumerate(folded) if uses[name] == 1}
        return [columns.get(fold(name)) for name in names]

    def listing(self) -> str:
        shown = [f"{number} {name}".strip() for number, name in enumerate(self._header[:30], start=1)]
        return ", ".join(shown) + (f" … {self.width}" if self.width > 30 else "")

    def describe(self, column: int) -> str:
        return f"{self.filename}, {self._column(column)}"

    def row_numbers(self) -> set[int]:
        """The nameless first column in which pandas and R number the rows, if it is there."""
        nameless = any(self._header) and not self._header[0]
        cells = self._columns[0]
        return {0} if nameless and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) else set()

    def is_text(self, column: int) -> bool:
        """Whether most cells are not numbers. A few words among numbers are mistakes, not classes."""
        cells = self._sample(column)
        words = [cell for cell in cells if not is_number(cell)]
        return 2 * len(words) > len(cells) and any(cell[0].isalpha() or not _has_digit(cell) for cell in words)

    def lacks_numbers(self, column: int) -> bool:
        """As a column of words, dates or times does."""
        cells = self._sample(column)
        return 2 * sum(map(is_number, cells)) < len(cells)

    def complaint(self, column: int) -> str:
        """About the column's first cell that is not a number."""
        row = next(row for row, cell in enumerate(self._columns[column]) if not is_number(cell))
        return self._not_a_number(row, column)

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[np.float64]:
        """[row, column], of the given columns or of all."""
        chosen = range(self.width) if columns is None else columns
        return np.column_stack([self._numbers(column) for column in chosen])

    def labels(self, column: int) -> tuple[list[str], NDArray[np.intp]]:
        """The classes in order, each in its commonest spelling, and the number of each row's class."""
        cells = self._columns[column]
        if "" in cells:
            raise KnobnetError(f"{self._place(cells.index(''), column)} is empty.")
        keys: dict[str, tuple[float, str]] = {}
        spellings: dict[tuple[float, str], str] = {}
        for cell, _ in Counter(cells).most_common():
            number = next(iter(readings(cell).values()), None)
            keys[cell] = (np.inf, fold(cell).removesuffix(".")) if number is None else (number, "")
            spellings.setdefault(keys[cell], tidy(cell))
        numbers = {key: number for number, key in enumerate(sorted(spellings))}
        return [spellings[key] for key in numbers], np.array([numbers[keys[cell]] for cell in cells])

    def _sample(self, column: int) -> list[str]:
        return [cell for cell in self._columns[column][:: len(self) // 100 | 1] if cell]

    def _numbers(self, column: int) -> NDArray[np.float64]:
        cells = self._columns[column]
        if not self._has_commas and "_" not in "".join(cells):  # Python reads 1_0 as a number
            with suppress(ValueError):
                values = np.array(cells, np.float64)
                if (np.abs(values) <= LARGEST).all():
                    return values
        marks = proven_marks(cells) or self._marks
        known: dict[str, float] = {}
        for row, cell in enumerate(cells):
            if cell not in known:
                known[cell] = self._number(row, column, marks)
        return np.array([known[cell] for cell in cells])

    def _number(self, row: int, column: int, marks: set[str]) -> float:
        cell = self._columns[column][row]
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
    def _has_commas(self) -> bool:
        """In any number."""
        return any("," in cell and is_number(cell) for cell in chain.from_iterable(self._columns))

    @cached_property
    def _marks(self) -> set[str]:
        """For a column that does not prove its own decimal mark: the file's. None is known if it is left open."""
        if not self._has_commas:
            return {"."}
        if marks := proven_marks(chain.from_iterable(self._columns)):
            return marks
        has_points = any("." in cell and is_number(cell) for cell in chain.from_iterable(self._columns))
        return {","} if self._separator == ";" and not has_points else set()  # semicolons are there to free the comma

    def _column(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self._header[column]})" if self._header[column] else "")

    def _place(self, row: int, column: int) -> str:
        return f"{self.filename}, line {self.lines[row]}, {self._column(column)}"

    def _not_a_number(self, row: int, column: int) -> str:
        cell = self._columns[column][row]
        return self._place(row, column) + (f": {cell[:40]!r} is not a number" if cell else " is empty")


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
