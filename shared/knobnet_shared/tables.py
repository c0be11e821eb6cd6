"""What is said about a table: how it should be read, how it was read, and how its rows become a network's inputs."""

from dataclasses import dataclass, field
from typing import Literal

ColumnRole = Literal["input", "target", "left out"]
ColumnKind = Literal["number", "category"]
DecisionKind = Literal[
    "units row", "totals row", "no target", "incomplete", "left out", "category", "unit", "gaps", "unseen", "few values"
]

GAPS = ("NA", "n/a", "#N/A", "NaN", "?", "null")  # in any letter case, and besides the empty cell


@dataclass(frozen=True)
class TableChoices:
    """What a person says in place of the guesses. A text is a column's name or position, a number its position."""

    inputs: tuple[str | int, ...] = ()  # just these, in this order
    ignore: tuple[str | int, ...] = ()
    keep: tuple[str | int, ...] = ()  # inputs, although they look like ids, dates or free text
    categories: tuple[str | int, ...] = ()
    numbers: tuple[str | int, ...] = ()  # a word in one of these is a gap
    labels: bool = False  # the target's numbers name classes
    gaps: tuple[str, ...] = GAPS
    drop_gaps: bool = False  # leave out the rows that have any
    keep_totals: bool = False  # a last row that says "Total" is a case
    header_rows: int | None = None  # 0: none. 1: names. 2: names and units


@dataclass(frozen=True)
class Decision:
    """Something that Knobnet did with a table unasked."""

    kind: DecisionKind
    column: str | None
    count: int  # of the rows, columns, cells or words that it concerns
    text: str


@dataclass(frozen=True)
class InputColumn:
    """A column of numbers is one input. A category has an input for each word: 1 for the row's word, else 0."""

    name: str
    position: int  # in the table, from 1
    words: list[str] = field(default_factory=list)
    unit: str = ""  # typed beside the numbers, as in $5 or 3 cm
    lenient: bool = False  # any word among its numbers is a gap
    gap: list[float] = field(default_factory=list)  # its inputs for a gap: their averages in the training rows

    @property
    def input_names(self) -> list[str]:
        return [f"{self.name[:80]} = {word[:110]}" for word in self.words] or [self.name]


@dataclass(frozen=True)
class Encoding:
    columns: list[InputColumn]  # in the order of the inputs
    width: int  # of the whole table
    targets: list[int]  # their positions
    gaps: list[str]  # what stands for a gap

    @property
    def input_names(self) -> list[str]:
        return [name for column in self.columns for name in column.input_names]

    @property
    def has_words(self) -> bool:
        return any(column.words for column in self.columns)


@dataclass(frozen=True)
class ColumnPreview:
    position: int
    name: str
    role: ColumnRole
    kind: ColumnKind
    cells: list[str]  # the first few


@dataclass(frozen=True)
class TablePreview:
    columns: list[ColumnPreview]  # of a very wide table, only some
    width: int
    header_rows: int
    gaps: list[str]
    summary: str
    decisions: list[Decision]
    problem: str | None  # why it cannot be a challenge yet
