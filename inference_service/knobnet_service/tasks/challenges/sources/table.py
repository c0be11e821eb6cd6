"""Cases from a spreadsheet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from knobnet_service.tasks.challenges.cases import Cases, Provenance, one_hot
from knobnet_service.tasks.challenges.spec import Data
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.tables import Table, read_table, reading
from knobnet_service.tasks.tables.roles import Roles, assign
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import TableChoices

SHIPPED = {"penguins": "species", "concrete": "strength"}  # and their targets. tables-licence.txt has their credit


def read(data: Data, folder: Path) -> Cases:
    """A table with nothing but numbers for inputs is taken whole, as a file of version 1 expects."""
    path = folder / str(data.file)
    if not path.is_file():
        raise KnobnetError(f"there is no file {path.name} beside the challenge file")
    if not data.outputs:
        raise KnobnetError('outputs is missing; name the columns to predict, as in outputs = ["price"]')
    with path.open("rb") as file:
        table = read_table(file.read(limits.FILE_BYTES + 1), path.name)
    choices = TableChoices(tuple(data.inputs), labels=data.labels)
    roles = assign(table, data.outputs, choices)
    others = sorted({*roles.inputs, *roles.useless} - table.row_numbers())
    if roles.useless and all(roles.kinds[at].kind == "number" and "" not in table.cells(at) for at in others):
        roles = replace(roles, inputs=others, useless=[])
    return replace(as_cases(table, roles, choices), image=data.image)


def shipped(data: Data, folder: Path) -> Cases:
    path = Path(__file__).with_name(f"{data.source}.csv")
    return choose(read_table(path.read_bytes(), path.name), [SHIPPED[data.source]], TableChoices(tuple(data.inputs)))


def choose(table: Table, targets: Sequence[str | int], choices: TableChoices) -> Cases:
    return as_cases(table, assign(table, targets, choices), choices)


def as_cases(table: Table, roles: Roles, choices: TableChoices) -> Cases:
    inputs, targets, target_names, classes, encoding, decisions = reading.read(table, roles, choices)
    names = encoding.input_names, target_names
    if targets.ndim > 1:
        return Cases(inputs, targets, *names, table=Provenance(encoding, decisions, classes))
    with blame(table.describe(roles.targets[0])):
        if roles.kinds[roles.targets[0]].dated and not choices.labels and not choices.categories:
            raise KnobnetError("it holds dates or times, which are neither amounts nor classes")
        return Cases(
            inputs, one_hot(targets.astype(int), len(classes)), *names, classes, table=Provenance(encoding, decisions)
        )
