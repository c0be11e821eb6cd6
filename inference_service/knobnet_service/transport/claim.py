"""Makes sure that no other service is writing under our prefix, on a broker that we do not run ourselves."""

import time
from collections.abc import Callable

from knobnet_service.runtime.parsing import parse
from knobnet_shared.connection import KEEPALIVE_SECONDS, Connection, Received, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Presence
from knobnet_shared.settings import BrokerSettings

_LISTEN_SECONDS = 0.7
_CONNECT_SECONDS = 8.0


def claim_prefix(settings: BrokerSettings, last_boot: str | None, stopping: Callable[[], bool]) -> None:
    """Ask, and raise if a service answers. A retained "online" proves nothing: the broker may have kept it from before.

    It asks on the bulk account, since a login on the main one would evict the very service that it looks for.
    `last_boot` is our own, after a lost link. At the first start it is None, and an unusable broker is an error too.
    """
    heard: list[Received] = []
    login = settings.login("service-bulk")
    connection = Connection(login, [login.topics.presence], heard.append)
    began, listened, needed = time.monotonic(), 0.0, _LISTEN_SECONDS
    try:
        while listened < needed and not stopping():
            now = time.monotonic()
            connection.publish(login.topics.probe, b"{}")
            connection.pump(0.1)
            connection.require_subscriptions()
            if connection.state is State.READY:
                listened += time.monotonic() - now
            elif last_boot is None and not listened and now - began > _CONNECT_SECONDS:
                raise KnobnetError(f"The broker at {login.host}:{login.port} {connection.state.value}.")
            for received in (each for each in heard if each.payload and parse(Presence, each.payload).online):
                if not received.retained:
                    raise KnobnetError(
                        f"Another Knobnet service is already running under the prefix {settings.prefix} on "
                        f"{settings.host}. Stop it, or give this class a prefix of its own."
                    )
                if parse(Presence, received.payload).boot != last_boot:  # someone else's: give it time to answer
                    needed = KEEPALIVE_SECONDS
            heard.clear()
    finally:
        connection.close()
