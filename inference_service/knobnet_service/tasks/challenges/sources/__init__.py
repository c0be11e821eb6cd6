"""Where a challenge's cases come from."""

from collections.abc import Callable
from dataclasses import replace
from math import prod
from pathlib import Path

from knobnet_service.network import Network
from knobnet_service.tasks import array_file
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.sources import digits, edges, formulas, lab, listed, mnist, plane, table
from knobnet_service.tasks.challenges.spec import PLANES, Data
from knobnet_shared.errors import KnobnetError


def stored(data: Data, folder: Path) -> Cases:
    """Arrays that Knobnet has read once and keeps in the challenges' folder, so that loading is quick."""
    arrays = array_file.read(folder / str(data.file), "inputs", "targets")
    return Cases.from_arrays(arrays, data.inputs, data.outputs, data.classes, data.tokens, data.image)


GENERATORS: dict[str, Callable[[Data], Cases]] = {  # another seed gives other cases of the same rule
    **dict.fromkeys(PLANES, plane.read),
    "sums": formulas.sums,
    "driving": formulas.driving,
}
READERS: dict[str, Callable[[Data, Path], Cases]] = {
    "cases": listed.read,
    "table": table.read,
    **dict.fromkeys(table.SHIPPED, table.shipped),
    "stored": stored,
    "letters": formulas.letters,
    "edges": edges.read,
    "lab": lab.read,
    "digits": digits.read,
    "mnist": mnist.read,
}


def read(data: Data, folder: Path) -> Cases:
    generate = GENERATORS.get(data.source)
    return named(generate(data) if generate else READERS[data.source](data, folder))


def named(cases: Cases) -> Cases:
    """The cases, with a name for every input and output."""
    inputs, outputs = cases.inputs.shape[1], cases.targets.shape[1]
    if cases.image and prod(cases.image) != inputs:
        raise KnobnetError(
            f"image = {list(cases.image)} has {prod(cases.image)} pixels, but a case has {inputs} inputs"
        )
    if cases.image and len(cases.image) == 2:
        unnamed = [f"r{row}c{column}" for row in range(cases.image[0]) for column in range(cases.image[1])]
    else:
        unnamed = [f"x{number}" for number in range(inputs)]
    one_hot = len(cases.classes) == outputs  # then there is one target, the class
    cases = replace(
        cases,
        input_names=cases.input_names or unnamed,
        output_names=cases.output_names or (["class"] if one_hot else [f"y{number}" for number in range(outputs)]),
    )
    for key, names, count in (
        ("inputs", cases.input_names, inputs),
        ("outputs", cases.output_names, 1 if one_hot else outputs),
    ):
        if len(names) != count:
            raise KnobnetError(f"{key} has {len(names)} names, but a case has {count}")
    return cases


def model(path: Path) -> Network:
    from knobnet_service.tasks import formats  # slow to import, and few challenges need it

    if not path.is_file():
        raise KnobnetError(f"there is no model file {path.name} beside the challenge file")
    return formats.load(path)
