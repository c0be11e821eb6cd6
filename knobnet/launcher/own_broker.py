"""Setting up the broker that Knobnet runs itself."""

import sys
import time
from typing import Literal

from knobnet.launcher import mosquitto
from knobnet.launcher.crashes import EXIT_FATAL, describe_death
from knobnet.launcher.password_file import admit_system
from knobnet.launcher.ports import LOOPBACK, is_listening
from knobnet.launcher.processes import Child
from knobnet.launcher.rules import new_accounts
from knobnet.launcher.run_state import run_folder
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import sync_folder, write_atomically
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import DEFAULT_PREFIX
from knobnet_shared.trust import host_context

Kind = Literal["mosquitto", "embedded"]
_START_SECONDS = 60


def stored_settings(data: DataFolder) -> BrokerSettings | None:
    return data.read_broker() if data.broker_file.exists() else None


def prepare_broker(data: DataFolder, kind: Kind, port: int, tls_port: int | None, lan: bool = False) -> BrokerSettings:
    """Write all that the broker and its clients read. The accounts are made on the first start, and then kept."""
    stored = stored_settings(data)
    accounts = new_accounts(DEFAULT_PREFIX) | (stored.accounts if stored else {})
    settings = BrokerSettings(LOOPBACK, port, accounts, kind, lan and kind == "mosquitto", tls_port=tls_port)
    data.write_broker(settings)
    run_folder(data).mkdir(mode=0o700, exist_ok=True)
    admit_system(data, settings)
    if kind == "mosquitto":
        _provide_host_key(data)
        mosquitto.configure(data, settings)
    return settings


def _provide_host_key(data: DataFolder) -> None:
    """A damaged key is never replaced unasked, since every paired board would then refuse this host."""
    if not data.host_key.exists():
        from knobnet.launcher.certificate import new_host_key

        write_atomically(data.host_key, new_host_key(), private=True)
        sync_folder(data.root)
    host_context(data.host_key)


def start_broker(broker: Child, port: int) -> bool:
    """Whether it came to listen. If not, the cause has been printed."""
    broker.start()
    while (exit_code := broker.exit_code()) is None:
        if is_listening(port):
            return True
        if time.monotonic() > broker.started + _START_SECONDS:
            broker.stop()
            raise KnobnetError(f"The broker does not listen on port {port}.")
        time.sleep(0.01)
    broker.stop()
    if exit_code != EXIT_FATAL:
        print(
            f"knobnet: The broker could not start: {describe_death(broker.data, 'broker', exit_code)}", file=sys.stderr
        )
    return False
