"""Choosing the ports to listen on."""

import argparse
import errno
import os
import random
import socket
from contextlib import ExitStack

from knobnet_shared.errors import KnobnetError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
BROKER_PORT = 1883
TLS_PORT = 8883
WEB_PORT = 8501
_TRIES = 200
_FALLBACK_PORTS = range(20_000, 32_000)  # below those that systems use for outgoing connections


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def claim_port(claims: ExitStack, what: str, asked: int | None, default: int = 0, last: int | None = None) -> int:
    """The port that was asked for (0: any), else the last start's, else the first free one from the default, if any.

    No other Knobnet picks it until `claims` is closed, although its server may take seconds to start listening.
    """
    if asked:
        try:
            return _claim(claims, asked)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
            raise KnobnetError(f"Port {asked}, asked for the {what}, {cause}.") from None
    usual = [*([last] if last else []), *range(default, default and default + _TRIES)] if asked is None else []
    for port in [*usual, *random.SystemRandom().sample(_FALLBACK_PORTS, _TRIES)]:
        try:
            return _claim(claims, port)
        except OSError:
            continue
    raise KnobnetError(f"No port is free for the {what}.")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return probe.connect_ex((LOOPBACK, port)) == 0


def _claim(claims: ExitStack, port: int) -> int:
    with ExitStack() as attempt:
        attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((LOOPBACK, port))  # the UDP port is the lock
        for host in (LOOPBACK, EVERYWHERE):  # macOS and Windows let each be bound while the other is taken
            with socket.socket() as probe:
                # The last run's closed connections are no obstacle. On Windows the option means "share the port".
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
                probe.bind((host, port))
        claims.push(attempt.pop_all())
    return port
