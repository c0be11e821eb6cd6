"""Views in which people's names can be cut down to initials, for viewers on the internet."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

# Given a room's id and name, what may be shown of that name. A student's own room bears the student's.
RoomName = Callable[[str, str], str]


class NamesPeople(ABC):
    """A view or a result that a viewer may get, and that holds a name."""

    @abstractmethod
    def with_initials(self, room_name: RoomName) -> Self: ...


def initials(name: str) -> str:
    """`Zoë van Dijk` becomes `Z.D.`: the first and the last."""
    words = re.findall(r"[^\W\d_]+", name)
    return "".join(f"{word[0].upper()}." for word in words[:1] + words[1:][-1:]) or "?"
