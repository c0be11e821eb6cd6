"""`knobnet predict`"""

import argparse
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from knobnet import options
from knobnet_shared.errors import KnobnetError

if TYPE_CHECKING:
    from knobnet_service.network import Network
    from knobnet_service.tasks.tables.asking import Questions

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
        "--pixels",
        nargs=2,
        type=float,
        metavar=("BLACK", "WHITE"),
        help="a picture's range of values (default: as the model's file says, else 0 1)",
    )
    parser.add_argument("--as-is", action="store_true", help="only resize a picture; do not invert and centre it")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_service.tasks import formats
    from knobnet_service.tasks.tables.asking import labels

    if args.model.startswith(_ROOM):
        from knobnet.control import call
        from knobnet_shared.commands.rooms import PredictRoom
        from knobnet_shared.commands.workshop import ExportRoom

        room = args.model.removeprefix(_ROOM)
        network = formats.decode(call(args.data, ExportRoom(room)).file, f"{room}.safetensors", args.activation)
        rows, decisions = _read_inputs(args, network)
        call(args.data, PredictRoom(room, rows[:1].tolist(), show=True))
    else:
        network = formats.load(args.model, args.activation)
        rows, decisions = _read_inputs(args, network)
    outputs = network.predict(rows)
    document: dict[str, object] = {"outputs": outputs.tolist()}
    names = labels(network, outputs) if network.classes else []
    if names:
        document["labels"] = names
    if decisions:
        document["decisions"] = list(map(asdict, decisions))
    options.report(args, document, "" if args.json else _as_csv(outputs.tolist(), names))
    for decision in [] if args.json else decisions:
        print(decision.text, file=sys.stderr)


def _as_csv(outputs: list[list[float]], labels: list[str]) -> str:
    from knobnet_service.runtime.spreadsheets import csv_cell

    ends = [f",{csv_cell(label)}" for label in labels] or [""] * len(outputs)
    return "\n".join(",".join(f"{number:.7g}" for number in row) + end for row, end in zip(outputs, ends, strict=True))


def _read_inputs(args: argparse.Namespace, network: "Network") -> "Questions":
    from knobnet_service.tasks.formats import dbl
    from knobnet_service.tasks.formats.containers import read_file
    from knobnet_service.tasks.formats.pictures import PICTURES, picture_input
    from knobnet_service.tasks.tables.asking import Questions, read_questions

    path = args.inputs
    content, extension = read_file(path), path.suffix.lower()
    try:
        if extension in PICTURES:
            return Questions(picture_input(content, network, pixels=args.pixels, as_is=args.as_is)[None], [])
        if extension == ".dbl":
            return Questions(dbl.doubles(content)[None, :-1], [])
    except KnobnetError as error:
        raise KnobnetError(f"{path.name}: {error}") from error
    if args.pixels or args.as_is:
        raise KnobnetError(f"--pixels and --as-is are for pictures, and {path.name} is none.")
    return read_questions(content, path.name, network)
