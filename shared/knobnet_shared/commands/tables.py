"""Looking at a table before it becomes a challenge."""

from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.commands.base import Command
from knobnet_shared.tables import TableChoices, TablePreview


@dataclass(frozen=True)
class PreviewTable(Command[TablePreview]):
    """How AddChallenge would read the attached file. With no targets, the last usable column is the target."""

    only_reads: ClassVar[bool] = True
    filename: str
    targets: tuple[str | int, ...] | None = None
    choices: TableChoices = field(default_factory=TableChoices)
