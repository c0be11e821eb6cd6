"""Tables in a notebook: files and pandas DataFrames, read as `knobnet challenge add` and `knobnet predict` do."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from knobnet_service.network import Array, Network
from knobnet_service.tasks import tables
from knobnet_service.tasks.challenges import Challenge, table_drafts
from knobnet_service.tasks.challenges.sources.table import choose
from knobnet_service.tasks.formats.containers import read_file
from knobnet_service.tasks.tables import asking
from knobnet_service.tasks.tables.rows import cell_text
from knobnet_service.tasks.tables.table import tidy
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import GAPS, Decision, TableChoices

Columns = str | int | Iterable[str | int]  # names, or positions from 1


class DataFrame(Protocol):
    """What is needed of pandas' own, which is slow to import."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


@dataclass(frozen=True, eq=False)
class Answers:
    inputs: Array  # the rows, as the network took them
    outputs: Array
    labels: list[str] | None  # a classifier's
    decisions: Sequence[Decision]


def read_table(
    source: str | os.PathLike[str] | DataFrame,
    targets: Columns,
    *,
    inputs: Columns = (),
    ignore: Columns = (),
    keep: Columns = (),
    categories: Columns = (),
    numbers: Columns = (),
    labels: bool = False,
    gaps: Sequence[str] = GAPS,
    drop_gaps: bool = False,
    keep_totals: bool = False,
    header_rows: int | None = None,
    hidden: Sequence[int] | None = None,
    activation: str | None = None,
    test: float = 0.2,
    seed: int = 0,
) -> Challenge:
    """A challenge that is stored nowhere. `test` is the share of the rows that is kept out of training."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        table = tables.read_table(read_file(path), path.name, header_rows, not keep_totals)
    else:
        table = _from_frame(source)

    def named(columns: Columns) -> tuple[str, ...]:
        return tuple(map(str, [columns] if isinstance(columns, str | int) else columns))

    chosen = named(inputs), named(ignore), named(keep), named(categories), named(numbers)
    cases = choose(table, named(targets), TableChoices(*chosen, labels, named(gaps), drop_gaps))
    return table_drafts.unsaved("table", cases, table_drafts.Plan(hidden, activation, test, 0, seed))


def predict_table(network: Network, source: str | os.PathLike[str] | DataFrame) -> Answers:
    """The rows may be as in the table that the network learnt from, with or without its target."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        inputs, decisions = asking.read_questions(read_file(path), path.name, network)
    else:
        inputs, decisions = asking.questions(_from_frame(source), network)
    outputs = network.predict(inputs)
    return Answers(inputs, outputs, asking.labels(network, outputs) if network.classes else None, decisions)


def _from_frame(frame: DataFrame) -> tables.Table:
    """Its index is left out. Its rows count as lines, from 1."""
    if not (hasattr(frame, "columns") and hasattr(frame, "items")):
        raise KnobnetError(f"A table is a file's path or a pandas DataFrame, not a {type(frame).__name__}.")
    names: list[str] = []
    columns: list[Sequence[str]] = []
    for name, values in frame.items():
        names.append(tidy(str(name)))
        columns.append(["" if gap else cell_text(it).strip() for it, gap in zip(values, values.isna(), strict=True)])
    if not columns or not columns[0]:
        raise KnobnetError("The DataFrame is empty.")
    return tables.Table("the DataFrame", names, columns, list(range(1, len(columns[0]) + 1)), None)
