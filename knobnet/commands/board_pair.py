"""`knobnet board pair`"""

import argparse

from knobnet.board_options import add_config, add_host, config_path


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    add_host(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_edge.unit import require_stopped

    from knobnet_edge.lifecycle import described_or_classic, pair_and_save

    require_stopped()
    path = config_path(args)
    pair_and_save(path, described_or_classic(path).hardware.lcd, args.host)
    print(f"The account is saved in {path}.")
