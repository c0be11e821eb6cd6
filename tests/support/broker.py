"""One of Knobnet's brokers alone, with its real access rules."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil

from knobnet.launcher.own_broker import prepare_broker, start_broker
from knobnet.launcher.password_file import loaded_entries
from knobnet.launcher.ports import claim_port
from knobnet.launcher.processes import Child, kill_all
from knobnet_shared.passwords import entry, new_password, write_passwords
from knobnet_shared.settings import Account, DataFolder
from tests.support.waiting import wait_for

KINDS = ("mosquitto", "embedded")


class Broker:
    """`with Broker(tmp_path, "embedded") as broker:` then `broker.login("service")` or `broker.add_account("pi")`.

    `data` is a data folder that a service or a dashboard can run on.
    """

    def __init__(self, data_dir, kind="mosquitto"):
        self.data = DataFolder(Path(data_dir))
        self._claims = ExitStack()
        self.port = claim_port(self._claims, "broker", 0)
        self.settings = prepare_broker(self.data, kind, self.port, claim_port(self._claims, "TLS", 0))
        self._boards = {}
        self._child = Child("broker", self.data)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._child.stop()
        self._claims.close()

    def start(self):
        assert start_broker(self._child, self.port)

    def kill(self):
        """kill -9. `start` brings it back on the same port."""
        process = psutil.Process(self._child.process.pid)
        kill_all([process, *process.children()])
        self._child.stop()

    def login(self, role):
        return self.settings.login(role)

    def add_account(self, board):
        """A board's account, for tests that run no service. Returns its Login."""
        account = self._boards[board] = Account(board, new_password())
        self._write_passwords()
        return replace(self.login("cli"), username=board, password=account.password)

    def remove_account(self, board):
        del self._boards[board]
        self._write_passwords()

    def _write_passwords(self):
        accounts = [*self.settings.accounts.values(), *self._boards.values()]
        write_passwords(self.data.passwords, accounts)
        wait_for(lambda: loaded_entries(self.data) == set(map(entry, accounts)), what="the broker to reload")
