"""The commands that create and run a contest."""

import secrets

from knobnet_service.features.contests import planning
from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.contests import Contests
from knobnet_service.features.contests.records import ContestRecord, Team
from knobnet_service.rooms import Boards, Rooms, Setups
from knobnet_service.runtime import Clock, Feature, Jobs, handles
from knobnet_shared.commands.contests import CreateContest, DeleteContest, MadeContest, RenameContest, RunContest
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name, new_id
from knobnet_shared.views import Phase

_NEEDS: dict[str, tuple[Phase, ...]] = {
    "start": ("lobby", "ended"),
    "pause": ("running",),
    "resume": ("paused",),
    "extend": ("running", "paused"),
    "end": ("running", "paused"),
    "reveal": ("ended",),
    "delete": ("lobby", "final"),
}
_PHASE_WORDS: dict[Phase, str] = {
    "lobby": "has not started",
    "countdown": "is counting down",
    "running": "is running",
    "paused": "is paused",
    "ended": "is between rounds",
    "final": "is over",
}


class ContestCommands(Feature):
    def __init__(
        self, contests: Contests, rooms: Rooms, boards: Boards, setups: Setups, jobs: Jobs, clock: Clock
    ) -> None:
        self._contests, self._rooms, self._boards, self._setups, self._clock = contests, rooms, boards, setups, clock
        self._jobs = jobs

    def tick(self) -> None:
        for contest in self._contests:
            contest.tick()

    @handles
    async def create(self, command: CreateContest) -> MadeContest:
        name, rooms = clean_name(command.name), self._rooms
        planning.check_sizes(command)
        tasks = [await self._setups.read(each) for each in command.challenges]
        planning.check_tasks(tasks, command)
        rounds = [await self._jobs.run("thread", planning.plan_round, task, command) for task in tasks]
        first = await self._setups.stored(rounds[0].task)
        setups = await self._setups.several(first, len(command.teams), rounds[0].seed)
        self._check_name(name)
        wanted = planning.team_rooms(command.teams, rooms)
        rooms.check_space_for(len(wanted.keys() - rooms.by_id.keys()))
        for room in filter(None, map(rooms.by_id.get, wanted)):
            room.check_unlocked("run")
        for (room_id, team), setup in zip(wanted.items(), setups, strict=True):
            if room_id in rooms.by_id:
                rooms.switch(rooms.get(room_id), setup, resumable=False)
            else:
                rooms.add(room_id, team, setup, resumable=False)
        teams = [rooms.get(room_id) for room_id in wanted]
        for room in teams:  # all play alike
            room.record.sharing, room.record.rotate_seconds = teams[0].record.sharing, teams[0].record.rotate_seconds
            room.save()
        rounds[0].runs = [room.run.id for room in teams]
        record = ContestRecord(
            id=new_id(name, self._contests.by_id, "contest"),
            key=secrets.token_hex(6),
            classroom=rooms.classroom.key,
            number=1 + max((contest.record.number for contest in self._contests), default=-1),
            name=name,
            created=self._clock.date(),
            teams=[Team(room.id, room.record.key, wanted[room.id]) for room in teams],
            rounds=rounds,
            scoring=command.scoring,
            freeze_seconds=60 * command.freeze_minutes,
            hints=command.hints,
            rival=command.rival,
        )
        self._contests.open(record).announce()
        if command.deal:
            self._boards.deal([board for board in self._boards.of_players() if not board.room.locked("run")], teams)
        return MadeContest(record.id)

    @handles
    async def run(self, command: RunContest) -> None:
        contest = self._contests.get(command.contest)
        if command.shown not in (None, (contest.record.round, contest.record.phase)):
            raise KnobnetError(f"Nothing was done: {contest.record.name} has gone on in the meantime.", "stale")
        _check_phase(contest.record, command.action)
        if command.action in ("end", "stop"):
            await contest.last_scores()
        match command.action:
            case "start":
                if contest.record.phase == "ended":
                    await self._next_round(contest)
                contest.count_down()
            case "pause":
                contest.enter("paused")
            case "resume":
                contest.enter("running")
            case "extend":
                most = planning.MOST_MINUTES
                if not 0 < command.seconds <= 60 * most - contest.record.current_round.seconds:
                    raise KnobnetError(f"Extend by more than 0 seconds, to at most {most} minutes in all.")
                contest.extend(command.seconds)
            case "end" if not contest.record.is_over:
                contest.end_round()
            case "reveal":
                contest.reveal()
            case "stop":
                contest.stop()

    @handles
    async def rename(self, command: RenameContest) -> None:
        contest, name = self._contests.get(command.contest), clean_name(command.name)
        self._check_name(name, contest)
        contest.record.name = name
        contest.announce()

    @handles
    async def delete(self, command: DeleteContest) -> None:
        contest = self._contests.get(command.contest)
        _check_phase(contest.record, "delete")
        contest.stop()
        self._contests.delete(contest)

    def _check_name(self, name: str, renamed: Contest | None = None) -> None:
        """Commands find a contest by its name or its id, so a name may be neither of another."""
        other = self._contests.find(name)
        if other is None or other is renamed:
            return
        if other.record.name != name:
            raise KnobnetError(f"{name} already stands for the contest {other.record.name}. Choose another name.")
        raise KnobnetError(f"There is a contest named {name} already. Choose another name.")

    async def _next_round(self, contest: Contest) -> None:
        record = contest.record
        if record.round + 1 == len(record.rounds):
            raise KnobnetError(f"{record.name} has no more rounds. Reveal its results.")
        following = record.rounds[record.round + 1]
        setups = await self._setups.several(
            await self._setups.stored(following.task), len(record.teams), following.seed
        )
        _check_phase(record, "start")
        for room, setup in zip(contest.rooms, setups, strict=True):
            self._rooms.begin(room, setup, resumable=False)
        contest.next_round()


def _check_phase(record: ContestRecord, action: str) -> None:
    if record.phase not in _NEEDS.get(action, (record.phase,)):
        raise KnobnetError(f"Cannot {action} {record.name}: it {_PHASE_WORDS[record.phase]}.")
