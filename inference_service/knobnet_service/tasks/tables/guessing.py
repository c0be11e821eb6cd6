"""What a column holds, and whether a network could learn anything from it."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.numerals import is_number
from knobnet_service.tasks.tables.table import Table, fold, word_key
from knobnet_shared.tables import ColumnKind

USUAL_WORDS = 64  # a category with more is only an input on request
FEW_VALUES = 12  # 2, 3, 4 and "5more" are a category; among many different numbers a word is a typo
LEAST_COUNTED = 8  # rows that must count up before they are taken for row numbers
SAMPLE = 2000  # different cells by which a column is judged

_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{2,4}|\d\d?:\d\d|\d{4}-(0\d|1[0-2])$"
    r"|\d\d?\.?[ -][^\W\d]{3,9}\.?,?[ -]\d{2,4}|([^\W\d]{3,9},? )?[^\W\d]{3,9}\.? \d\d?, \d{4})(?!\d)"
)
_AFFIXED = re.compile(r"[+-]?([^\w\s.,+-]{0,3})\s?[+-]?\d[\d.,' ]*?\s?([^\d\s.,'][^\d]{0,11}[23]?)?")
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|#|no\.?|nr\.?|index|idx|key|row.?(names?|number|no)?|unnamed: 0"
    r"|(sample|case|serial|record|student|customer|order|ticket).?(id|number|no\.?|nr\.?))|.*[a-z]I[Dd]"
)
_TEXT_NAME = re.compile(r"((first|last|full|given|family|sur).?)?name|comments?|notes?|remarks?|description", re.I)
_MEASURE_NAME = re.compile(r"[a-hj-z]\d*|(?i:(time|age|step|second|minute|hour|day|week|month|year)s?(\W.*|_.*)?)")
_SERIAL_DATES = (36_526, 55_000)  # the years 2000 to 2050, as spreadsheets count days
_SERIAL_SPAN = 1100  # days. Wages of that size differ by more


@dataclass(frozen=True)
class Guess:
    kind: ColumnKind
    unit: str = ""
    useless: str = ""  # why it is no input, if so: "it holds dates"
    dated: bool = False


def guess(table: Table, column: int, gaps: Gaps) -> Guess:
    """A column of numbers may still hold typos. They are refused when it is read."""
    if table.plain_numbers(column) is not None:
        return Guess("number", useless=_about_numbers(table, column, gaps))
    counts = Counter({cell: n for cell, n in Counter(table.cells(column)).items() if not gaps.among_words(cell)})
    if not counts:
        return Guess("number", useless="it is empty")
    sample = Counter(dict(list(counts.items())[:: len(counts) // SAMPLE + 1]))
    filled = Counter({cell: n for cell, n in sample.items() if not gaps.among_numbers(cell)})
    words = Counter({cell: n for cell, n in filled.items() if not is_number(cell)})
    if filled and not words:
        return Guess("number", useless=_about_numbers(table, column, gaps))
    if 2 * sum(n for cell, n in words.items() if _DATE.match(cell)) > filled.total():
        return Guess("category", useless="it holds dates or times", dated=True)
    if unit := _unit(words, filled):
        return Guess("number", unit)
    if filled and _has_typos(words, filled):
        return Guess("number")
    return Guess("category", useless=_about_words(table.names[column], counts))


def _unit(words: Counter[str], filled: Counter[str]) -> str:
    """The one currency or unit that most cells have beside their number."""
    units: Counter[str] = Counter()
    for cell, count in words.items():
        if (match := _AFFIXED.fullmatch(cell)) and bool(match[1]) != bool(match[2]):
            units[match[1] or match[2]] += count
    if len(units) != 1 or len(filled) < 2:
        return ""
    ((unit, count),) = units.items()
    return unit if 2 * count > filled.total() and unit[0] not in "+-<>~" else ""


def _has_typos(words: Counter[str], filled: Counter[str]) -> bool:
    """Whether it is meant as numbers, rather than as a category or as codes of which some are numbers."""
    numbers = filled - words
    if len(filled) > FEW_VALUES:
        nearly = sum(count for cell, count in words.items() if _is_nearly_a_number(cell))
        if 2 * nearly > words.total() and 2 * (nearly + numbers.total()) > filled.total():
            return numbers.total() > 0 or any("." in cell or " " in cell for cell in words)  # 9a and 10b are neither
    if words.total() > numbers.total():
        return False
    if len(filled) <= FEW_VALUES:
        return max(words.values()) < 3
    codes = all(map(str.isdecimal, numbers)) and len(words) >= 4 and 8 * words.total() > filled.total()
    return not codes


def _is_nearly_a_number(cell: str) -> bool:
    """As (12.5), <0.1 and 3 kg are."""
    return _AFFIXED.fullmatch(cell) is not None


def _about_words(name: str, counts: Counter[str]) -> str:
    if len(counts) > SAMPLE:
        return "it holds names, codes or free text"
    words: Counter[tuple[float, str]] = Counter()
    for cell, count in counts.items():
        words[word_key(cell)] += count
    different, rows = len(words), words.total()
    if different == 1:
        return "it has only one word"
    once = sum(count == 1 for count in words.values())
    wordy = sum(len(text.split()) for _, text in words) >= 5 * different and 2 * once >= different
    named = (_ID_NAME.fullmatch(name) or _TEXT_NAME.fullmatch(fold(name))) and different > FEW_VALUES
    if different == rows or wordy or named or (2 * different > rows and different > 8):
        return "it holds names, codes or free text"
    return f"it has {different:,} different words" if different > USUAL_WORDS else ""


def _about_numbers(table: Table, column: int, gaps: Gaps) -> str:
    values = table.plain_numbers(column)
    if values is None:
        cells = [cell.removesuffix(".0") for cell in table.cells(column) if not gaps.among_numbers(cell)]
        if not all(cell.isascii() and cell.isdecimal() and len(cell) < 40 for cell in cells):
            return ""
        values = np.array(cells, np.float64)
    if (values % 1).any() or values.min() < 0:
        return ""
    name, different, low, high = table.header[column], len(np.unique(values)), values.min(), values.max()
    counts_up = different == len(values) == high - low + 1 and len(values) >= LEAST_COUNTED
    if column in table.row_numbers() or (counts_up and not _MEASURE_NAME.fullmatch(name) and not 1 < low < 2100):
        return "it numbers the rows"
    if _ID_NAME.fullmatch(name) and (2 * different > len(values) or different > USUAL_WORDS):
        return "it holds ids"
    if different < LEAST_COUNTED:
        return ""
    if not name and column == 0 and 10 * different >= 9 * len(values) and np.median(values) >= 100_000:
        return "it holds ids"
    serial = _SERIAL_DATES[0] <= low and high <= min(_SERIAL_DATES[1], low + _SERIAL_SPAN)
    months, days = values // 100 % 100, values % 100
    run_together = low > 1900_00_00 and high < 2100_00_00 and ((months - 1) % 100 < 12).all() and days.max() <= 31
    return "it holds dates" if serial or run_together else ""
