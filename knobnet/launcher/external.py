"""Settings for a broker that somebody else runs, and the file that carries settings to another computer."""

import json
import re
import ssl
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from knobnet.launcher.own_broker import stored_settings
from knobnet.launcher.rules import new_accounts
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import BROKER_FILE_VERSION, BrokerSettings, DataFolder
from knobnet_shared.trust import CERTIFICATE

SETTINGS_BYTES = 1024 * 1024
_PORTS = {"mqtts": 8883, "mqtt": 1883}
_PREFIX = re.compile(r"[A-Za-z0-9_-]{1,40}(/[A-Za-z0-9_-]{1,40}){0,3}")


def authority_file(data: DataFolder) -> Path:
    return data.root / "broker-ca.pem"


def new_settings(data: DataFolder, address: str, prefix: str) -> BrokerSettings:
    """A bare host name means TLS. The accounts stay the same as long as the prefix does."""
    if "@" in address:
        raise KnobnetError("Leave the username and password out of the address: Knobnet makes its own accounts.")
    try:
        url = urlsplit(address if "://" in address else f"mqtts://{address}")
        host, port = url.hostname, url.port or _PORTS[url.scheme]
        if not host or url.scheme not in _PORTS or url.path.strip("/") or not host.encode("idna"):
            raise ValueError
    except (ValueError, KeyError):
        raise KnobnetError(f"{address!r} is not a broker's address, such as mqtts://broker.example:8883.") from None
    if not _PREFIX.fullmatch(prefix):
        raise KnobnetError(
            f"{prefix!r} cannot be a topic prefix: use letters, digits, - and _, in up to four levels joined by /."
        )
    stored = stored_settings(data)
    kept = stored.accounts if stored and stored.kind == "external" and stored.prefix == prefix else {}
    return BrokerSettings(host, port, new_accounts(prefix) | kept, "external", prefix=prefix, tls=url.scheme == "mqtts")


def read_authority(path: Path) -> str:
    """Only the certificates: a PEM file may hold a private key as well."""
    with path.open(encoding="ascii", errors="ignore") as file:
        certificates = "\n".join(CERTIFICATE.findall(file.read(SETTINGS_BYTES))) + "\n"
    try:
        ssl.create_default_context(cadata=certificates)
    except ssl.SSLError:
        raise KnobnetError(f"{path} holds no certificate in PEM format.") from None
    return certificates


def pack_settings(settings: BrokerSettings) -> bytes:
    """With the certificate authority inside, since its path means nothing elsewhere."""
    authority = settings.ca_file and read_authority(Path(settings.ca_file))
    version, portable = replace(settings, ca_file=None).stored()
    return json.dumps({"version": version, "broker": portable, "authority": authority}, indent=2).encode()


def unpack_settings(content: bytes, source: Path) -> tuple[BrokerSettings, str | None]:
    """The settings, and the certificate authority if there is one."""
    try:
        stored = json.loads(content)
        if stored["version"] > BROKER_FILE_VERSION:
            raise KnobnetError(f"{source} was written by a newer Knobnet. Upgrade this one.")
        return TypeAdapter(tuple[BrokerSettings, str | None]).validate_python((stored["broker"], stored["authority"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise KnobnetError(f"{source} does not hold a broker's settings, or is damaged.") from None


def save_settings(into: DataFolder, home: DataFolder, settings: BrokerSettings, authority: str | None) -> None:
    """Write the files into one folder, to be used from `home`."""
    if authority:
        authority_file(into).write_text(authority, "utf-8")
    into.write_broker(replace(settings, ca_file=str(authority_file(home)) if authority else None))
