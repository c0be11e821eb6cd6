"""`knobnet import`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="+",
        type=options.path,
        help="an ONNX, Keras, PyTorch, safetensors or .dbl file, or Teachable Machine's zip; "
        "with its .onnx.data or labels.txt, unless that lies beside it",
    )
    options.add_room(parser, "the room that switches to it")
    parser.add_argument("--activation", metavar="NAME", help="between the layers, for a file that holds only weights")
    data = parser.add_mutually_exclusive_group()
    data.add_argument(
        "--challenge", metavar="NAME", help="score it on this one's data (default: the room's, if it fits)"
    )
    data.add_argument("--no-data", action="store_true", help="only show how far it moves from the original")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_service.tasks import formats
    from knobnet_service.tasks.formats.containers import read_file
    from knobnet_shared.commands.workshop import ImportModel

    # Read here, where the files beside it can be found, and send it in our own format.
    file = formats.model_among([(path.name, read_file(path)) for path in args.file])
    path = next(path for path in args.file if path.name == file.name)
    network = formats.read(file._replace(activation=args.activation, folder=path.parent))
    if network.saved_keys:  # which our format does not hold
        name, content, activation = file.name, file.content, args.activation
    else:
        name, content, activation = f"{path.stem}.safetensors", formats.encode(network, ".safetensors"), None
    command = ImportModel(args.room, name, activation, challenge=args.challenge, use_data=not args.no_data)
    result = call(args.data, command, content).result
    notices = [notice["text"] for notice in result["notices"]]
    options.report(args, result, " ".join([f"Room {args.room} now holds it.", _taken(args, result["data"]), *notices]))


def _taken(args: argparse.Namespace, title: str | None) -> str:
    if title is None:
        cure = "" if args.no_data else " To score it, give --challenge NAME."
        return f"It has no data, so the room shows how far it has moved from the original.{cure}"
    if args.challenge:
        return f"It is scored on the data of “{title}”."
    return f"It is scored on the room's data, from “{title}”. For other data give --challenge NAME, or --no-data."
