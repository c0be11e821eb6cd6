"""Finds Knobnet hosts on the local network, by mDNS. Anyone can advertise anything, so each is only a candidate."""

import hashlib
import json
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from zeroconf import Zeroconf

SERVICE_TYPE = "_knobnet._tcp.local."
LISTEN_SECONDS = 1.5
_MOST_HOSTS = 16
_MOST_PER_NAME = 32


class Host(NamedTuple):
    address: str
    web_port: int
    tls_port: int  # 0 without Mosquitto
    instance: str


def label_of(instance: str) -> str:
    """The name under which a host advertises itself."""
    return f"knobnet-{hashlib.sha256(instance.encode()).hexdigest()[:12]}"


def find_hosts(own: str = "") -> list[Host]:
    """Those that answer, at each of their addresses that can be reached from here. No crowd hides the `own` instance.

    The search has a process of its own, so that a running board does not keep zeroconf and asyncio in memory.
    """
    search = subprocess.run([sys.executable, "-P", "-m", __name__, label_of(own)], stdout=subprocess.PIPE)
    return [Host(*found) for found in json.loads(search.stdout or "[]")]


def _search(first: str = "") -> list[Host]:
    from concurrent.futures import ThreadPoolExecutor

    from zeroconf import IPVersion, ServiceBrowser, Zeroconf

    names: set[str] = set()
    hosts: list[Host] = []
    try:
        zeroconf = Zeroconf(ip_version=IPVersion.V4Only)
    except (OSError, RuntimeError):  # no network yet, as just after boot
        return []
    with zeroconf:
        browser = ServiceBrowser(zeroconf, SERVICE_TYPE, handlers=[lambda name, **_: names.add(name)])
        time.sleep(LISTEN_SECONDS)
        browser.cancel()
        for name in sorted(names, key=lambda name: (name != f"{first}.{SERVICE_TYPE}", name))[:_MOST_HOSTS]:
            zeroconf.get_service_info(SERVICE_TYPE, name, timeout=1000)  # asks for what the cache still lacks
            hosts += islice(_claims(zeroconf, name), _MOST_PER_NAME)
    hosts = list(dict.fromkeys(hosts))
    with ThreadPoolExecutor(_MOST_HOSTS) as pool:
        return [host for host, answers in zip(hosts, pool.map(_answers, hosts), strict=True) if answers]


def _claims(zeroconf: "Zeroconf", name: str) -> Iterator[Host]:
    """All that was said under one name, not just the newest: an impostor must not hide a host by taking its name."""
    from zeroconf import DNSAddress, DNSService, DNSText, ServiceInfo  # type: ignore[attr-defined]

    records = zeroconf.cache.entries_with_name(name)
    services = [record for record in records if isinstance(record, DNSService)]
    for service, text in product(services, (record.text for record in records if isinstance(record, DNSText))):
        properties = ServiceInfo(SERVICE_TYPE, f"any.{SERVICE_TYPE}", properties=text).decoded_properties
        port, instance = properties.get("tls") or "0", properties.get("instance")
        if instance and port.isdecimal() and int(port) < 65536:
            for record in zeroconf.cache.entries_with_name(service.server):
                if isinstance(record, DNSAddress) and len(record.address) == 4:
                    yield Host(socket.inet_ntoa(record.address), service.port, int(port), instance)


def _answers(host: Host) -> bool:
    try:
        socket.create_connection((host.address, host.web_port), timeout=1).close()
    except OSError:
        return False
    return True


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C reaches this process too, and needs no traceback
    print(json.dumps(_search(*sys.argv[1:])))
