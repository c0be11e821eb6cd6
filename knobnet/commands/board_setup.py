"""`knobnet board setup`"""

import argparse

from knobnet.board_options import add_config, config_path


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument("--bus", type=int, default=1, metavar="N", help="the I2C bus to scan (default: 1)")
    parser.add_argument("--spi", action="store_true", help="also look for an MCP3008 on the SPI pins")
    parser.add_argument("--midi", action="store_true", help="set up a USB MIDI controller instead of wired parts")


def run(args: argparse.Namespace) -> None:
    from knobnet_edge.unit import require_stopped

    from knobnet_edge.setup import set_up

    require_stopped()
    set_up(config_path(args), bus=args.bus, spi=args.spi, midi=args.midi)
