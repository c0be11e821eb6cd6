"""The directory: all that the dashboard needs to decide who may see and do what."""

from typing import TYPE_CHECKING

from knobnet_service.features.classroom.teams import joinable_rooms
from knobnet_shared.views import BoardEntry, ChallengeEntry, ContestEntry, Directory, RoomEntry

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

_LIST_SECONDS = 3.0


class DirectoryKeeper:
    """Call it for the present directory, which is built only once per revision of the hub."""

    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self._built: tuple[int, Directory] | None = None
        self._challenges = self._list_challenges()
        self._next_listing = hub.clock.now() + _LIST_SECONDS

    def __call__(self) -> Directory:
        if self._built is None or self._built[0] != self._hub.revision:
            self._built = self._hub.revision, self._build()
        return self._built[1]

    def tick(self) -> None:
        """The command line, or a text editor, may add a challenge at any time."""
        if self._hub.clock.now() >= self._next_listing:
            self._next_listing = self._hub.clock.now() + _LIST_SECONDS
            self._hub.jobs.spawn(self.refresh_challenges())

    async def refresh_challenges(self) -> None:
        challenges = await self._hub.jobs.run("thread", self._list_challenges)
        if challenges != self._challenges:
            self._challenges = challenges
            self._hub.changed()

    def _list_challenges(self) -> list[ChallengeEntry]:
        return [
            ChallengeEntry(each.name, each.title, each.goal, each.group, each.par, each.by_hand, each.ready)
            for each in self._hub.library.list()
        ]

    def _build(self) -> Directory:
        hub, classroom = self._hub, self._hub.classroom
        joinable = {room.id for room in joinable_rooms(hub)}
        return Directory(
            instance=classroom.instance,
            code=classroom.code,
            locked=classroom.locked,
            joining=classroom.joining,
            links=list(classroom.links),
            seats={board.record.seat: board.id for board in hub.boards.values() if board.record.seat},
            boards={
                b.id: BoardEntry(b.id, b.name, b.room.id, b.record.password is not None, b.online, b.complaint)
                for b in hub.boards.values()
            },
            rooms={
                room.id: RoomEntry(
                    id=room.id,
                    name=room.record.name,
                    challenge=room.run.challenge.name,
                    sharing=room.record.sharing,
                    rotate_seconds=room.record.rotate_seconds,
                    hints=room.hints,
                    contest=room.contest.id if room.contest else None,
                    sealed=room.contest is not None and room.contest.is_sealed,
                    joinable=room.id in joinable,
                )
                for room in hub.rooms.values()
            },
            contests={
                c.id: ContestEntry(c.id, c.name, c.phase, [team.room for team in c.teams], c.archived, c.created)
                for c in (contest.record for contest in hub.contests.values())
            },
            challenges=self._challenges,
            problem=hub.problem,
        )
