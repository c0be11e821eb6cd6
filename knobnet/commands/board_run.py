"""`knobnet board run`"""

import argparse
import contextlib
import logging
import signal

from knobnet.board_options import add_config, add_host, config_path, described_board


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser, default="board.toml in the data folder, or else the classic wiring")
    add_host(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_edge.lifecycle import run_board

    board = described_board(args)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        run_board(config_path(args), board, args.host)
