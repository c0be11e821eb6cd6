"""`knobnet challenge remove`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="as in `knobnet challenge list`")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_service.tasks.challenges import Library

    Library(args.data.challenges).remove(args.name)
    text = f"Removed {args.name}. Rooms that are on it go on. Its file is now in {args.data.replaced / 'challenges'}."
    options.report(args, {"removed": args.name}, text)
