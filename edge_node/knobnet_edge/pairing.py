"""Gets a board its account with no secret typed: it shows a code, and the host approves that code."""

import http.client
import json
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import SplitResult, quote, urlsplit

from knobnet_edge.board_file import read_account
from knobnet_edge.discovery import find_hosts
from knobnet_edge.tables import within
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import Login

DEFAULT_WEB_PORT = 8501
ASK_SECONDS = 3.0  # between requests for a code, which the host limits
POLL_SECONDS = 0.5
_ANSWER_BYTES = 8192


class Denied(KnobnetError):
    """The host has refused this board."""


class _TryAgain(Exception):
    """Two lines for the LCD on why there is no account so far."""


def dashboard_url(text: str) -> SplitResult:
    """From an address, an address and port, or a URL."""
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        if url.scheme not in ("http", "https") or not (url.hostname or "").encode("idna") or " " in text:
            raise ValueError
        if url.port is None and "://" not in text:
            return url._replace(netloc=f"{url.netloc}:{DEFAULT_WEB_PORT}")
    except ValueError:
        raise KnobnetError(f"{text!r:.60} is no address. Give the dashboard's, such as 192.168.1.20:8501.") from None
    return url


def pair(show: Callable[[Sequence[str]], None], address: str | None = None) -> tuple[Login, str]:
    """Keep trying until a host approves or denies. Returns the login and the host's instance."""
    given = [dashboard_url(address)] if address else []
    show(("Looking for the", "host..."))
    while True:
        urls = given or [dashboard_url(f"{host.address}:{host.web_port}") for host in find_hosts()]
        reason = ("No host found", "Is --lan on?")
        for url in urls:
            try:
                return _pair_with(url, show)
            except _TryAgain as failure:
                reason = failure.args
        show(reason)
        time.sleep(ASK_SECONDS)


def _pair_with(url: SplitResult, show: Callable[[Sequence[str]], None]) -> tuple[Login, str]:
    status, offer = _call(url, "POST", "/api/pair", {"name": socket.gethostname()})
    if status == 403:
        raise _TryAgain("Host: please", "allow pairing")
    if status == 429:
        raise _TryAgain("The host is busy", "Trying again...")
    if status != 200 or not all(isinstance(offer.get(key), str) for key in ("code", "ticket")):
        raise _TryAgain("No Knobnet at", url.netloc)
    show((f"Pair code {offer['code']!s:.6}", "Host: approve it"))
    while True:
        time.sleep(POLL_SECONDS)
        status, answer = _call(url, "GET", f"/api/pair/{quote(offer['ticket'], safe='')}")
        if answer.get("state") == "approved":
            account = {key: answer.get(key) for key in ("port", "username", "password", "prefix", "instance")}
            with within("The host's answer"):
                return read_account({"host": url.hostname, **account})
        if answer.get("state") == "denied":
            show(("Not approved", "by the host"))
            raise Denied("The host did not approve this board. Ask them, then pair again.")
        if answer.get("state") != "waiting" and status != 429:
            raise _TryAgain("The code ran out", "Trying again...")


def _call(url: SplitResult, method: str, path: str, body: object = None) -> tuple[int, dict[str, Any]]:
    """Straight to the host: no proxy sees the password, and no redirect is followed."""
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    connection = kind(url.hostname or "", url.port, timeout=10)
    try:
        payload = None if body is None else json.dumps(body)
        connection.request(method, quote(url.path.rstrip("/")) + path, payload, {"Content-Type": "application/json"})
        response = connection.getresponse()
        content = response.read(_ANSWER_BYTES)
    except (OSError, http.client.HTTPException):
        raise _TryAgain("No answer from", url.netloc) from None
    finally:
        connection.close()
    try:
        answer = json.loads(content)
    except (ValueError, RecursionError):
        answer = None
    return response.status, answer if isinstance(answer, dict) else {}
