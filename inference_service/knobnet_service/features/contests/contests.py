"""All contests, and what the rest of the service may ask about them."""

from collections.abc import Iterator

from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.records import ContestRecord, Placings, Scores
from knobnet_service.rooms import Room, RoomContext, Rooms
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.runtime import Jobs, Signal
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import ContestClock


class Contests:
    def __init__(self, rooms: Rooms, context: RoomContext, jobs: Jobs) -> None:
        self.by_id: dict[str, Contest] = {}
        self.deleted: Signal[[str, str]] = Signal()  # the key of its class, and its id, which is free again
        self._waiting: list[ContestRecord] = []  # unfinished, until their classes are opened again
        self._rooms, self._context, self._jobs = rooms, context, jobs
        self._kept = context.store.load(Scores), context.store.load(Placings)
        for record in sorted(context.store.load(ContestRecord).values(), key=lambda record: record.number):
            if record.classroom == rooms.classroom.key or record.phase == "final":
                self.open(record)
            else:
                self._waiting.append(record)
        rooms.switched.listen(self._follow)
        rooms.deleted.listen(self._release)
        rooms.renamed.listen(self._rename_team)

    def __iter__(self) -> Iterator[Contest]:
        return iter(self.by_id.values())

    def open(self, record: ContestRecord) -> Contest:
        teams = [self._rooms.get(team.room) for team in record.teams if not team.released]
        contest = self.by_id[record.id] = Contest(record, teams, self._kept, self._context, self._jobs)
        return contest

    def delete(self, contest: Contest) -> None:
        """Its teams' rooms stay, with their runs."""
        record = contest.record
        for room in list(contest.rooms):
            contest.release(room)
        del self.by_id[record.id]
        self._erase(record)
        self._context.store.scrub_after_commit()
        self._context.listing.bump()
        self.deleted.emit(record.classroom, record.id_in_class or record.id)

    def is_archived(self, contest: Contest) -> bool:
        return contest.record.classroom != self._rooms.classroom.key

    def find(self, name: str) -> Contest | None:
        """By its name, if it is of the present class, or by its id."""
        named = (each for each in self if each.record.name == " ".join(name.split()) and not self.is_archived(each))
        return next(named, self.by_id.get(name))

    def get(self, name: str) -> Contest:
        if contest := self.find(name):
            return contest
        raise KnobnetError(f"There is no contest {name[:60]!r}.")

    def of(self, room: Room) -> Contest | None:
        for rule in room.imposed:
            if isinstance(rule, Contest):
                return rule
        return None

    def exists(self, contest: str) -> bool:
        return contest in self.by_id

    def is_team(self, room: Room) -> bool:
        return self.of(room) is not None

    def awaits_round(self, room: Room) -> bool:
        """Whether it is in a lobby or a countdown, where its network answers nobody yet."""
        contest = self.of(room)
        return contest is not None and not contest.record.has_begun

    def unfinished_teams(self) -> list[Room]:
        return [room for contest in self if contest.record.phase != "final" for room in contest.rooms]

    def clock_of(self, room: Room) -> ContestClock | None:
        return contest.clock_of(room) if (contest := self.of(room)) else None

    def seconds_left(self, room: Room) -> int | None:
        contest = self.of(room)
        return contest.record.whole_seconds_left if contest and contest.record.phase == "running" else None

    def rank(self, room: Room) -> int | None:
        contest = self.of(room)
        return contest.scoreboard.rank(room) if contest and contest.record.has_begun else None

    def points(self, class_key: str) -> list[tuple[str, list[dict[str, int]]]]:
        """Each final contest of a class by its name, oldest first, with the points of each board in each round."""
        final = (each for each in self if each.record.classroom == class_key and each.record.phase == "final")
        return [(each.record.name, each.scoreboard.points_by_board()) for each in final if not each.record.called_off]

    def may_have_points(self, class_key: str, boards: list[str]) -> bool:
        """Whether any of the boards has had a part in a round. In a round that waits for its class, any may have."""
        if any(record.classroom == class_key and record.has_begun for record in self._waiting):
            return True
        contests = [each for each in self if each.record.classroom == class_key and not each.record.called_off]
        keys = {each.record.key for each in contests} | {r.key for r in self._waiting if r.classroom == class_key}
        played = [scores.boards() for key, scores in self._kept[0].items() if key.partition("/")[0] in keys]
        played += [each.scoreboard.boards_playing() for each in contests]
        return any(not each.isdisjoint(boards) for each in played)

    def tasks_in_use(self) -> set[str]:
        return {each.task for record in (*self._waiting, *(c.record for c in self)) for each in record.rounds}

    def put_away(self) -> None:
        """Free the ids. An unfinished contest waits, unless it is played in own rooms, where students go on working."""
        for contest in [contest for contest in self if not self.is_archived(contest)]:
            record = contest.record
            if record.phase == "final" or any(room.record.owner for room in contest.rooms):
                if record.phase != "final":
                    contest.stop()
                for room in list(contest.rooms):
                    contest.release(room)
                record.id, record.id_in_class = record.key, record.id
                contest.announce()
            else:
                contest.enter("paused" if record.phase == "running" else record.phase)
                self._waiting.append(self.by_id.pop(record.id).record)
        self.by_id = {contest.record.id: contest for contest in self}

    def bring_back(self) -> None:
        for contest in self:
            if not self.is_archived(contest):
                contest.record.id = contest.record.id_in_class or contest.record.id
                contest.announce()
        for record in [record for record in self._waiting if record.classroom == self._rooms.classroom.key]:
            self._waiting.remove(record)
            self.open(record).announce()
        self.by_id = {each.record.id: each for each in sorted(self, key=lambda contest: contest.record.number)}

    def erase_class(self, classroom: str) -> None:
        for record in (*self._waiting, *(contest.record for contest in self)):
            if record.classroom == classroom:
                self._erase(record)
        self._waiting = [record for record in self._waiting if record.classroom != classroom]
        self.by_id = {each.record.id: each for each in self if each.record.classroom != classroom}

    def _erase(self, record: ContestRecord) -> None:
        self._context.store.delete(ContestRecord, record.key)
        for kept in self._kept:
            for key in [key for key in kept if key.partition("/")[0] == record.key]:
                self._context.store.delete(type(kept.pop(key)), key)

    def _follow(self, room: Room) -> None:
        """Until a contest is final, only building gives a team another run."""
        if (contest := self.of(room)) and contest.record.phase != "final":
            contest.follow_build(room)
        else:
            self._release(room)

    def _release(self, room: Room) -> None:
        if contest := self.of(room):
            contest.release(room)

    def _rename_team(self, room: RoomRecord) -> None:
        """A team that has gone on keeps the name that it played under, unless that is a person's."""
        for contest in self:
            for team in contest.record.teams:
                if team.key == room.key and (room.owner or not team.released):
                    team.name = room.name
                    contest.announce()
