"""`knobnet contest stop`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the contest's name")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_shared.commands.contests import RunContest

    options.report(args, call(args.data, RunContest(args.name, "stop")).result, "The results are final.")
