"""The broker's password file, in Mosquitto's format. The embedded broker reads the same file."""

import hashlib
import secrets
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.settings import Account

_ROUNDS = 101  # Mosquitto's own count. Passwords are 144 random bits, so stretching adds nothing.


def new_password() -> str:
    return secrets.token_hex(18)


def entry(account: Account) -> str:
    """An account's line. The salt follows from the account, so that the same accounts give the same file."""
    salt = hashlib.sha256(f"{account.username}:{account.password}".encode()).digest()[:12]
    digest = hashlib.pbkdf2_hmac("sha512", account.password.encode(), salt, _ROUNDS)
    return f"{account.username}:$7${_ROUNDS}${b64encode(salt).decode()}${b64encode(digest).decode()}"


def write_passwords(path: Path, accounts: Iterable[Account]) -> None:
    """Write the file, unless it already says the same: a change makes the broker reload."""
    content = "".join(sorted(entry(account) + "\n" for account in accounts)).encode()
    if not path.exists() or read_shared(path) != content:
        write_atomically(path, content, private=True)
