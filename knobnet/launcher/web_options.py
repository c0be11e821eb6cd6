"""The dashboard's options, which `up` and `dashboard` share."""

import argparse
from contextlib import ExitStack
from urllib.parse import urlsplit

from knobnet.launcher.ports import EVERYWHERE, LOOPBACK, WEB_PORT, claim_port, port_number
from knobnet.launcher.processes import Child
from knobnet.launcher.run_state import Slot, Web, read_state
from knobnet_dashboard.sharing.tunnels import tunnel_for
from knobnet_shared.errors import KnobnetError
from knobnet_shared.reach import SERVER_PORT, Reach, checked_server
from knobnet_shared.settings import DataFolder


def add_web_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--web-port", metavar="N", type=port_number, help=f"default: {WEB_PORT}, or the next free one")
    parser.add_argument("--lan", action="store_true", help="let other devices on the network join")
    parser.add_argument("--public-url", metavar="URL", type=_public_url, help="the address of your reverse proxy")
    about = "let people join from anywhere: through cloudflared, or through ssh to a server of your own"
    parser.add_argument("--share", metavar="USER@HOST", nargs="?", const="", help=about)
    about = "where the tunnel begins on that server (default: %(default)s)"
    parser.add_argument("--share-port", metavar="N", type=port_number, default=SERVER_PORT, help=about)


def claim_web(claims: ExitStack, args: argparse.Namespace, slot: Slot) -> Web:
    _first_reach(args).write(args.data)
    last = read_state(args.data, slot)
    port = claim_port(claims, "dashboard", args.web_port, WEB_PORT, last.web.port if last and last.web else None)
    return Web(port, args.lan, args.public_url)


def dashboard_child(data: DataFolder, web: Web) -> Child:
    return Child("dashboard", data, EVERYWHERE if web.lan else LOOPBACK, str(web.port), web.public_url or "")


def _first_reach(args: argparse.Namespace) -> Reach:
    """Whatever the last start was, nothing is shared unless this one asks."""
    reach = Reach(args.lan, args.share is not None, checked_server(args.share or ""), args.share_port)
    if reach.shared:
        if args.public_url:
            raise KnobnetError("Give --share or --public-url, not both.")
        tunnel_for(args.data, reach).find()
    return reach


def _public_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
        raise argparse.ArgumentTypeError(f"{text!r} is not like https://school.example/knobnet")
    return url.geturl().rstrip("/")
