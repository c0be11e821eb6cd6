"""Cases that are written out in the challenge file."""

from collections.abc import Sequence
from math import prod
from pathlib import Path

import numpy as np

from knobnet_service.network import CEILING
from knobnet_service.tasks.challenges.cases import Cases, one_hot
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError


def read(data: Data, folder: Path) -> Cases:
    """Each case is its inputs, and then its targets or the name of its class."""
    inputs = len(data.inputs) or (prod(data.image) if data.image else 0)
    outputs = 1 if data.classes else len(data.outputs)
    if not inputs:
        raise KnobnetError('inputs is missing; name them, as in inputs = ["a", "b"]')
    if not outputs:
        raise KnobnetError('outputs is missing; name them, as in outputs = ["y"]')
    if len(data.classes) == 1:
        raise KnobnetError("classes needs at least two names")
    tokens, classes = _numbered(data.tokens), _numbered(data.classes)
    rows = []
    for number, case in enumerate(data.cases, start=1):
        if len(case) != inputs + outputs:
            raise KnobnetError(
                f"case {number} has {len(case)} values, but needs {inputs + outputs}: its inputs, then its targets"
            )
        rows.append([_value(cell, tokens if at < inputs else classes, number) for at, cell in enumerate(case)])
    table = np.array(rows, np.float64)
    targets = one_hot(table[:, -1].astype(np.intp), len(data.classes)) if data.classes else table[:, inputs:]
    return Cases(table[:, :inputs], targets, data.inputs, data.outputs, data.classes, data.tokens, data.image)


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _value(cell: object, names: dict[str, int], case: int) -> float:
    if names:
        if isinstance(cell, str) and cell in names:
            return names[cell]
        wanted = "one of " + ", ".join(f'"{name}"' for name in list(names)[:20])
    elif isinstance(cell, int | float) and abs(cell) <= CEILING:
        return cell
    else:
        wanted = f"a number within ±{CEILING:g}, without quotes"
    given = repr(cell[:40]) if isinstance(cell, str) else "a value"
    raise KnobnetError(f"case {case} has {given} that must be {wanted}")
