"""`knobnet board add`"""

import argparse
import sys
from pathlib import Path

from knobnet import options
from knobnet_shared.errors import KnobnetError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="lowercase letters, digits and hyphens")
    parser.add_argument("--room", help="made if absent (default: main, or where the board already is)")
    parser.add_argument(
        "--out", metavar="FILE", type=options.path, help="also put the account in a board file, new or not"
    )
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.accounts import add_board, pinned
    from knobnet.control import call
    from knobnet_shared.commands.classroom import GetLinks

    if args.out and args.out.exists() and args.out.stat().st_size:
        _require_board_file(args.out)
    login = add_board(args.data, args.id, args.room)
    document: dict[str, object] = {
        "host": login.host,
        "port": login.port,
        "username": login.username,
        "password": login.password,
    }
    lines = [f"{key:<9} {value}" for key, value in document.items()]
    secure = pinned(args.data, login)
    if secure.certificate:
        document["tls"] = {"port": secure.port, "certificate": secure.certificate}
        lines.append(f"That port is not encrypted. Port {secure.port} is, and --out or --json gives its certificate.")
    settings = args.data.read_broker()
    if args.out:
        from knobnet_edge.board_writer import save_account

        # By the instance, the board finds this computer again at another address.
        save_account(args.out, secure, call(args.data, GetLinks()).result["instance"] if settings.lan else "")
        lines = [f"Wrote {args.out}. Run the board with `knobnet board run --config {args.out}`."]
    if settings.kind == "external":
        print("Give the broker this account and its rules: see `knobnet acl --help`.", file=sys.stderr)
    elif not settings.lan:
        lines.append("Only this computer reaches the broker. A Pi needs Mosquitto and `knobnet up --lan`.")
    options.report(args, document, "\n".join(lines))


def _require_board_file(path: Path) -> None:
    """Refuse any other content: it may be a maker's wiring with one mistake in it."""
    from knobnet_edge.board_file import read_board_file

    try:
        read_board_file(path)
    except KnobnetError as error:
        raise KnobnetError(f"{error} Nothing was changed: mend the file, or give --out another name.") from None
