"""What `knobnet up` does: broker, service and dashboard on one computer."""

import argparse
import os
import sys
import threading
import webbrowser
from contextlib import ExitStack

from knobnet.control import call
from knobnet.launcher.addresses import describe_links, lan_address, links
from knobnet.launcher.advertising import advertise
from knobnet.launcher.locking import sole_use
from knobnet.launcher.mosquitto import HOW_TO_INSTALL, find_mosquitto
from knobnet.launcher.own_broker import Kind, prepare_broker, start_broker, stored_settings
from knobnet.launcher.ports import BROKER_PORT, TLS_PORT, claim_port
from knobnet.launcher.processes import Child
from knobnet.launcher.reach_watch import ReachWatch
from knobnet.launcher.readiness import wait_for_dashboard, wait_for_service
from knobnet.launcher.run_state import Web
from knobnet.launcher.supervisor import Supervisor, say
from knobnet.launcher.web_options import claim_web, dashboard_child
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder


class WholeSystem:
    def __init__(self, args: argparse.Namespace, held: ExitStack) -> None:
        """Lock the data folder and claim the ports, until `held` is closed."""
        self._args = args
        self._data: DataFolder = args.data
        self._kind = choose_broker(args.broker)
        held.enter_context(sole_use(self._data, "main", ["broker", "service"]))
        stored = stored_settings(self._data)
        if stored and stored.kind == "external":
            raise KnobnetError(
                f"{self._data.root} uses the broker at {stored.host}. Run `knobnet service` and `knobnet dashboard`, "
                "or go back to a broker of its own with `knobnet connect --forget`."
            )
        self._port = claim_port(held, "broker", args.broker_port, BROKER_PORT, stored.port if stored else None)
        if stored and args.broker_port is None and stored.port != self._port:
            say(f"Port {stored.port} is in use, so the broker moves to {self._port}. Board files name the old port.")
        web = None
        if args.no_dashboard and args.share is not None:
            raise KnobnetError("--share needs the dashboard.")
        if not args.no_dashboard:
            held.enter_context(sole_use(self._data, "dashboard", ["dashboard"]))
            web = claim_web(held, args, "main")
        self._tls_port = stored.tls_port if stored else None
        if self._kind == "mosquitto":
            self._claim_tls_port(held)
        self._advertisement = held.enter_context(ExitStack())
        self._supervisor = Supervisor(self._data, "main", web)
        self._first_start = True

    def _claim_tls_port(self, held: ExitStack) -> None:
        """Whoever takes any port for the broker leaves the well-known TLS port alone too."""
        asked, last = self._args.tls_port, self._tls_port
        default = 0 if self._args.broker_port == 0 else TLS_PORT
        self._tls_port = claim_port(held, "broker's TLS listener", asked, default, last)
        if last and asked is None and last != self._tls_port:
            say(f"Port {last} is in use, so paired boards move to {self._tls_port}. They find it where mDNS works.")

    @property
    def _web(self) -> Web | None:
        return self._supervisor.web

    @property
    def _lan(self) -> bool:
        return bool(self._web.lan if self._web else self._args.lan)

    def run(self) -> None:
        self._supervisor.run(self._start, ReachWatch(self._data, self._supervisor))

    def _start(self) -> None:
        self._start_broker()
        self._supervisor.add(Child("service", self._data))
        if self._web:
            self._supervisor.add(dashboard_child(self._data, self._web))
        tokens = self._supervisor.wait(self._wait_for_parts)
        self._announce(tokens)
        if self._web and self._first_start and not self._args.no_browser:
            _open_browser(links(self._web, tokens)["host"])
        self._first_start = False

    def _start_broker(self) -> None:
        broker = Child("broker", self._data)
        while True:
            prepare_broker(self._data, self._kind, self._port, self._tls_port, self._lan)
            if start_broker(broker, self._port):
                return self._supervisor.add(broker)
            if self._kind == "embedded" or self._args.broker != "auto":
                sys.exit(1)
            say("Mosquitto does not start, so the embedded broker takes its place.")
            self._kind = "embedded"

    def _wait_for_parts(self) -> dict[str, str]:
        tokens = wait_for_service(self._data)
        if self._args.challenge is not None and self._first_start:
            call(self._data, SwitchChallenge(room="main", challenge=self._args.challenge, if_different=True))
        if self._web:
            wait_for_dashboard(self._web)
            if self._web.lan:
                self._advertisement.close()
                self._advertisement.enter_context(
                    advertise(self._web.port, self._data.read_broker(), tokens["instance"])
                )
        return tokens

    def _announce(self, tokens: dict[str, str]) -> None:
        broker = "Mosquitto" if self._kind == "mosquitto" else "the embedded broker"
        say(f"Knobnet is running, with {broker} on port {self._port}. Ctrl-C stops it.")
        if self._web:
            say(describe_links(links(self._web, tokens)))
        if not (self._lan or self._args.public_url or self._args.share is not None):
            say("Only this computer can join. For phones and boards, start with --lan, or open it on the Class page.")
        if self._lan and lan_address() is None:
            say("This computer is on no network yet. Once it is, `knobnet status` prints the links.")
        if self._lan and self._kind == "embedded":
            say(f"Phones can join, but wired boards need Mosquitto: {HOW_TO_INSTALL}")


def choose_broker(asked: str) -> Kind:
    if asked != "embedded" and find_mosquitto():
        return "mosquitto"
    if asked == "mosquitto":
        raise KnobnetError(f"Mosquitto is not installed. Install it ({HOW_TO_INSTALL}), or use --broker embedded.")
    return "embedded"


def _open_browser(url: str) -> None:
    """Without a desktop, Python would start a text browser in this terminal."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
