"""`knobnet contest create`"""

import argparse

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the contest's name")
    parser.add_argument("--challenge", required=True, metavar="C[,C]", type=_items, help="one for each round")
    parser.add_argument("--teams", required=True, metavar="A,B", type=_items, help="each team is a room")
    parser.add_argument("--minutes", required=True, metavar="M", type=float, help="the length of a round")
    parser.add_argument("--scoring", choices=("time", "moves"), default="time", help="what ranks teams that solve it")
    parser.add_argument("--freeze", metavar="M", type=float, default=0, help="hide the last minutes' standings")
    levels = ("off", "warmer", "direction", "full")
    parser.add_argument("--hints", choices=levels, default="off", help="how much the coach tells (default: off)")
    parser.add_argument("--rival", action="store_true", help="let gradient descent run along, unranked")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.control import call
    from knobnet_shared.commands.contests import CreateContest

    command = CreateContest(
        args.name, args.challenge, args.teams, args.minutes, args.scoring, args.freeze, args.hints, args.rival
    )
    text = f'The lobby is open. Begin with: knobnet contest start "{args.name}"'
    options.report(args, call(args.data, command).result, text)


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",") if item.strip())
