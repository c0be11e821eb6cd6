"""Asking the parts whether they are ready."""

import contextlib
import http.client
import time
from urllib.parse import urlsplit

from filelock import FileLock

from knobnet.control import call
from knobnet.launcher.own_broker import stored_settings
from knobnet.launcher.ports import LOOPBACK
from knobnet.launcher.run_state import Web
from knobnet_shared.commands.classroom import GetLinks
from knobnet_shared.connection import Connection
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder, Part

START_SECONDS = 180  # the first start on a Raspberry Pi compiles every library
_LOGIN_SECONDS = 5


def check_broker(data: DataFolder, part: Part) -> str:
    """Fail now on a wrong address, certificate or password, which the part would retry. Returns the broker's name."""
    settings = stored_settings(data)
    if settings is None:
        raise KnobnetError(f"{data.root} has no broker yet. Name one with `knobnet connect`.")
    settings.login(part)
    # Log in as the command line: the part's own account may be in use, and a login would evict its user.
    with FileLock(data.lock_file("cli")), contextlib.closing(Connection(settings.login("cli"))) as connection:
        connection.start()
        connection.wait_ready(_LOGIN_SECONDS)
    return f"{settings.prefix} on {settings.host}:{settings.port}"


def wait_for_service(data: DataFolder, seconds: float = START_SECONDS) -> dict[str, str]:
    """Returns the links' tokens."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call(data, GetLinks(), timeout=10).result
        except KnobnetError as error:
            if error.kind == "forbidden" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def wait_for_dashboard(web: Web, seconds: float = START_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not _is_healthy(web):
        if time.monotonic() > deadline:
            raise KnobnetError(f"The dashboard on port {web.port} is not ready.")
        time.sleep(0.05)


def _is_healthy(web: Web) -> bool:
    with contextlib.closing(http.client.HTTPConnection(LOOPBACK, web.port, timeout=5)) as connection:
        try:
            connection.request("GET", f"{urlsplit(web.public_url or '').path}/api/health")
            return connection.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False
