"""One running dashboard: its line to the service, its files, and the addresses at which people reach it."""

from urllib.parse import urlsplit

from knobnet_dashboard.addresses import lan_addresses
from knobnet_dashboard.pairing import Pairing
from knobnet_dashboard.seating import Seating
from knobnet_dashboard.sharing.admissions import Admissions
from knobnet_dashboard.sharing.sharing import Sharing
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.web_files import WebFiles
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder


class Site:
    def __init__(self, data: DataFolder, host: str, port: int, public_url: str | None) -> None:
        self.uplink = Uplink(data.read_broker())
        self.seating, self.sharing = Seating(self.uplink), Sharing(data)
        self.admissions = Admissions(self.uplink)
        self.pairing = Pairing(self.uplink, data.host_key)
        self.files = WebFiles()
        self.public_url = public_url.rstrip("/") if public_url else None
        self.base = urlsplit(self.public_url or "").path
        self._picked: str | None = None
        self._host = host
        self._port = port

    @property
    def on_network(self) -> bool:
        """Whether a device can reach this dashboard without a tunnel."""
        return self.public_url is not None or self._host != "127.0.0.1"

    @property
    def local_only(self) -> bool:
        """Whether no phone can reach it."""
        return not (self.on_network or self.sharing.reach.address)

    def addresses(self) -> dict[str, str]:
        """Each URL that others might use, with its adapter's name; the likeliest first."""
        if self.public_url:
            return {self.public_url: "reverse proxy"}
        found = lan_addresses() if self._host == "0.0.0.0" else {self._host: "this computer"}
        near = {f"http://{ip}:{self._port}": name for ip, name in (found or {"127.0.0.1": "no network"}).items()}
        return {shared: "from anywhere", **near} if (shared := self.sharing.reach.address) else near

    def address(self) -> str:
        addresses = self.addresses()
        return self._picked if self._picked and self._picked in addresses else next(iter(addresses))

    def share(self, on: bool, server: str) -> None:
        if self.public_url:
            raise KnobnetError(f"This Knobnet is reached at {self.public_url} already.")
        self.sharing.switch(on, server)
        if on:
            self._picked = None
        else:
            self.admissions.forget_waiting()

    def pick_address(self, address: str) -> None:
        """It counts for as long as it is one of `addresses`."""
        self._picked = address
