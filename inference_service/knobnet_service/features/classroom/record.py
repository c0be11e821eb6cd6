"""What is stored about the class as a whole."""

import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_shared.views import Hints, Joining, Link


def new_token() -> str:
    return secrets.token_hex(16)


def new_code() -> str:
    return str(100_000 + secrets.randbelow(900_000))


@dataclass
class ClassRecord:
    KIND: ClassVar[str] = "class"

    instance: str = field(default_factory=lambda: secrets.token_hex(6))
    code: str = field(default_factory=new_code)
    locked: bool = False
    joining: Joining = "pick"
    hints: Hints = "warmer"  # for new rooms
    links: list[Link] = field(default_factory=list)
    boards_made: int = 0
    seats_taken: int = 0  # by this class
