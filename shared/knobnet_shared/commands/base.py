"""What every command has: a name, a type of result, who may give it, and the envelope it travels in."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

from knobnet_shared.messages import Message, require
from knobnet_shared.views import Permit, Role

R = TypeVar("R")

# host: only the host. member: also a player in the command's room. watcher: anyone who may watch that room.
# student: any, in a room or not. system: no browser at all; the dashboard and the command line give these themselves.
Who = Literal["host", "member", "watcher", "student", "system"]

COMMANDS: dict[str, type["Command[Any]"]] = {}


@dataclass(frozen=True)
class Command(Message, Generic[R]):
    """A request to the service. Its class name is its name on the wire. R is its result; `bytes` is a file."""

    who: ClassVar[Who] = "host"
    permit: ClassVar[Permit | None] = None  # with this, a room's players may give it too
    only_reads: ClassVar[bool] = False  # True if it changes nothing. Only these are for watchers, and for a full disk
    result: ClassVar[type]

    def __init_subclass__(cls) -> None:
        (result,) = get_args(cls.__orig_bases__[0])  # type: ignore[attr-defined]
        if not isinstance(result, TypeVar):
            cls.result, COMMANDS[cls.__name__] = result, cls


@dataclass(frozen=True)
class RoomQuery(Command[R]):
    """Asks something of a room, and changes nothing."""

    who: ClassVar[Who] = "watcher"
    only_reads: ClassVar[bool] = True
    room: str


@dataclass(frozen=True)
class ReplacesRun(Command[R]):
    """May end a room's run. A page must name the run that it has `seen`, and is refused if the room has gone on."""

    room: str
    seen: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Actor(Message):
    """Whom the dashboard is acting for."""

    role: Role
    room: str | None = None  # a player's or viewer's room
    contest: str | None = None  # for a link to a contest
    board: str | None = None  # the board of the browser's seat, whichever link it has opened
    classroom: str | None = None  # the class that its link or seat belongs to; the host's belongs to none
    sees_initials: bool = False  # in place of people's names: a viewer who has come through the tunnel


@dataclass(frozen=True)
class Request(Message):
    id: str  # a command that changes anything is applied once, however often its id is sent
    op: str
    args: dict[str, Any]
    actor: Actor | None = None  # None: the dashboard or the command line itself

    def __post_init__(self) -> None:
        require(0 < len(self.id) <= 64, "id must have 1 to 64 characters")


def attach(document: bytes, file: bytes) -> bytes:
    """A request or answer is one line of JSON; a file may follow it."""
    return document + b"\n" + file


def detach(payload: bytes) -> tuple[bytes, bytes]:
    document, _, file = payload.partition(b"\n")
    return document, file
