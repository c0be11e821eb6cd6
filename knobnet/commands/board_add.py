"""`knobnet board add`"""

import argparse
import sys
from pathlib import Path

from knobnet import options
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder, Login


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="lowercase letters, digits and hyphens")
    parser.add_argument("--room", help="made if absent (default: main, or where the board already is)")
    parser.add_argument(
        "--out", metavar="FILE", type=options.path, help="also put the account in a board file, new or not"
    )
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.accounts import add_board

    is_there = bool(args.out) and _is_board_file(args.out)
    login = add_board(args.data, args.id, args.room)
    document = {"host": login.host, "port": login.port, "username": login.username, "password": login.password}
    lines = [f"{key:<9} {value}" for key, value in document.items()]
    if args.out:
        _write_board_file(args.data, args.out, login, keep=is_there)
        lines = [f"Wrote {args.out}. Run the board with `knobnet board run --config {args.out}`."]
    settings = args.data.read_broker()
    if settings.kind == "external":
        print("Give the broker this account and its rules: see `knobnet acl --help`.", file=sys.stderr)
    elif not settings.lan:
        lines.append("Only this computer reaches the broker. A Pi needs Mosquitto and `knobnet up --lan`.")
    options.report(args, document, "\n".join(lines))


def _is_board_file(path: Path) -> bool:
    """Anything else that has content is refused: it may be a maker's wiring with one slip in it."""
    from knobnet_edge.board_file import read_board_file

    if not path.exists() or path.stat().st_size == 0:
        return False
    try:
        read_board_file(path)
    except KnobnetError as error:
        raise KnobnetError(f"{error} Nothing was changed: mend the file, or give --out another name.") from None
    return True


def _write_board_file(data: DataFolder, path: Path, login: Login, *, keep: bool) -> None:
    """With `keep`, the file's wiring and comments stay, and only its account changes."""
    from knobnet.control import call
    from knobnet_edge.board_file import classic_board_file
    from knobnet_edge.board_writer import save_account, write_board_file
    from knobnet_shared.commands.classroom import GetLinks

    if not keep:
        write_board_file(path, classic_board_file(login.username, login))
    # By the instance, the board finds this computer again at another address.
    save_account(path, login, call(data, GetLinks()).result["instance"] if data.read_broker().lan else "")
