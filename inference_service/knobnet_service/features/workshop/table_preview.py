"""How a table would be read, for the page that makes a challenge of it."""

from pathlib import PurePath

from knobnet_service.runtime import Caller, Feature, Jobs, handles
from knobnet_service.tasks.challenges.sources.table import as_cases
from knobnet_service.tasks.tables import read_table
from knobnet_service.tasks.tables.encoding import some_of
from knobnet_service.tasks.tables.roles import assign
from knobnet_shared.commands.tables import PreviewTable
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import counted
from knobnet_shared.tables import ColumnPreview, Decision, TablePreview

ROWS_SHOWN = 4
COLUMNS_SHOWN = 100  # of a wider table, the first and the last half of these
DECISIONS_SHOWN = 200


class TablePreviews(Feature):
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    @handles
    async def preview(self, command: PreviewTable, caller: Caller) -> TablePreview:
        return await self._jobs.run("slow", _preview, command, caller.file)


def _preview(command: PreviewTable, content: bytes) -> TablePreview:
    """What another choice can mend is a `problem`, so that the columns are there to choose from."""
    choices = command.choices
    table = read_table(content, PurePath(command.filename).name, choices.header_rows, not choices.keep_totals)
    roles = assign(table, command.targets, choices)
    summary, decisions, problem = "", list[Decision](), None
    try:
        cases = as_cases(table, roles, choices)
        decisions = list(cases.decisions[:DECISIONS_SHOWN])
        classes = f" ({len(cases.classes)} classes: {some_of(cases.classes)})" if cases.classes else ""
        rows, inputs = counted(len(cases.inputs), "row"), counted(len(cases.input_names), "input")
        summary = f"{rows}: {some_of(cases.output_names)}{classes} from {inputs}."
    except KnobnetError as error:
        problem = str(error)
    every = range(table.width)
    shown = sorted({*every[: COLUMNS_SHOWN // 2], *every[-COLUMNS_SHOWN // 2 :], *roles.targets[:COLUMNS_SHOWN]})
    columns = [
        ColumnPreview(
            at + 1,
            table.names[at],
            roles.of(at),
            roles.kinds[at].kind,
            [cell[:40] for cell in table.cells(at)[:ROWS_SHOWN]],
        )
        for at in shown
    ]
    header_rows = 2 if table.units_line else int(any(table.header))
    return TablePreview(columns, table.width, header_rows, list(choices.gaps), summary, decisions, problem)
