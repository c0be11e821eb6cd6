"""`knobnet predict`"""

import argparse
from typing import TYPE_CHECKING

from knobnet import options
from knobnet_shared.errors import KnobnetError

if TYPE_CHECKING:
    from knobnet_service.network import Array, Network
    from knobnet_service.tasks.tables import Table

_ROOM = "room:"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help=f"a model file; or {_ROOM}main for that room, whose LCDs show the first answer")
    parser.add_argument(
        "inputs", type=options.path, help="a CSV or xlsx file with a case in each row, a picture, or a .dbl"
    )
    parser.add_argument(
        "--activation",
        metavar="NAME",
        help="for a file of weights only: what goes between its layers (relu), or after each one (relu,softmax)",
    )
    parser.add_argument(
        "--pixels", nargs=2, type=float, metavar=("BLACK", "WHITE"), help="a picture's range of values (default: 0 1)"
    )
    parser.add_argument("--as-is", action="store_true", help="only resize a picture; do not invert and centre it")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_service.tasks import formats

    if args.model.startswith(_ROOM):
        from knobnet.control import call
        from knobnet_shared.commands.rooms import PredictRoom
        from knobnet_shared.commands.workshop import ExportRoom

        room = args.model.removeprefix(_ROOM)
        network = formats.decode(call(args.data, ExportRoom(room)).file, f"{room}.safetensors", args.activation)
        rows = _read_inputs(args, network)
        call(args.data, PredictRoom(room, rows[:1].tolist(), show=True))
    else:
        network = formats.load(args.model, args.activation)
        rows = _read_inputs(args, network)
    outputs = network.predict(rows).tolist()
    text = "" if args.json else "\n".join(",".join(f"{number:.7g}" for number in row) for row in outputs)
    options.report(args, {"outputs": outputs}, text)


def _read_inputs(args: argparse.Namespace, network: "Network") -> "Array":
    from knobnet_service.tasks.formats import dbl
    from knobnet_service.tasks.formats.containers import read_file
    from knobnet_service.tasks.formats.pictures import PICTURES, picture_input
    from knobnet_service.tasks.tables import read_table

    path = args.inputs
    content, extension = read_file(path), path.suffix.lower()
    try:
        if extension in PICTURES:
            return picture_input(content, network, pixels=args.pixels, as_is=args.as_is)[None]
        if extension == ".dbl":
            return dbl.doubles(content)[None, :-1]
    except KnobnetError as error:
        raise KnobnetError(f"{path.name}: {error}") from error
    if args.pixels or args.as_is:
        raise KnobnetError(f"--pixels and --as-is are for pictures, and {path.name} is none.")
    table = read_table(content, path.name)
    return table.numbers(_input_columns(table, network))


def _input_columns(table: "Table", network: "Network") -> list[int]:
    """By name, if the model knows its inputs' names and the header has them. Otherwise by position."""
    named = table.headed(network.input_names)
    if named and None not in named:
        return [column for column in named if column is not None]
    columns = sorted(set(range(table.width)) - table.row_numbers())
    if any(found not in (None, column) for found, column in zip(named, columns, strict=False)):
        missing = network.input_names[named.index(None)]
        raise KnobnetError(f"The model needs one column {missing!r}. {table.filename} has: {table.listing()}.")
    if len(columns) != network.input_size:
        cure = "Keep only the inputs, in the model's order." if len(columns) > network.input_size else ""
        if (network.input_size, len(columns)) == (1, 2):
            cure = "Keep only the input, and write 0.5 rather than 0,5."
        takes, has = _count(network.input_size, "input"), _count(len(columns), "column")
        raise KnobnetError(f"The model takes {takes}, but {table.filename} has {has}. {cure}".strip())
    return columns


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
