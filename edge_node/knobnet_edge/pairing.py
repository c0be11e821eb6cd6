"""Gets a board its account with no secret typed: it shows a code, and the host approves that code.

knobnet_shared/pairing.py describes the exchange.
"""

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
from knobnet_shared.pairing import Session, commitment, new_nonce, pairing_code
from knobnet_shared.settings import Login

DEFAULT_WEB_PORT = 8501
ASK_SECONDS = 3.0  # between requests for a code, which the host limits
POLL_SECONDS = 0.5
_ANSWER_BYTES = 8192
_REFUSALS = {
    400: ("Upgrade Knobnet", "on both ends"),
    403: ("Host: please", "allow pairing"),
    409: ("The host needs", "Mosquitto"),
    429: ("The host is busy", "Trying again..."),
}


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
    """Keep trying until a host approves or denies. Returns the login, which pins the host, and its instance."""
    given = [dashboard_url(address)] if address else []
    show(("Looking for the", "host..."))
    while True:
        urls = given or [dashboard_url(f"{host.address}:{host.web_port}") for host in find_hosts()]
        reason = ("No host found", "Is --lan on?")
        for url in dict.fromkeys(urls):
            try:
                return _pair_with(url, show)
            except _TryAgain as failure:
                reason = failure.args
            except ValueError:  # from the session
                reason = ("No Knobnet at", url.netloc)
        show(reason)
        time.sleep(ASK_SECONDS)


def _pair_with(url: SplitResult, show: Callable[[Sequence[str]], None]) -> tuple[Login, str]:
    session, nonce = Session(), new_nonce()
    offer = _post(url, "/api/pair", session.seal())
    session.open(offer.get("tls"))
    certificate, path = session.certificate, f"/api/pair/{quote(str(offer.get('ticket')), safe='')}"
    greeting = session.seal({"name": socket.gethostname(), "commitment": commitment(nonce)})
    host_nonce = session.open(_post(url, path, greeting).get("tls")).get("nonce")
    code = pairing_code(certificate, nonce, str(host_nonce))
    _post(url, path, session.seal({"nonce": nonce}))
    show(("Pair code", code))
    answer = session.open(_await_answer(url, path))
    if answer.get("state") != "approved":
        show(("Not approved", "by the host"))
        raise Denied("The host did not approve this board. Ask them, then pair again.")
    account = {key: answer.get(key) for key in ("port", "username", "password", "prefix", "instance")}
    with within("The host's answer"):
        return read_account({"host": url.hostname, "certificate": certificate, **account})


def _post(url: SplitResult, path: str, sealed: str) -> dict[str, Any]:
    status, answer = _call(url, "POST", path, {"tls": sealed})
    if status != 200:
        raise _TryAgain(*_REFUSALS.get(status, ("No Knobnet at", url.netloc)))
    return answer


def _await_answer(url: SplitResult, path: str) -> object:
    while True:
        time.sleep(POLL_SECONDS)
        status, answer = _call(url, "GET", path)
        if "tls" in answer:
            return answer["tls"]
        if answer.get("state") != "waiting" and status != 429:
            raise _TryAgain("The code ran out", "Trying again...")


def _call(url: SplitResult, method: str, path: str, body: object = None) -> tuple[int, dict[str, Any]]:
    """Straight to the host: through no proxy, and after no redirect."""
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
