"""Follows what the host switches on the dashboard: it prints the tunnel's news, and opens the class to the network."""

import time
from dataclasses import replace

from knobnet.launcher.addresses import describe_links, links
from knobnet.launcher.readiness import wait_for_service
from knobnet.launcher.supervisor import Supervisor, say
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder

_LOOK_SECONDS = 0.25


class ReachWatch:
    def __init__(self, data: DataFolder, supervisor: Supervisor) -> None:
        self._data, self._supervisor = data, supervisor
        self._told, self._next_look = Reach(), 0.0

    def __call__(self) -> bool:
        """True if the parts must start again."""
        web = self._supervisor.web
        if web is None or time.monotonic() < self._next_look:
            return False
        reach, self._next_look = Reach.read(self._data), time.monotonic() + _LOOK_SECONDS
        before, self._told = self._told, reach
        if reach.is_open and (not before.is_open or before.address != reach.address):
            tokens = self._supervisor.wait(lambda: wait_for_service(self._data))
            who = reach.server.partition("@")[2] or "Cloudflare"
            say(f"Shared at {reach.address}. Whoever runs {who} can read all that passes.")
            say(describe_links(links(web, tokens, reach.address)))
        elif reach.problem and reach.problem != before.problem:
            say(f"The tunnel is down, and Knobnet keeps trying: {reach.problem}")
        elif reach.shared != before.shared:
            say("Opening a tunnel." if reach.shared else "Sharing is off.")
        if reach.lan and not web.lan:
            say("The host has opened the class to the network.")
            self._supervisor.web = replace(web, lan=True)
        return self._supervisor.web != web
