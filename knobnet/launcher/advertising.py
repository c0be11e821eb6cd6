"""Tells boards on the local network where this host is, by mDNS."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from knobnet_dashboard.addresses import lan_addresses
from knobnet_edge.discovery import SERVICE_TYPE, label_of
from knobnet_shared.settings import BrokerSettings

log = logging.getLogger(__name__)

_WATCH_SECONDS = 1.0


@contextmanager
def advertise(web_port: int, broker: BrokerSettings, instance_id: str) -> Iterator[None]:
    """Advertise while inside the `with`, and afresh whenever this machine's addresses change."""
    done = threading.Event()
    properties = {"broker": str(broker.port), "tls": str(broker.boards_port or 0), "instance": instance_id}
    thread = threading.Thread(target=_run, args=(web_port, properties, done), name="mdns", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _run(web_port: int, properties: dict[str, str], done: threading.Event) -> None:
    from zeroconf import Error, ServiceInfo, Zeroconf

    label = label_of(properties["instance"])
    while not done.is_set():
        addresses = list(lan_addresses())
        if not addresses:
            _wait_for_change(addresses, done)
            continue
        info = ServiceInfo(
            SERVICE_TYPE,
            f"{label}.{SERVICE_TYPE}",
            port=web_port,
            properties=properties,
            server=f"{label}.local.",
            parsed_addresses=addresses,
        )
        try:
            with Zeroconf(interfaces=addresses) as zeroconf:
                zeroconf.register_service(info, cooperating_responders=True)  # the name is unique: skip probing
                _wait_for_change(addresses, done)
        except (OSError, Error) as error:
            log.warning("Boards cannot find this host by themselves (%s). Give them its address with --host.", error)
            _wait_for_change(addresses, done)


def _wait_for_change(addresses: list[str], done: threading.Event) -> None:
    while not done.wait(_WATCH_SECONDS) and list(lan_addresses()) == addresses:
        pass
