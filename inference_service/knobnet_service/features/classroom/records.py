"""What is stored about classes, and about who may come in.

A student belongs to a class, and tunes with a board. A seat lets a browser act for a student, and a personal code
gets any browser the seat.
"""

import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.allowance import Budget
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

    name: str
    number: int  # in the order of making
    key: str = field(default_factory=new_key)
    code: str = field(default_factory=new_code)
    locked: bool = False
    joining: Joining = "pick"
    hints: Hints = "warmer"  # for new rooms, as are the permits and the budget
    permits: frozenset[Permit] = frozenset()
    budget: Budget = field(default_factory=Budget)
    links: list[Link] = field(default_factory=list)  # to play and to view
    seats_taken: int = 0
    wired: dict[str, str] = field(default_factory=dict)  # each wired board that it has had, and the room to go back to
    names: dict[str, str] = field(default_factory=dict)  # that wired boards and the host's were given in this class
    unlisted: frozenset[str] = frozenset()  # wired boards that were removed, and have left its progress table


@dataclass
class StudentRecord:
    KIND: ClassVar[str] = "student"

    key: str
    classroom: str
    boards: list[str]  # on-screen ones, which bear the student's name. All but the first were a merged twin's
    codes: list[str]  # personal ones, likewise
    link: str | None = None  # the play link that has put the student into a room last
    removed: bool = False

    @property
    def board(self) -> str:
        return self.boards[0]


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
