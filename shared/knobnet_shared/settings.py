"""The data folder, and how each part logs in to the broker."""

import json
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_data_path

from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.topics import DEFAULT_PREFIX, Topics

Part = Literal["service", "dashboard", "cli"]
BROKER_FILE_VERSION = 2  # it adds `tls_port`


@dataclass(frozen=True)
class Login:
    """All that one connection needs. The username is also the client id."""

    host: str
    port: int
    username: str
    password: str = field(repr=False)
    prefix: str = DEFAULT_PREFIX
    tls: bool = False
    ca_file: str | None = None  # with `tls`; None trusts the system's authorities
    certificate: str | None = field(default=None, repr=False)  # in PEM: always use TLS, and trust this host alone

    @property
    def topics(self) -> Topics:
        return Topics(self.prefix)


@dataclass(frozen=True)
class Account:
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class BrokerSettings:
    """The broker that a data folder uses. Each part has two accounts, "service" and "service-bulk" for instance."""

    host: str
    port: int
    accounts: dict[str, Account]
    kind: Literal["mosquitto", "embedded", "external"]
    lan: bool = False  # whether Knobnet's own broker listens beyond loopback
    prefix: str = DEFAULT_PREFIX
    tls: bool = False
    ca_file: str | None = None
    tls_port: int | None = None  # where Knobnet's own Mosquitto meets paired boards; remembered while it is not in use

    @property
    def boards_port(self) -> int | None:
        """The TLS port, if it is open."""
        return self.tls_port if self.kind == "mosquitto" else None

    def stored(self) -> tuple[int, dict[str, Any]]:
        """The lowest version of the format that will do, and the fields in it."""
        found = asdict(self)
        if self.tls_port is None:
            del found["tls_port"]
        return BROKER_FILE_VERSION if self.tls_port else 1, found

    def login(self, account: str) -> Login:
        if account not in self.accounts:
            raise KnobnetError(f"This data folder has no broker account for {account}. See `knobnet connect --help`.")
        name, password = self.accounts[account].username, self.accounts[account].password
        return Login(self.host, self.port, name, password, self.prefix, self.tls, self.ca_file)


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def default(cls) -> Self:
        return cls(user_data_path("knobnet", appauthor=False))

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    @property
    def database(self) -> Path:
        return self.root / "knobnet.db"

    @property
    def challenges(self) -> Path:
        return self.root / "challenges"

    @property
    def tasks(self) -> Path:
        """The runs' own copies of their challenges."""
        return self.root / "tasks"

    @property
    def models(self) -> Path:
        """The language model. It is large and can be fetched again, so backups leave it out."""
        return self.root / "models"

    @property
    def replaced(self) -> Path:
        """What a restore, an upgrade or a removal has set aside."""
        return self.root / "replaced"

    def new_replaced_folder(self, cause: str) -> Path:
        self.replaced.mkdir(mode=0o700, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=f"{time.strftime('%Y-%m-%d-%H%M%S')}-{cause}-", dir=self.replaced))

    @property
    def lessons(self) -> Path:
        return self.root / "lessons"

    @property
    def passwords(self) -> Path:
        """The broker's password file. The service rewrites it; the launcher has the broker read it again."""
        return self.root / "passwords"

    @property
    def broker_file(self) -> Path:
        return self.root / "broker.json"

    @property
    def host_key(self) -> Path:
        """The private key and the certificate by which boards know this host."""
        return self.root / "host-key.pem"

    @property
    def reach_file(self) -> Path:
        return self.root / "run" / "reach.json"

    @property
    def tunnel_file(self) -> Path:
        return self.root / "run" / "tunnel.pid"

    def lock_file(self, name: str) -> Path:
        return self.root / f"{name}.lock"

    def read_broker(self) -> BrokerSettings:
        try:
            stored = json.loads(read_shared(self.broker_file))
            if stored.pop("version") > BROKER_FILE_VERSION:
                raise KnobnetError(f"{self.broker_file} was written by a newer Knobnet. Upgrade this one.")
            accounts = {name: Account(**account) for name, account in stored.pop("accounts").items()}
            return BrokerSettings(accounts=accounts, **stored)
        except FileNotFoundError:
            raise KnobnetError(f"Knobnet is not running on {self.root}. Start it with `knobnet up`.") from None
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise KnobnetError(f"{self.broker_file} is damaged ({error}). Delete it and start again.") from None

    def write_broker(self, settings: BrokerSettings) -> None:
        self.create()
        version, stored = settings.stored()
        content = json.dumps({"version": version, **stored}, indent=2)
        write_atomically(self.broker_file, content.encode(), private=True)
