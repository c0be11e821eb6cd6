"""`knobnet contest results`"""

import argparse
from typing import Any

from knobnet import options

_FIELDS = ("rank", "team", "loss", "solved", "seconds", "moves", "points", "room")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the contest's name")
    parser.add_argument("--csv", metavar="FILE", type=options.path, help="also write every round's standings here")
    parser.add_argument("--recompute", action="store_true", help="work them out afresh from the stored moves")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_shared.commands.contests import ContestResults, ExportResults
    from knobnet_shared.files import write_atomically

    view = call(args.data, ContestResults(args.name, args.recompute)).result
    if args.csv:
        write_atomically(args.csv, call(args.data, ExportResults(args.name)).file)
    standings = [{field: standing[field] for field in _FIELDS} for standing in view["standings"]]
    heading = f"{view['name']}: {view['phase']}{', standings frozen' if view['frozen'] else ''}"
    document = {"standings": standings, "phase": view["phase"], "frozen": view["frozen"]}
    options.report(args, document, "\n".join([heading, *map(_line, standings)]))


def _line(standing: dict[str, Any]) -> str:
    solved = f"  solved in {standing['seconds']:.1f} s" if standing["solved"] else ""
    return "{rank:>3}. {team:<20} {points:>5} points  loss {loss:.4f}  {moves} moves".format_map(standing) + solved
