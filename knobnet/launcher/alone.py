"""What `knobnet service` and `knobnet dashboard` do: one part, against a broker that is already running."""

import argparse
import math
from contextlib import ExitStack, closing

from filelock import FileLock

from knobnet.launcher.addresses import describe_links, links
from knobnet.launcher.locking import sole_use
from knobnet.launcher.own_broker import stored_settings
from knobnet.launcher.processes import Child
from knobnet.launcher.readiness import wait_for_dashboard, wait_for_service
from knobnet.launcher.supervisor import Supervisor, say
from knobnet.launcher.web_options import claim_web, dashboard_child
from knobnet_shared.connection import Connection
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import BrokerSettings, DataFolder, Part

_LOGIN_SECONDS = 5


def run_service(data: DataFolder) -> None:
    supervisor = Supervisor(data, "main")

    def start() -> None:
        settings = _check_broker(data, "service")
        supervisor.add(Child("service", data))
        say(f"Starting the service for {_where(settings)}. Ctrl-C stops it.")

    with sole_use(data, "main", ["service"]):
        supervisor.run(start)


def run_dashboard(args: argparse.Namespace) -> None:
    data: DataFolder = args.data

    def start() -> None:
        settings = _check_broker(data, "dashboard")
        supervisor.add(dashboard_child(data, web))
        say(f"Waiting for the service of {_where(settings)}.")
        tokens = supervisor.wait(lambda: wait_for_service(data, math.inf))
        supervisor.wait(lambda: wait_for_dashboard(web, math.inf))
        say(f"The dashboard is running. Ctrl-C stops it.\n{describe_links(links(web, tokens))}")

    with sole_use(data, "dashboard", ["dashboard"]), ExitStack() as claims:
        web = claim_web(claims, args, "dashboard")
        supervisor = Supervisor(data, "dashboard", web)
        supervisor.run(start)


def _check_broker(data: DataFolder, part: Part) -> BrokerSettings:
    """Fail now on a wrong address, certificate or password. The part itself would keep trying."""
    settings = stored_settings(data)
    if settings is None:
        raise KnobnetError(f"{data.root} has no broker yet. Name one with `knobnet connect`.")
    settings.login(part)
    # As the command line, because the part's own account may be in use, and a login would evict its user.
    with FileLock(data.lock_file("cli")), closing(Connection(settings.login("cli"))) as connection:
        connection.start()
        connection.wait_ready(_LOGIN_SECONDS)
    return settings


def _where(settings: BrokerSettings) -> str:
    return f"{settings.prefix} on {settings.host}:{settings.port}"
