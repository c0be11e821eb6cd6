"""The `knobnet board` commands that run on the board itself. Each hands its options to `knobnet_edge`."""

import itertools
import logging
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from knobnet import options
from knobnet_edge.api import Board, Hardware, Login
from knobnet_edge.board_file import BoardFile, read_board_file
from knobnet_edge.lifecycle import pair_and_save, read_or_classic, run_board
from knobnet_edge.prompt import read_commands
from knobnet_edge.systemd import require_stopped
from knobnet_shared.errors import KnobnetError

_HOST_HELP = "the dashboard to pair with, such as 192.168.1.20:8501 (default: search)"
_OR_CLASSIC = ", or else the classic wiring"


def configure_run(parser: ArgumentParser) -> None:
    _add_config(parser, _OR_CLASSIC)
    parser.add_argument("--host", metavar="ADDRESS", help=_HOST_HELP)


def run_run(args: Namespace) -> None:
    board = _read_config(args)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        run_board(_config_path(args), board, args.host)


def configure_setup(parser: ArgumentParser) -> None:
    _add_config(parser)
    parser.add_argument("--bus", type=int, default=1, metavar="N", help="the I2C bus to scan (default: 1)")
    parser.add_argument("--spi", action="store_true", help="also look for an MCP3008 on the SPI pins")
    parser.add_argument("--midi", action="store_true", help="set up a USB MIDI controller instead of wired parts")


def run_setup(args: Namespace) -> None:
    from knobnet_edge.setup import set_up

    require_stopped()
    set_up(_config_path(args), bus=args.bus, spi=args.spi, midi=args.midi)


def configure_pair(parser: ArgumentParser) -> None:
    _add_config(parser)
    parser.add_argument("--host", metavar="ADDRESS", help=_HOST_HELP)


def run_pair(args: Namespace) -> None:
    require_stopped()
    path = _config_path(args)
    pair_and_save(path, read_or_classic(path).hardware.lcd, args.host)
    print(f"The account is saved in {path}.")


def configure_doctor(parser: ArgumentParser) -> None:
    _add_config(parser, _OR_CLASSIC)
    options.add_json(parser)


def run_doctor(args: Namespace) -> None:
    from knobnet_edge.doctor import examine

    require_stopped()
    findings = list(examine(_read_config(args)))
    text = "\n".join(f"{'ok' if finding.ok else 'PROBLEM':<9}{finding.text}" for finding in findings)
    options.report(args, {"findings": [finding._asdict() for finding in findings]}, text)
    if problems := sum(not finding.ok for finding in findings):
        raise KnobnetError(f"{problems} of {len(findings)} checks found a problem.")


def configure_terminal(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()  # the host has put a board file's account in its room
    either.add_argument("--config", metavar="FILE", type=options.path, help="a board file, whose account is used")
    about = "the room to join, with an account that is made on this computer (default: main)"
    either.add_argument("--room", default="main", help=about)
    options.add_data(parser)


def run_terminal(args: Namespace) -> None:
    from knobnet_edge.terminal import TerminalBoard

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise KnobnetError("This needs a terminal. `knobnet board prompt` reads commands from a pipe.")
    with account(args, "terminal") as found:
        TerminalBoard(found).run()


configure_prompt = configure_terminal


def run_prompt(args: Namespace) -> None:
    with account(args, "prompt") as found, Board(found, Hardware()) as board:
        read_commands(board)


@contextmanager
def account(args: Namespace, kind: str) -> Iterator[Login | Path]:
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


def _add_config(parser: ArgumentParser, fallback: str = "") -> None:
    about = f"the board file (default: board.toml in the data folder{fallback})"
    parser.add_argument("--config", metavar="FILE", type=options.path, help=about)
    options.add_data(parser)


def _config_path(args: Namespace) -> Path:
    return Path(args.config or args.data.root / "board.toml")


def _read_config(args: Namespace) -> BoardFile:
    """A file that is named must be there. Without the default one, the wiring is the classic one."""
    return read_board_file(args.config) if args.config else read_or_classic(_config_path(args))
