"""A table as something to learn from, with every decision that this took."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array
from knobnet_service.tasks.tables.encoding import encode, gaps_in, some_of
from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.guessing import FEW_VALUES
from knobnet_service.tasks.tables.roles import Roles
from knobnet_service.tasks.tables.table import Table
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import counted
from knobnet_shared.tables import Decision, Encoding, InputColumn, TableChoices

MAX_WORDS = 1000  # in one category


class Reading(NamedTuple):
    inputs: Array  # NaN for a gap
    targets: Array  # or each row's class, as its number
    target_names: list[str]
    classes: list[str]  # also for a target of 0 and 1, which stays one column of numbers
    encoding: Encoding  # without the values for gaps, which wait for the split
    decisions: list[Decision]


def read(table: Table, roles: Roles, choices: TableChoices) -> Reading:
    _require_roles(table, roles)
    gaps, decisions = Gaps(choices.gaps), skipped_rows(table)
    table = _without_gaps(table, roles, roles.targets, gaps, decisions)
    if choices.drop_gaps:
        table = _without_gaps(table, roles, roles.inputs, gaps, decisions)
    decisions += _left_out(table, roles)
    names = dict(zip(roles.inputs, _names(table, roles.inputs), strict=True))
    columns = [_input_column(table, at, name, roles, gaps) for at, name in names.items()]
    encoding = Encoding(columns, table.width, [at + 1 for at in roles.targets], list(choices.gaps))
    inputs = encode(table, encoding, roles.inputs)
    for column in columns:
        if column.words:
            text = f"{column.name} is a category of {counted(len(column.words), 'word')} ({some_of(column.words)})."
            decisions.append(Decision("category", column.name, len(column.words), text))
    for at in roles.inputs + roles.targets:
        if unit := roles.kinds[at].unit:
            count = sum(unit in cell for cell in table.cells(at))
            text = f"{table.names[at]} is read as numbers, without the {unit!r} in {counted(count, 'cell')}."
            decisions.append(Decision("unit", table.names[at], count, text))
    decisions += gaps_in(encoding, inputs)
    targets, classes = _targets(table, roles, gaps, decisions)
    return Reading(inputs, targets, _names(table, roles.targets), classes, encoding, decisions)


def skipped_rows(table: Table) -> list[Decision]:
    units = Decision("units row", None, 1, f"Skipped 1 row of units, in line {table.units_line}.")
    totals = Decision("totals row", None, 1, f"Skipped 1 row of totals, in line {table.totals_line}.")
    return [units] * bool(table.units_line) + [totals] * bool(table.totals_line)


def _require_roles(table: Table, roles: Roles) -> None:
    if not roles.targets:
        raise KnobnetError(f"Say which columns of {table.filename} to predict. It has: {table.listing()}.")
    if not roles.inputs:
        causes = [f" {decision.text}" for decision in _left_out(table, roles)[:3]]
        raise KnobnetError(
            f"{table.filename} has no column left for the inputs. It has: {table.listing()}.{''.join(causes)}"
        )
    for column in roles.targets:
        if roles.kinds[column].kind == "category" and len(roles.targets) > 1:
            raise KnobnetError(f"{table.describe(column)} holds classes, so it must be the only target.")


def _without_gaps(table: Table, roles: Roles, columns: list[int], gaps: Gaps, decisions: list[Decision]) -> Table:
    missing = np.zeros(len(table), bool)
    for column in columns:
        missing |= _gaps_of(table, column, roles, gaps)
    count, in_target = int(missing.sum()), columns == roles.targets
    lack = f"no {some_of([table.names[at] for at in columns])}" if in_target else "a gap"
    if count == len(table):
        raise KnobnetError(f"{table.filename}: every row has {lack}, so nothing is left to learn from.")
    if not count:
        return table
    lines = some_of([str(table.lines[row]) for row in np.flatnonzero(missing)[:10]])
    text = f"Left out {counted(count, 'row')} with {lack} (line{'s' * (count > 1)} {lines})."
    decisions.append(Decision("no target" if in_target else "incomplete", None, count, text))
    return table.only(~missing)


def _gaps_of(table: Table, column: int, roles: Roles, gaps: Gaps) -> NDArray[np.bool_]:
    if roles.kinds[column].kind == "number":
        return np.isnan(table.numbers_with_gaps(column, gaps, roles.kinds[column].unit, column in roles.lenient))
    return np.array([gaps.among_words(cell) for cell in table.cells(column)])


def _left_out(table: Table, roles: Roles) -> list[Decision]:
    return [
        Decision("left out", table.names[at], 1, f"{table.names[at]} is left out: {roles.kinds[at].useless}.")
        for at in roles.useless
    ]


def _input_column(table: Table, column: int, name: str, roles: Roles, gaps: Gaps) -> InputColumn:
    if roles.kinds[column].kind == "number":
        return InputColumn(name, column + 1, unit=roles.kinds[column].unit, lenient=column in roles.lenient)
    words = table.words(column, gaps)
    if not 1 <= len(words) <= MAX_WORDS:
        raise KnobnetError(
            f"{table.describe(column)} has {len(words):,} different words, but a category has 1 to {MAX_WORDS:,}. "
            "Leave it out."
        )
    return InputColumn(name, column + 1, words)


def _targets(table: Table, roles: Roles, gaps: Gaps, decisions: list[Decision]) -> tuple[Array, list[str]]:
    first = roles.targets[0]
    if roles.kinds[first].kind == "category":
        classes, numbers = table.labels(first)
        if len(classes) < 2:
            cause = f"every row says {classes[0]!r}, so there is nothing to tell apart"
            raise KnobnetError(f"{table.describe(first)}: {cause}")
        return numbers.astype(np.float64), classes
    values = np.column_stack([table.numbers_with_gaps(at, gaps, roles.kinds[at].unit) for at in roles.targets])
    different = np.unique(values) if len(roles.targets) == 1 else np.empty(0)
    if different.tolist() == [0, 1]:
        return values, [table.cells(first)[int(np.argmax(values[:, 0] == bit))] for bit in (0, 1)]
    if 2 <= len(different) <= min(FEW_VALUES, len(table) // 5) and not (different % 1).any():
        name, shown = table.names[first], some_of([f"{value:.0f}" for value in different])
        text = f"{name} has only {len(different)} values ({shown}). They are read as amounts, not as classes."
        decisions.append(Decision("few values", name, len(different), text))
    return values, []


def _names(table: Table, columns: Sequence[int]) -> list[str]:
    """A name that occurs twice among these columns gets its position added."""
    uses = Counter(table.names[column] for column in columns)
    return [table.names[at] if uses[table.names[at]] == 1 else f"{table.names[at]} ({at + 1})" for at in columns]
