"""The directory: all that the dashboard needs to decide who may see and do what."""

from dataclasses import dataclass

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.placing import Placing
from knobnet_service.features.classroom.records import StudentRecord
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.contests import Contests
from knobnet_service.features.workshop.challenge_list import ChallengeList
from knobnet_service.rooms import Boards, Room, RoomContext, Rooms
from knobnet_shared.views import BoardEntry, ChallengeEntry, ContestEntry, Directory, RoomEntry, StudentEntry


@dataclass
class DirectoryBuilder:
    """Call it for the present directory, which is built only once per revision."""

    context: RoomContext
    classes: Classes
    roster: Roster
    placing: Placing
    rooms: Rooms
    boards: Boards
    contests: Contests
    challenges: ChallengeList
    _built: tuple[int, Directory] | None = None

    def __call__(self) -> Directory:
        if self._built is None or self._built[0] != self.context.listing.number:
            self._built = self.context.listing.number, self._build()
        return self._built[1]

    def _build(self) -> Directory:
        present, joinable = self.classes.present, set(self.placing.joinable_rooms())
        waiting = {student.board for student in self.placing.waiting()}
        students = sorted(self.roster.students(), key=lambda student: self.boards.records[student.board].number)
        return Directory(
            instance=self.classes.site.instance,
            classroom=present.key,
            classes={each.key: each.name for each in self.classes},
            code=present.code,
            locked=present.locked,
            joining=present.joining,
            permits=sorted(present.permits),
            budget=present.budget,
            links=self.classes.links,
            seats=self.roster.seats(),
            students={each.board: self._student(each, each.board in waiting) for each in students},
            boards={
                b.id: BoardEntry(b.id, b.name, b.room.id, not b.record.on_screen, b.online, b.complaint)
                for b in self.boards
            },
            rooms={room.id: self._room(room, room in joinable) for room in self.rooms},
            contests={contest.record.id: self._contest(contest) for contest in self.contests},
            challenges=[
                ChallengeEntry(c.name, c.title, c.goal, c.group, c.par, c.by_hand, c.ready, c.built_in)
                for c in self.challenges.summaries.values()
            ],
            problem=self.context.store.problem,
        )

    def _student(self, student: StudentRecord, waiting: bool) -> StudentEntry:
        record = self.boards.records[student.board]
        return StudentEntry(record.name, student.classroom, waiting, bool(record.room) and record.back_to is not None)

    def _room(self, room: Room, joinable: bool) -> RoomEntry:
        record, task, contest = room.record, room.run.task, self.contests.of(room)
        allowance = room.allowance
        challenge, file = self.challenges.file_of(task)
        return RoomEntry(
            id=room.id,
            name=record.name,
            classroom=record.classroom,
            owner=record.owner,
            run=room.run.id,
            title=task.title,
            challenge=challenge,
            file=file,
            permits=list(allowance.permits),
            budget=allowance.budget,
            permits_fixed=not room.follows_host,
            sharing=record.sharing,
            rotate_seconds=record.rotate_seconds,
            hints=room.hints,
            contest=contest.record.id if contest else None,
            sealed=contest is not None and contest.record.is_sealed,
            joinable=joinable,
        )

    def _contest(self, contest: Contest) -> ContestEntry:
        record, archived = contest.record, self.contests.is_archived(contest)
        teams = [team.room for team in record.teams]
        return ContestEntry(record.id, record.name, record.phase, teams, archived, record.created)
