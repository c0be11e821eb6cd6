"""A board from its file: pairs if it has no account, runs, and follows its host to a new address that verifies."""

import logging
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from knobnet_edge.agent import Agent
from knobnet_edge.board_file import BoardFile, read_board_file
from knobnet_edge.discovery import find_hosts
from knobnet_edge.hardware import classic
from knobnet_edge.parts import Lcd
from knobnet_shared.connection import State
from knobnet_shared.settings import Login
from knobnet_shared.trust import proves_itself

log = logging.getLogger(__name__)

_WATCH_SECONDS = 3.0
_AFTER_DENIAL_SECONDS = 30.0


def read_or_classic(path: Path) -> BoardFile:
    return read_board_file(path) if path.exists() else BoardFile(classic())


def pair_and_save(path: Path, lcd: Lcd | None, address: str | None) -> tuple[Login, str]:
    from knobnet_edge.board_writer import save_account
    from knobnet_edge.pairing import pair

    with ExitStack() as stack:
        screen = None
        if lcd:
            from knobnet_edge.lcd import LcdScreen

            screen = stack.enter_context(closing(LcdScreen(lcd)))
        shown: list[str] = []

        def show(lines: Sequence[str]) -> None:
            if list(lines) != shown:
                shown[:] = lines
                print(re.sub(r"[^ -~]", "?", " / ".join(lines)), flush=True)
            if screen:
                screen.show(lines)

        login, instance = pair(show, address)
        save_account(path, login, instance)
        show(("Paired as", login.username))
    return login, instance


def run_board(path: Path, board: BoardFile, address: str | None = None) -> None:
    """Run until interrupted."""
    login, instance = (board.login, board.instance) if board.login else _pair_until_approved(path, board, address)
    if instance and not (login.certificate or login.tls):
        log.warning(
            "This board has no certificate of its host, so it sends its password unencrypted, and only to %s. "
            "Run `knobnet board pair` once.",
            login.host,
        )
    can_move = instance and not re.fullmatch(r"localhost|::1|127\.[\d.]+", login.host)
    with Agent(login, board.hardware) as agent:
        connection = agent.client.connection
        while not agent.stopped(within=_WATCH_SECONDS):
            if connection.state is State.READY and connection.login != login:
                login = connection.login
                _save_new_address(path, login, instance)
            elif can_move and connection.state not in (State.READY, State.CONNECTING):
                connection.login = _find_again(login, instance) or login


def _find_again(login: Login, instance: str) -> Login | None:
    """Where the host proves that it is. Without its certificate nothing can be proved, so the board stays."""
    if login.certificate:
        for host in find_hosts(instance):
            if host.instance == instance and proves_itself(host.address, host.tls_port, login.certificate):
                return replace(login, host=host.address, port=host.tls_port)
    return None


def _pair_until_approved(path: Path, board: BoardFile, address: str | None) -> tuple[Login, str]:
    """Wait after a denial. On an exit, systemd would restart the board, which would ask again at once."""
    from knobnet_edge.pairing import Denied

    while True:
        try:
            return pair_and_save(path, board.hardware.lcd, address)
        except Denied:
            time.sleep(_AFTER_DENIAL_SECONDS)


def _save_new_address(path: Path, login: Login, instance: str) -> None:
    from knobnet_edge.board_writer import save_account

    log.info("The host has moved to %s:%d.", login.host, login.port)
    try:
        save_account(path, login, instance)
    except (OSError, ValueError) as error:
        log.warning("Its new address cannot be saved (%s), so the next start will search again.", error)
