"""Cases from a spreadsheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from knobnet_service.tasks.challenges.cases import Cases, one_hot
from knobnet_service.tasks.challenges.spec import Data
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.tables import Table, read_table
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError


def read(data: Data, folder: Path) -> Cases:
    path = folder / str(data.file)
    if not path.is_file():
        raise KnobnetError(f"there is no file {path.name} beside the challenge file")
    if not data.outputs:
        raise KnobnetError('outputs is missing; name the columns to predict, as in outputs = ["price"]')
    with path.open("rb") as file:
        table = read_table(file.read(limits.FILE_BYTES + 1), path.name)
    return replace(choose(table, data.outputs, data.inputs, labels=data.labels), image=data.image)


def choose(
    table: Table, targets: Sequence[str], inputs: Sequence[str] = (), ignore: Sequence[str] = (), labels: bool = False
) -> Cases:
    """Unless they are named, the inputs are all the other columns. `labels` takes a column of numbers as classes."""
    if not targets:
        raise KnobnetError(f"Say which columns of {table.filename} to predict. It has: {table.listing()}.")
    target_columns = [table.find(name) for name in targets]
    ignored = {table.find(name) for name in ignore} | table.row_numbers()
    others = sorted(set(range(table.width)) - set(target_columns) - ignored)
    input_columns = [table.find(name) for name in inputs] or others
    if not input_columns:
        raise KnobnetError(f"{table.filename} has no column left for the inputs. It has: {table.listing()}.")
    column, uses = Counter(input_columns + target_columns).most_common(1)[0]
    if uses > 1:
        raise KnobnetError(f"{table.describe(column)} is chosen twice. A column is one input or one target.")

    text = [column for column in target_columns if labels or table.is_text(column)]
    if text and len(target_columns) > 1:
        raise KnobnetError(f"{table.describe(text[0])} holds classes, so it must be the only target.")
    for column in input_columns:
        if table.lacks_numbers(column):
            cure = "Inputs must be numbers: change the column, or leave it out"
            raise KnobnetError(f"{table.complaint(column)}. {cure} (--ignore {column + 1}).")
    names = _names(table, input_columns), _names(table, target_columns)
    if not text:
        values = table.numbers(input_columns + target_columns)
        return Cases(values[:, : len(input_columns)], values[:, len(input_columns) :], *names)
    classes, numbers = table.labels(text[0])
    with blame(table.describe(text[0])):
        if len(classes) < 2:
            raise KnobnetError(f"every row says {classes[0]!r}, so there is nothing to tell apart")
        one_of_many = one_hot(numbers, len(classes))
    return Cases(table.numbers(input_columns), one_of_many, *names, classes)


def _names(table: Table, columns: Sequence[int]) -> list[str]:
    """A name that occurs twice among these columns gets its position added."""
    uses = Counter(table.names[column] for column in columns)
    return [table.names[at] if uses[table.names[at]] == 1 else f"{table.names[at]} ({at + 1})" for at in columns]
