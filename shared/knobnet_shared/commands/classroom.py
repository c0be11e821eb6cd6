"""Commands about boards, seats, links and the class as a whole."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knobnet_shared.allowance import WORKSHOP, Budget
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
    room: str | None  # None: waiting for one, or the class is not the present one
    classroom: str


@dataclass(frozen=True)
class Listed:
    added: list[str]
    repeated: list[str]  # left out, since the class has someone of that name


@dataclass(frozen=True)
class PersonalCodes:
    codes: dict[str, str]  # by board


@dataclass(frozen=True)
class NewLink:
    token: str | None


@dataclass(frozen=True)
class Watch(Command[None]):
    """Keep publishing `feeds`, beginning with their whole views. Stop the `dropped`, or else all others."""

    only_reads: ClassVar[bool] = True
    who: ClassVar[Who] = "system"
    feeds: tuple[str, ...]
    dropped: tuple[str, ...] | None = None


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
class ComeBack(Command[Seated]):
    """Give a browser the seat of the student, of any class, whose personal code this is."""

    who: ClassVar[Who] = "system"
    code: str


@dataclass(frozen=True)
class FollowLink(Command[None]):
    """A seated student has opened a play link. A new one to another room than main moves them, if nothing is locked."""

    who: ClassVar[Who] = "system"
    board: str
    link: str


@dataclass(frozen=True)
class ListCodes(Command[PersonalCodes]):
    """Of one student, or of the present class. No feed holds them."""

    only_reads: ClassVar[bool] = True
    who: ClassVar[Who] = "system"
    board: str | None = None


@dataclass(frozen=True)
class ReplaceCode(Command[None]):
    """The student's seats end with the old code."""

    board: str


@dataclass(frozen=True)
class AddStudents(Command[Listed]):
    """List students beforehand, from pasted text. Each gets in by their personal code."""

    names: str


@dataclass(frozen=True)
class MergeStudents(Command[None]):
    """Two boards are one student, with the name and own room of `kept`, and all else of both.

    Whichever is online stays in its team.
    """

    kept: str
    twin: str


@dataclass(frozen=True)
class SetHomework(Command[None]):
    """Go to one's own room, or back to the class."""

    who: ClassVar[Who] = "student"
    on: bool


@dataclass(frozen=True)
class DeleteRoom(Command[None]):
    """An empty one. The results of its contests stay."""

    room: str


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
    name: str | None = None


@dataclass(frozen=True)
class SetPermits(Command[None]):
    """What players may do beyond turning knobs: in one room, or with no room in all of the class's, now and later."""

    permits: tuple[Permit, ...]
    room: str | None = None
    budget: Budget | None = None  # one that is given counts from zero
    among: tuple[Permit, ...] = WORKSHOP  # other permits stay as they are


@dataclass(frozen=True)
class SendClass(Command[None]):
    """Send every board to a challenge: in the rooms as they are, one room each, all in main, or in new teams."""

    challenge: str
    grouping: Grouping = "keep"
    team_size: int = 4


@dataclass(frozen=True)
class NewClass(Command[None]):
    """Make a class, and open it. With no name, it is "Class 2"."""

    name: str = ""


@dataclass(frozen=True)
class OpenClass(Command[None]):
    """Make a class, given by key or name, the present one. Wired boards go with the host."""

    classroom: str


@dataclass(frozen=True)
class EraseClass(Command[None]):
    """Delete all of a class for good, and with `delete_copies` the databases in replaced/ too."""

    classroom: str
    delete_copies: bool = False
