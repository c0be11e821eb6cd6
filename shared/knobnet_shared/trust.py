"""A host's certificate, and how a board holds on to it. A Pi needs only the standard library for this."""

import re
import socket
import ssl
from pathlib import Path

from knobnet_shared.errors import KnobnetError

CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")
_HANDSHAKE_SECONDS = 2


def pinned_context(certificate: str) -> ssl.SSLContext:
    """Trusts only whoever holds this certificate's key, at any address."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.load_verify_locations(cadata=certificate)
    return context


def proves_itself(address: str, port: int, certificate: str) -> bool:
    """Whether the server there holds the certificate's key. It is told nothing."""
    try:
        with socket.create_connection((address, port), _HANDSHAKE_SECONDS) as link:
            pinned_context(certificate).wrap_socket(link).close()
    except OSError:
        return False
    return True


def host_context(key_file: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(key_file, password="")
    except ssl.SSLError:
        raise KnobnetError(
            f"{key_file} is damaged. Restore a backup, or delete the file and pair the boards again."
        ) from None
    return context


def host_certificate(key_file: Path) -> str:
    """The public part of the file, as PEM text."""
    host_context(key_file)
    return f"{CERTIFICATE.findall(key_file.read_text('ascii', errors='ignore'))[0]}\n"
