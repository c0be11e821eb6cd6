"""Making a board's broker account."""

import time
from contextlib import closing
from dataclasses import replace

from knobnet.control import call
from knobnet.launcher.addresses import broker_host
from knobnet.launcher.password_file import loaded_entries
from knobnet_shared.commands.classroom import AddBoard
from knobnet_shared.connection import Connection
from knobnet_shared.ids import check_id
from knobnet_shared.passwords import entry
from knobnet_shared.settings import Account, DataFolder, Login
from knobnet_shared.trust import host_certificate

_LOGIN_SECONDS = 10


def add_board(data: DataFolder, board_id: str, room: str | None = None) -> Login:
    """Make the account unless it exists, and return once it logs in. Under `--lan` its host is the LAN address.

    Somebody else's broker has to be given the account by hand, so nothing is awaited there.
    """
    check_id(board_id, "board")
    known = loaded_entries(data)
    answer = call(data, AddBoard(board=board_id, room=room)).result
    account = Account(answer["username"], answer["password"])
    settings = data.read_broker()
    login = replace(settings.login("cli"), username=account.username, password=account.password)
    # A known account is not tried, since that would evict the board that is using it.
    if settings.kind != "external" and entry(account) not in known:
        _wait_for_login(data, login, entry(account))
    return replace(login, host=broker_host(settings))


def pinned(data: DataFolder, login: Login) -> Login:
    """The same account on the TLS port, with the host's certificate. Only Knobnet's own Mosquitto has such a port."""
    port = data.read_broker().boards_port
    return replace(login, port=port, tls=True, certificate=host_certificate(data.host_key)) if port else login


def _wait_for_login(data: DataFolder, login: Login, line: str) -> None:
    deadline = time.monotonic() + 1
    while line not in loaded_entries(data) and time.monotonic() < deadline:
        time.sleep(0.005)
    with closing(Connection(login)) as connection:
        connection.start()
        connection.wait_ready(_LOGIN_SECONDS)
