"""Rows that a finished network is asked about: as they are in its table, or as its own inputs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.tasks.tables import layout
from knobnet_service.tasks.tables.encoding import encode, fill, gaps_and_unseen_words, parts
from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.numerals import is_number
from knobnet_service.tasks.tables.reading import skipped_rows
from knobnet_service.tasks.tables.rows import SAMPLE, Row, read_rows
from knobnet_service.tasks.tables.table import Table, name_key, word_key
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import counted
from knobnet_shared.tables import Decision, Encoding, InputColumn


class Questions(NamedTuple):
    inputs: Array
    decisions: list[Decision]


def read_questions(content: bytes, filename: str, network: Network) -> Questions:
    if not network.encoding:
        return questions(layout.read_table(content, filename), network)
    rows, separator = read_rows(content, filename)
    header, start = _find_header(rows, network.encoding)
    has_units = bool(header and rows[start:] and _is_units(header, rows[start], network))
    return questions(layout.lay_out(filename, header, rows[start:], separator, has_units), network)


def questions(table: Table, network: Network) -> Questions:
    encoding = network.encoding
    if encoding and not _holds_own_inputs(table, encoding):
        for form in (table, table.without_empty_columns()):
            if (places := _places(form, encoding)) is not None:
                inputs = encode(form, encoding, places)
                decisions = skipped_rows(form) + gaps_and_unseen_words(form, encoding, places, inputs)
                return Questions(fill(encoding, inputs), decisions)
    table = table.without_empty_columns()
    return Questions(table.numbers(_own_columns(table, network)), skipped_rows(table))


def labels(network: Network, outputs: Array) -> list[str]:
    """Each row's class. A lone output stands for the second of two."""
    chosen = outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(int)
    return [network.classes[number] for number in chosen]


def _find_header(rows: list[Row], encoding: Encoding) -> tuple[Row | None, int]:
    """A few rows full of gaps say little about a table's form, so what the network knows of it comes first."""
    names = {name_key(name) for column in encoding.columns for name in (column.name, *column.input_names)}
    named = [sum(name_key(cell) in names and not is_number(cell) for cell in row.cells) for row in rows[: SAMPLE // 2]]
    if 2 * max(named) >= len(encoding.columns):
        start = named.index(max(named))
        return rows[start], start + 1
    header, start = layout.find_header(rows)
    if layout.is_pandas_header(rows):
        return header, start
    if header and sum(map(bool, header.cells)) < len(encoding.columns) <= header.width:
        header = None
    gaps, words = Gaps(encoding.gaps), {word_key(word) for column in encoding.columns for word in column.words}
    for at, row in enumerate(rows[:start]):
        telling = any(word_key(cell) in words or gaps.among_words(cell) for cell in row.cells if cell)
        touches_data = not header and rows[min(start, len(rows) - 1)].line - row.line <= start - at
        if row.width >= len(encoding.columns) and (telling or touches_data):
            return None, at
    return header, start


def _is_units(header: Row, row: Row, network: Network) -> bool:
    if not (encoding := network.encoding) or len(header.cells) < 2:
        return False
    by_name = {name_key(column.name): column for column in encoding.columns}
    columns = [by_name.get(name_key(name)) for name in header.cells]
    amounts = encoding.targets if len(columns) == encoding.width and not network.classes else []
    numeric = [not column.words if column else at in amounts for at, column in enumerate(columns, start=1)]
    known = [
        word_key(cell) in map(word_key, column.words) if column else is_number(cell)
        for cell, column in zip(row.cells, columns, strict=False)
    ]
    return layout.is_units(row.cells, numeric, known)


def _holds_own_inputs(table: Table, encoding: Encoding) -> bool:
    """Whether the words are spelt out as inputs already."""
    if not encoding.has_words:
        return False
    if None not in table.headed(encoding.input_names):
        return True
    if table.width != len(encoding.input_names) or any(table.plain_numbers(at) is None for at in range(table.width)):
        return False
    inputs = table.numbers()
    return all(np.allclose(inputs[:, part].sum(axis=1), 1, atol=0.02) for it, part in parts(encoding) if it.words)


def _places(table: Table, encoding: Encoding) -> list[int] | None:
    """By name, or else by position: in the whole table, without its targets, or with nothing but the inputs."""
    named = table.headed([column.name for column in encoding.columns])
    if None not in named:
        return [place for place in named if place is not None]
    positions, targets = [column.position for column in encoding.columns], sorted(encoding.targets)
    ranks = {position: rank for rank, position in enumerate(sorted(positions))}
    forms = [
        (encoding.width, [position - 1 for position in positions]),
        (encoding.width - len(targets), [at - 1 - int(np.searchsorted(targets, at)) for at in positions]),
        (len(positions), [ranks[position] for position in positions]),
    ]
    if not encoding.has_words:  # just the inputs are then the network's own, in its order
        forms.insert(0, (len(positions), list(range(len(positions)))))
    for skipped in {0, len(table.row_numbers())}:
        for width, places in forms:
            if width + skipped == table.width:
                shifted = [place + skipped for place in places]
                if _agrees(table, encoding.columns, named, shifted):
                    return shifted
    if any(place is not None for place in named):
        raise _missing(table, encoding.columns[named.index(None)].name)
    return None


def _agrees(table: Table, columns: Sequence[InputColumn], named: Sequence[int | None], places: Sequence[int]) -> bool:
    """A header must not contradict the positions, and a whole table that lacks an input is not the inputs alone."""
    if any(found not in (None, place) for found, place in zip(named, places, strict=True)):
        return False
    doubled = [
        not table.header[place] or column.name.startswith(table.header[place])
        for column, found, place in zip(columns, named, places, strict=True)
        if found is None
    ]
    return all(doubled) or all(found is None for found in named)


def _own_columns(table: Table, network: Network) -> list[int]:
    """By name, if the model knows its inputs' names and the header has them. Otherwise by position."""
    named = table.headed(network.input_names)
    if named and None not in named:
        return [column for column in named if column is not None]
    columns = sorted(set(range(table.width)) - table.row_numbers())
    if any(found not in (None, column) for found, column in zip(named, columns, strict=False)):
        raise _missing(table, network.input_names[named.index(None)])
    if len(columns) == network.input_size:
        return columns
    takes, has = counted(network.input_size, "input"), counted(len(columns), "column")
    cure = "Keep only the inputs, in the model's order." if len(columns) > network.input_size else ""
    if (network.input_size, len(columns)) == (1, 2):
        cure = "Keep only the input, and write 0.5 rather than 0,5."
    if network.encoding:
        names = ", ".join(column.name for column in network.encoding.columns[:30])
        cure = f"Give the rows as they are in its table, or under a header with: {names}."
    raise KnobnetError(f"The model takes {takes}, but {table.filename} has {has}. {cure}".strip())


def _missing(table: Table, name: str) -> KnobnetError:
    return KnobnetError(f"The model needs one column {name!r}. {table.filename} has: {table.listing()}.")
