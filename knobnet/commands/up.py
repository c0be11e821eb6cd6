"""`knobnet up`"""

import argparse
from contextlib import ExitStack

from knobnet import options
from knobnet.launcher.ports import BROKER_PORT, TLS_PORT, port_number
from knobnet.launcher.web_options import add_web_options
from knobnet.launcher.whole_system import WholeSystem


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--challenge", metavar="NAME", help="switch room main to this challenge, if it is on another")
    parser.add_argument(
        "--broker", choices=["auto", "mosquitto", "embedded"], default="auto", help="auto: Mosquitto if it is installed"
    )
    parser.add_argument(
        "--broker-port", metavar="N", type=port_number, help=f"default: {BROKER_PORT}, or the next free one"
    )
    parser.add_argument(
        "--tls-port",
        metavar="N",
        type=port_number,
        help=f"for paired boards (default: {TLS_PORT}, or the next free one)",
    )
    add_web_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open the host's page")
    parser.add_argument("--no-dashboard", action="store_true", help="run only the broker and the service")
    options.add_data(parser)


def run(args: argparse.Namespace) -> None:
    with ExitStack() as held:
        WholeSystem(args, held).run()
