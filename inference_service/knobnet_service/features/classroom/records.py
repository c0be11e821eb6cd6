"""What is stored about classes, and about who may come in.

A student belongs to a class, and tunes with a board. A seat lets one browser act for a student.
"""

import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.views import Hints, Joining, Link, Permit


def new_key() -> str:
    return secrets.token_hex(6)


def new_token() -> str:
    return secrets.token_hex(16)


def new_code() -> str:
    return str(100_000 + secrets.randbelow(900_000))


@dataclass
class SiteRecord:
    """What outlasts every class. There is one, under the key ""."""

    KIND: ClassVar[str] = "site"

    present: str  # the key of the class that `main`, the command line and wired boards mean
    instance: str = field(default_factory=new_key)
    host_token: str = field(default_factory=new_token)
    boards_made: int = 0


@dataclass
class ClassRecord:
    KIND: ClassVar[str] = "class"

    key: str = field(default_factory=new_key)
    code: str = field(default_factory=new_code)
    locked: bool = False
    joining: Joining = "pick"
    hints: Hints = "warmer"  # for new rooms
    permits: frozenset[Permit] = frozenset()
    links: list[Link] = field(default_factory=list)  # to play and to view
    seats_taken: int = 0


@dataclass
class StudentRecord:
    KIND: ClassVar[str] = "student"

    key: str
    classroom: str
    name: str
    board: str  # the on-screen one, which bears the student's name


@dataclass
class SeatRecord:
    """Stored under its token, which is the browser's cookie."""

    KIND: ClassVar[str] = "seat"

    student: str
    link: str | None  # the play link through which it came


@dataclass
class AccountRecord:
    """A wired board's login, stored under the board's id."""

    KIND: ClassVar[str] = "account"

    password: str
