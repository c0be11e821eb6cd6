"""This computer's addresses on its networks."""

import contextlib
import ipaddress
import socket

import psutil

_VIRTUAL_NAMES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vbox", "vmnet", "vmware", "virtualbox"),  # "veth": Hyper-V's too
    *("tun", "utun", "tap", "wg", "tailscale", "zt", "zerotier"),
)
# How the hardware addresses of a host's own virtual adapters begin. Windows may name one just "Ethernet 2".
_VIRTUAL_MAKERS = ("0a:00:27", "00:50:56:c0", "00:15:5d", "00:1c:42", "02:42", "00:ff", "00:00:00")
_FAR_AWAY = "192.0.2.1", 9  # kept for documentation, so only a gateway leads there


def lan_addresses() -> dict[str, str]:
    """Each address with its adapter's name. The likeliest comes first: on a real adapter that has a gateway."""
    up, routed = {name for name, stats in psutil.net_if_stats().items() if stats.isup}, _address_with_gateway()
    found = []
    for name, entries in psutil.net_if_addrs().items():
        hardware = next((each.address for each in entries if each.family == psutil.AF_LINK), "00:00:00")
        virtual = name.lower().startswith(_VIRTUAL_NAMES) or hardware.lower().replace("-", ":").startswith(
            _VIRTUAL_MAKERS
        )
        for address in (ipaddress.ip_address(each.address) for each in entries if each.family == socket.AF_INET):
            if name in up and not address.is_loopback:
                unlikely = address.is_link_local, virtual, str(address) != routed, not address.is_private
                found.append((unlikely, str(address), name))
    return {address: name for _, address, name in sorted(found)}


def _address_with_gateway() -> str | None:
    """Connecting a UDP socket only looks the route up. Nothing is sent."""
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_FAR_AWAY)
        return str(probe.getsockname()[0])
    return None
