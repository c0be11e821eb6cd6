"""The one table that every benchmark reports into."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    beside: str = ""  # the yardstick, from the same run
    goal: str = ""
    met: bool | None = None  # None where there is no goal


def show(rows: Iterable[Row]) -> None:
    """Print a Markdown table, each row as soon as it is measured. A missed goal ends the program with an error."""
    missed = 0
    print("| What | Measured | Beside it | Goal | Met |\n|---|---|---|---|---|")
    for row in rows:
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        print(f"| {row.what} | {row.measured} | {row.beside} | {row.goal} | {met} |", flush=True)
        missed += row.met is not None and not row.met
    if missed:
        sys.exit(f"Goals missed: {missed}.")
