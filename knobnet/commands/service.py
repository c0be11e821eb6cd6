"""`knobnet service`: the service alone, against a broker that is already running."""

import argparse

from knobnet import options
from knobnet.launcher.locking import sole_use
from knobnet.launcher.processes import Child
from knobnet.launcher.readiness import check_broker
from knobnet.launcher.supervisor import Supervisor, say

configure = options.add_data


def run(args: argparse.Namespace) -> None:
    supervisor = Supervisor(args.data, "main")

    def start() -> None:
        broker = check_broker(args.data, "service")
        supervisor.add(Child("service", args.data))
        say(f"Starting the service for {broker}. Ctrl-C stops it.")

    with sole_use(args.data, "main", ["service"]):
        supervisor.run(start)
