"""`knobnet export`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=options.path, help="ends in .safetensors, .onnx, .dbl or .py")
    options.add_room(parser, "the room whose network is saved")
    parser.add_argument(
        "--as-imported",
        action="store_true",
        help="save it as the state dict that it came from, with the same keys and types (.pt or .safetensors)",
    )
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_shared.commands.workshop import ExportRoom
    from knobnet_shared.files import write_atomically

    write_atomically(args.file, call(args.data, ExportRoom(args.room, args.file.suffix, args.as_imported)).file)
    options.report(args, {"file": str(args.file)}, f"Saved {args.file}.")
