"""The `knobnet contest` commands."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from knobnet import options
from knobnet.control import call
from knobnet_shared.commands.contests import ContestResults, CreateContest, ExportResults, RunContest
from knobnet_shared.files import write_atomically
from knobnet_shared.formatting import counted, format_loss, plain

_CALLED_OFF = "It was stopped before it began, so there are no winners."
_FIELDS = ("rank", "team", "loss", "solved", "seconds", "moves", "points", "room", "public_rank")


def _add_contest(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="the contest's name")
    options.add_data(parser)
    options.add_json(parser)


def configure_create(parser: ArgumentParser) -> None:
    parser.add_argument("--challenge", required=True, metavar="C[,C]", type=_items, help="one for each round")
    parser.add_argument("--teams", required=True, metavar="A,B", type=_items, help="each team is a room")
    parser.add_argument("--minutes", required=True, metavar="M", type=float, help="the length of a round")
    parser.add_argument(
        "--scoring", choices=("time", "moves", "lap"), default="time", help="what ranks teams that solve it"
    )
    parser.add_argument("--freeze", metavar="M", type=float, default=0, help="hide the last minutes' standings")
    levels = ("off", "warmer", "direction", "full")
    parser.add_argument("--hints", choices=levels, default="off", help="how much the coach tells (default: off)")
    parser.add_argument("--rival", action="store_true", help="let gradient descent run along, unranked")
    parser.add_argument("--train", action="store_true", help="teams build and train, under one budget")
    parser.add_argument("--parameters", metavar="N", type=int, help="with --train: the largest network")
    about = "with --train: work for N of the challenge's usual trainings (default: %(default)g)"
    parser.add_argument("--effort", metavar="N", type=float, default=CreateContest.effort, help=about)
    _add_contest(parser)


def run_create(args: Namespace) -> None:
    command = CreateContest(
        args.name, args.challenge, args.teams, args.minutes, args.scoring, args.freeze, args.hints, args.rival
    )
    command = replace(command, training=args.train, parameters=args.parameters, effort=args.effort)
    text = f'The lobby is open. Begin with: knobnet contest start "{args.name}"'
    options.report(args, call(args.data, command).result, text)


configure_start = configure_stop = _add_contest


def run_start(args: Namespace) -> None:
    options.report(args, call(args.data, RunContest(args.name, "start")).result, "The countdown has begun.")


def run_stop(args: Namespace) -> None:
    options.report(args, call(args.data, RunContest(args.name, "stop")).result, "The results are final.")


def configure_results(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", type=options.path, help="also write every round's standings here")
    parser.add_argument("--recompute", action="store_true", help="work them out afresh from the stored moves")
    _add_contest(parser)


def run_results(args: Namespace) -> None:
    view = call(args.data, ContestResults(args.name, args.recompute)).result
    if args.csv:
        write_atomically(args.csv, call(args.data, ExportResults(args.name)).file)
    fields = [*_FIELDS, *["lap_seconds"] * (view["scoring"] == "lap")]
    standings = [{field: standing[field] for field in fields} for standing in view["standings"]]
    heading = f"{view['name']}: {view['phase']}{', standings frozen' if view['frozen'] else ''}"
    lines = [_CALLED_OFF] if view["called_off"] else map(_line, standings)
    document = {"standings": standings, "phase": view["phase"], "frozen": view["frozen"]}
    options.report(args, document, "\n".join([heading, *lines]))


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",") if item.strip())


def _line(standing: dict[str, Any]) -> str:
    solved = f"  solved in {standing['seconds']:.1f} s" if standing["solved"] else ""
    solved = f"  lap {lap:.2f} s" if (lap := standing.get("lap_seconds")) else solved
    shown = {**standing, "loss": plain(format_loss(standing["loss"])), "moves": counted(standing["moves"], "move")}
    return "{rank:>3}. {team:<20} {points:>5} points  loss {loss}  {moves}".format_map(shown) + solved
