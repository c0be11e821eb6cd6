"""Each column's role and kind: what the person has said, and a guess for the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.guessing import Guess, guess
from knobnet_service.tasks.tables.table import Table
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import ColumnRole, TableChoices


@dataclass(frozen=True)
class Roles:
    """Columns count from 0."""

    inputs: list[int]
    targets: list[int]
    useless: list[int]  # left out unasked
    kinds: list[Guess]  # of every column
    lenient: set[int]  # said to be numbers, so that their words are gaps

    def of(self, column: int) -> ColumnRole:
        return "target" if column in self.targets else "input" if column in self.inputs else "left out"


def assign(table: Table, targets: Sequence[str | int] | None, choices: TableChoices) -> Roles:
    """With None for `targets`, it is the last column that could be an input."""

    def find(names: Sequence[str | int]) -> list[int]:
        return [table.find(name) for name in names]

    gaps = Gaps(choices.gaps)
    kinds = [guess(table, column, gaps) for column in range(table.width)]
    ignored, categories, numbers = set(find(choices.ignore)), set(find(choices.categories)), set(find(choices.numbers))
    kept = {*find(choices.keep), *categories, *numbers}
    if both := categories & numbers:
        raise KnobnetError(f"{table.describe(min(both))} cannot be both numbers and a category.")
    wanted = [at for at in range(table.width) if at not in ignored and (at in kept or not kinds[at].useless)]
    target_columns = wanted[-1:] if targets is None else find(targets)
    for column in categories | set(target_columns if choices.labels else ()):
        kinds[column] = replace(kinds[column], kind="category", unit="")
    for column in numbers:
        kinds[column] = replace(kinds[column], kind="number")

    others = sorted(set(range(table.width)) - set(target_columns) - ignored)
    inputs = find(choices.inputs) or sorted(set(wanted) - set(target_columns))
    if not inputs:  # 1, 2, 3 … is then what the target depends on
        counting = set(others) - table.row_numbers()
        inputs = sorted(at for at in counting if table.plain_numbers(at) is not None)
    for column, uses in Counter(inputs + target_columns).most_common(1):
        if uses > 1:
            raise KnobnetError(f"{table.describe(column)} is chosen twice. A column is one input or one target.")
    useless = [] if choices.inputs else sorted(set(others) - set(inputs))
    return Roles(inputs, target_columns, useless, kinds, numbers)
