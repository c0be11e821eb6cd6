"""What both ends of pairing share: a TLS session that travels in HTTP bodies, and the code that vouches for it.

    board                                     host
    POST /api/pair         TLS's hello        a ticket, and the rest of the handshake, with the certificate
    POST /api/pair/TICKET  name, commitment   the host's nonce
    POST /api/pair/TICKET  the board's nonce  (both now show the code)
    GET  /api/pair/TICKET                     "waiting", and at last the account or a denial

The board knows no certificate yet, so it takes any, and the person who compares the codes does the verifying. Each end
is bound to its nonce before it sees the other's. So whoever sits between them cannot search for two codes that match,
or even look alike, and is left with one blind guess for each attempt.
"""

import base64
import hashlib
import json
import secrets
import ssl
from typing import Any

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U, which are misread on an LCD
_GROUPS, _GROUP_LENGTH = 3, 4  # 60 bits, on one line of the LCD
_RECORD_BYTES = 16384


def new_nonce() -> str:
    return secrets.token_hex(16)


def commitment(nonce: str) -> str:
    return hashlib.sha256(json.dumps(["knobnet commitment", nonce]).encode()).hexdigest()


def pairing_code(certificate: str, board_nonce: str, host_nonce: str) -> str:
    """Such as 7K2M-9QXD-4TFA."""
    parts = ["knobnet pairing code", ssl.PEM_cert_to_DER_cert(certificate).hex(), board_nonce, host_nonce]
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in hashlib.sha256(json.dumps(parts).encode()).digest())
    return "-".join(letters[group * _GROUP_LENGTH :][:_GROUP_LENGTH] for group in range(_GROUPS))


class Session:
    """One end. It needs no port of its own, so it passes whatever firewall or proxy the dashboard passes."""

    def __init__(self, host: ssl.SSLContext | None = None) -> None:
        """With a context this is the host's end, and without one the board's."""
        context = host or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        if host is None:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=host is not None)
        if host is None:
            self.open("")  # which writes the hello

    @property
    def certificate(self) -> str:
        """The host's, at the board's end. The handshake has shown that the other end holds its key."""
        return ssl.DER_cert_to_PEM_cert(self._tls.getpeercert(binary_form=True) or b"")

    def seal(self, message: dict[str, Any] | None = None) -> str:
        """The text to send: what the handshake has to say, and then the message."""
        if message is not None:
            try:
                self._tls.write(json.dumps(message).encode())
            except ssl.SSLError as error:
                raise ValueError(error) from None
        return base64.b64encode(self._outgoing.read()).decode()

    def open(self, text: object) -> dict[str, Any]:
        """The message in what the other end sent; empty during the handshake. Raises ValueError for anything else."""
        try:
            self._incoming.write(base64.b64decode(text if isinstance(text, str) else "?", validate=True))
            message = json.loads(self._tls.read(_RECORD_BYTES))
        except ssl.SSLWantReadError:
            return {}
        except (ssl.SSLError, RecursionError) as error:
            raise ValueError(error) from None
        if not isinstance(message, dict):
            raise ValueError("A message is a JSON object.")
        return message
