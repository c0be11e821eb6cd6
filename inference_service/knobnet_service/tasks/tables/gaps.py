"""Which cells say nothing."""

from collections.abc import Iterable

from knobnet_service.tasks.tables.numerals import is_number

_AMONG_NUMBERS = {"-", "--", "–", "—", ".", "None"}  # in a category these may be words, as in + and -
_SODIUM = "Na"


class Gaps:
    def __init__(self, spellings: Iterable[str]) -> None:
        self._spellings = {"", *(spelling.strip().casefold() for spelling in spellings)}
        self.has_numbers = any(map(is_number, self._spellings))  # such as -999

    def among_words(self, cell: str) -> bool:
        return cell.casefold() in self._spellings and cell != _SODIUM

    def among_numbers(self, cell: str) -> bool:
        return cell.casefold() in self._spellings or cell in _AMONG_NUMBERS
