"""`knobnet import`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=options.path, help="an ONNX, Keras, PyTorch, safetensors or .dbl file")
    options.add_room(parser, "the room that switches to it")
    parser.add_argument("--activation", metavar="NAME", help="between the layers, for a file that holds only weights")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_service.tasks import formats
    from knobnet_shared.commands.workshop import ImportModel

    # Read here, where the files beside it can be found, and send it in our own format.
    content = formats.encode(formats.load(args.file, args.activation), ".safetensors")
    result = call(args.data, ImportModel(args.room, f"{args.file.stem}.safetensors"), content).result
    notices = [notice["text"] for notice in result["notices"]]
    options.report(args, result, " ".join([f"Room {args.room} now holds it.", *notices]))
