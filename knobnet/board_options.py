"""What the board commands share: where the board file is, and an account for a board that has none."""

import argparse
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from knobnet import options
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import Login

if TYPE_CHECKING:
    from knobnet_edge.board_file import BoardFile


def add_config(parser: argparse.ArgumentParser, default: str = "board.toml in the data folder") -> None:
    parser.add_argument("--config", metavar="FILE", type=options.path, help=f"the board file (default: {default})")
    options.add_data(parser)


def add_host(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", metavar="ADDRESS", help="the dashboard to pair with, such as 192.168.1.20:8501 (default: search)"
    )


def config_path(args: argparse.Namespace) -> Path:
    path: Path = args.config or args.data.root / "board.toml"
    return path


def described_board(args: argparse.Namespace) -> "BoardFile":
    """A file that is named must be there. Without the default one, the wiring is the classic one."""
    from knobnet_edge.board_file import read_board_file
    from knobnet_edge.lifecycle import described_or_classic

    return read_board_file(args.config) if args.config else described_or_classic(config_path(args))


def add_account(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()  # the host has put a board file's account in its room
    either.add_argument("--config", metavar="FILE", type=options.path, help="a board file, whose account is used")
    options.add_room(either, "the room to join, with an account that is made on this computer")
    options.add_data(parser)


@contextmanager
def account(args: argparse.Namespace, kind: str) -> Iterator[Login | Path]:
    """The board file, or else the first of kind-1, kind-2 ... that no other window is using."""
    if args.config:
        yield args.config
        return
    if not args.data.broker_file.exists():  # as on a Pi, which lacks the libraries below
        raise KnobnetError(
            f"Knobnet is not running on {args.data.root}. Start it with `knobnet up`, or join another computer's "
            "with --config and a board file."
        )
    from filelock import FileLock, Timeout

    from knobnet.accounts import add_board

    for number in itertools.count(1):
        board_id = f"{kind}-{number}"
        try:
            claim = FileLock(args.data.lock_file(board_id)).acquire(blocking=False)
        except Timeout:
            continue
        with claim:
            yield add_board(args.data, board_id, args.room)
        return
