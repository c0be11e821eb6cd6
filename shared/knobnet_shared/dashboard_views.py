"""What the dashboard itself tells its pages. None of it holds the host link's token."""

from dataclasses import dataclass
from typing import Literal

from knobnet_shared.allowance import Budget, Permit
from knobnet_shared.views import (
    BoardEntry,
    ChallengeEntry,
    ContestEntry,
    Joining,
    Link,
    Phase,
    Role,
    RoomEntry,
    StudentEntry,
)


@dataclass(frozen=True)
class StudentStatus:
    classroom: str  # its name
    class_is_on: bool
    step: Literal["leave", "rejoin"] | None  # where one press leads: to their own room, or back to the class


@dataclass(frozen=True)
class PageStatus:
    link: Literal["connecting", "ready", "no-service", "lost", "revoked"]  # the page sets "connecting" and "lost"
    role: Role | None
    board: str | None
    name: str | None
    room: str | None
    contest: str | None
    phase: Phase | None  # of that contest
    problem: str | None
    student: StudentStatus | None


@dataclass(frozen=True)
class ClassView:
    """The present class, as in the directory."""

    classroom: str
    classes: dict[str, str]
    locked: bool
    joining: Joining
    permits: list[Permit]
    budget: Budget
    students: dict[str, StudentEntry]
    boards: dict[str, BoardEntry]
    rooms: dict[str, RoomEntry]
    contests: dict[str, ContestEntry]
    challenges: list[ChallengeEntry]


@dataclass(frozen=True)
class Invitation:
    """The ways in for players and viewers."""

    address: str
    addresses: dict[str, str]  # all that there are to choose from, with their adapters' names
    local_only: bool
    code: str
    join_url: str
    links: dict[str, Link]  # by URL


@dataclass(frozen=True)
class PairingView:
    obstacle: Literal["external-broker", "local-only", "embedded-broker"] | None
    minutes_left: int
    waiting: list[tuple[str, str, str]]  # the code on each board's LCD, its name and its address; oldest first


@dataclass(frozen=True)
class SharingView:
    offered: bool  # not behind a reverse proxy, which is the way in already
    on: bool
    server: str  # USER@HOST, or empty for Cloudflare
    address: str | None
    is_open: bool
    problem: str | None
    moves: int  # how often the address has changed since it was switched on
    waiting: list[tuple[int, str]]  # each newcomer's number and name; oldest first
