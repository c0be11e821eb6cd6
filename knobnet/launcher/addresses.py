"""The addresses that other devices use to reach this computer."""

from knobnet.launcher.ports import LOOPBACK
from knobnet.launcher.run_state import Web
from knobnet_dashboard.addresses import lan_addresses
from knobnet_shared.settings import BrokerSettings


def lan_address() -> str | None:
    """The address that other devices most likely reach, which the QR code also has."""
    return next(iter(lan_addresses()), None)


def broker_host(settings: BrokerSettings) -> str:
    return (settings.lan and lan_address()) or settings.host


def links(web: Web | None, tokens: dict[str, str], tunnel: str | None = None) -> dict[str, str]:
    """The host's link stays on loopback, so that it never crosses the network unencrypted.

    Where this computer runs no dashboard, only the paths are known.
    """
    own = shared = ""
    if web:
        own = web.public_url or f"http://{LOOPBACK}:{web.port}"
        shared = tunnel or web.public_url or f"http://{(web.lan and lan_address()) or LOOPBACK}:{web.port}"
    return {
        "host": f"{own}/h/{tokens['host']}",
        "play": f"{shared}/p/{tokens['play']}",
        "view": f"{shared}/v/{tokens['view']}",
    }


def describe_links(found: dict[str, str]) -> str:
    return f"  Host   {found['host']}  (keep it to yourself)\n  Play   {found['play']}\n  Watch  {found['view']}"
