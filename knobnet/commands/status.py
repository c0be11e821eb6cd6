"""`knobnet status`"""

import argparse
import time

from knobnet import options
from knobnet.control import call, not_running
from knobnet.launcher.addresses import broker_host, describe_links, links
from knobnet.launcher.readiness import wait_for_dashboard
from knobnet.launcher.run_state import running
from knobnet_shared.commands.classroom import GetLinks
from knobnet_shared.errors import KnobnetError
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder

_WAIT_SECONDS = 8


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    _wait_until_started(args.data)
    tokens = call(args.data, GetLinks(), timeout=_WAIT_SECONDS).result
    states = [running(args.data, "main"), running(args.data, "dashboard")]
    web = next((state.web for state in states if state and state.web), None)
    if web:
        wait_for_dashboard(web, _WAIT_SECONDS)
    settings = args.data.read_broker()
    host, found = broker_host(settings), links(web, tokens, _tunnel(args.data) if web else None)
    options.report(
        args,
        {"broker": {"host": host, "port": settings.port, "kind": settings.kind}, "links": found},
        f"Knobnet is ready. Its broker is at {host}:{settings.port}.\n{describe_links(found)}",
    )


def _wait_until_started(data: DataFolder) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while (state := running(data, "main")) and not state.ready:
        if time.monotonic() > deadline:
            raise KnobnetError("Knobnet is still starting.")
        time.sleep(0.05)
    if state is None and data.read_broker().kind != "external":  # whose service may be on another computer
        raise not_running(data)


def _tunnel(data: DataFolder) -> str | None:
    """Its address, if it is open. One that is just being opened is waited for."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while (reach := Reach.read(data)).shared and not (reach.is_open or reach.problem) and time.monotonic() < deadline:
        time.sleep(0.05)
    return reach.address if reach.is_open else None
