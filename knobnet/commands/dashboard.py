"""`knobnet dashboard`: the dashboard alone, against a broker that is already running."""

import argparse
import math
from contextlib import ExitStack

from knobnet import options
from knobnet.launcher.addresses import describe_links, links
from knobnet.launcher.locking import sole_use
from knobnet.launcher.reach_watch import ReachWatch
from knobnet.launcher.readiness import check_broker, wait_for_dashboard, wait_for_service
from knobnet.launcher.supervisor import Supervisor, say
from knobnet.launcher.web_options import add_web_options, claim_web, dashboard_child


def configure(parser: argparse.ArgumentParser) -> None:
    add_web_options(parser)
    options.add_data(parser)


def run(args: argparse.Namespace) -> None:
    def start() -> None:
        broker, web = check_broker(args.data, "dashboard"), supervisor.web or first_web
        supervisor.add(dashboard_child(args.data, web))
        say(f"Waiting for the service of {broker}.")
        tokens = supervisor.wait(lambda: wait_for_service(args.data, math.inf))
        supervisor.wait(lambda: wait_for_dashboard(web, math.inf))
        say(f"The dashboard is running. Ctrl-C stops it.\n{describe_links(links(web, tokens))}")

    with sole_use(args.data, "dashboard", ["dashboard"]), ExitStack() as claims:
        first_web = claim_web(claims, args, "dashboard")
        supervisor = Supervisor(args.data, "dashboard", first_web)
        supervisor.run(start, ReachWatch(args.data, supervisor))
