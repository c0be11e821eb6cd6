"""Commands about boards, seats, links and the class as a whole."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knobnet_shared.commands.base import Command, Who
from knobnet_shared.settings import Account
from knobnet_shared.views import Joining, Permit

Grouping = Literal["keep", "alone", "together", "teams"]


@dataclass(frozen=True)
class StandingLinks:
    """The tokens of the host link and of room main's links."""

    host: str
    play: str
    view: str
    instance: str


@dataclass(frozen=True)
class Seated:
    token: str
    board: str
    room: str


@dataclass(frozen=True)
class NewLink:
    token: str | None


@dataclass(frozen=True)
class Watch(Command[None]):
    """Replace the feeds that the service keeps publishing. Those in `fresh` are sent at once, changed or not."""

    only_reads: ClassVar[bool] = True
    who: ClassVar[Who] = "system"
    feeds: tuple[str, ...]
    fresh: tuple[str, ...] = ()


@dataclass(frozen=True)
class GetLinks(Command[StandingLinks]):
    only_reads: ClassVar[bool] = True
    who: ClassVar[Who] = "system"


@dataclass(frozen=True)
class AddBoard(Command[Account]):
    """Make a wired board's account, or repeat it.

    The room is made if absent. With no room, a new board goes to main and a known one stays where it is.
    """

    who: ClassVar[Who] = "system"
    board: str
    room: str | None = None


@dataclass(frozen=True)
class TakeSeat(Command[Seated]):
    """Seat a browser that came with the join code, or with the play link `link`.

    With no room, the class's way of joining picks one. With no name, it is "Player 7".
    """

    who: ClassVar[Who] = "system"
    name: str = ""
    room: str | None = None
    link: str | None = None


@dataclass(frozen=True)
class RenameBoard(Command[None]):
    """A player may rename only their own board."""

    who: ClassVar[Who] = "member"
    room: str
    board: str
    name: str


@dataclass(frozen=True)
class MoveBoard(Command[None]):
    """The host's own on-screen board has the id "host"."""

    board: str
    room: str


@dataclass(frozen=True)
class RemoveBoard(Command[None]):
    """Ends its seat or its account, and with it the open connections. Its moves stay."""

    board: str


@dataclass(frozen=True)
class MakeLink(Command[NewLink]):
    """A play link needs a room; a view link a room or a contest."""

    role: Literal["player", "viewer"]
    room: str | None = None
    contest: str | None = None


@dataclass(frozen=True)
class RevokeLink(Command[NewLink]):
    """Seats taken through the link go with it. The host link and main's links are replaced by new ones."""

    token: str


@dataclass(frozen=True)
class SetClass(Command[None]):
    """Change what is given; None keeps it."""

    locked: bool | None = None
    joining: Joining | None = None
    new_code: bool = False


@dataclass(frozen=True)
class SetPermits(Command[None]):
    """What players may do beyond turning knobs: in one room, or with no room in all of the class's."""

    permits: tuple[Permit, ...]
    room: str | None = None


@dataclass(frozen=True)
class SendClass(Command[None]):
    """Send every board to a challenge: in the rooms as they are, one room each, all in main, or in new teams."""

    challenge: str
    grouping: Grouping = "keep"
    team_size: int = 4


@dataclass(frozen=True)
class NewClass(Command[None]):
    """Archive all rooms and contests, end the seats, and start room main afresh. Wired boards go to main."""

    erase_names: bool = False
