"""Who a request is from, and how large it is."""

import math

from starlette.requests import HTTPConnection

FORM_BYTES = 4096


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def body_bytes(connection: HTTPConnection) -> float:
    """A body of unknown length counts as endless, so that it is never read."""
    headers = connection.headers
    return math.inf if "transfer-encoding" in headers else int(headers.get("content-length", 0))
