"""A contest's phases and its clock."""

import math
from typing import TYPE_CHECKING

from knobnet_service.features.contests.records import ContestRecord, Round, Scores
from knobnet_service.features.contests.scoreboard import Scoreboard
from knobnet_service.rooms.moves import BY_HAND, How
from knobnet_service.rooms.opening import ChallengeLostError
from knobnet_service.rooms.refusal import Refusal
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.run import Setup
from knobnet_shared.views import ContestClock, Phase

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

COUNTDOWN_SECONDS = 3.0
_LONGEST_GAP = 2.0  # longer between two ticks, and the machine slept or the broker was away: nobody could play


class Contest:
    """Playing time is added up from tick to tick and stored, so no date and no downtime can change it."""

    def __init__(self, hub: "Hub", record: ContestRecord, stored: dict[str, Scores]) -> None:
        self.hub = hub
        self.record = record
        self.rooms = [hub.rooms[team.room] for team in record.teams if not team.released]
        self.scoreboard = Scoreboard(self, stored)
        self._ticked = hub.clock.now()
        if not self.is_over and [room.run.info.id for room in self.rooms] != self.round.runs:
            missing = hub.data.challenges / f"{self.round.challenge}.toml"
            raise ChallengeLostError(f"The contest {record.name} is not over, and needs {missing}. Put it back.")
        for room in self.rooms:
            room.contest = self
        if record.phase in ("running", "paused"):
            record.elapsed = max(record.elapsed, *(room.run.seconds for room in self.rooms))
        if self.is_playing:
            hub.jobs.spawn(self._start_rival())

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def round(self) -> Round:
        return self.record.rounds[self.record.round]

    @property
    def is_playing(self) -> bool:
        return self.record.phase in ("countdown", "running", "paused")

    @property
    def is_over(self) -> bool:
        """This round, at least."""
        return self.record.phase in ("ended", "final")

    @property
    def is_final(self) -> bool:
        return self.record.phase == "final"

    @property
    def has_begun(self) -> bool:
        return self.record.phase not in ("lobby", "countdown")

    @property
    def is_sealed(self) -> bool:
        return self.is_playing or self.record.frozen

    @property
    def seconds_left(self) -> float:
        if self.record.phase == "countdown":
            return self.record.countdown
        return 0.0 if self.is_over else max(0.0, self.round.seconds - self.record.elapsed)

    @property
    def whole_seconds_left(self) -> int:
        return math.ceil(self.seconds_left)

    def refusal(self, how: How) -> Refusal | None:
        """The one rule for teams: only knobs and buttons tune, and only while the clock runs."""
        match self.record.phase:
            case "ended" | "final":
                what = "round" if self.record.phase == "ended" else "contest"
                return Refusal(f"The {what} is over, so nothing moves.", f"{what} over", "over")
            case _ if how not in BY_HAND:
                return Refusal("In a contest, only knobs and buttons tune.", "knobs only")
            case "lobby":
                return Refusal("The contest has not started yet.", "get ready")
            case "countdown":
                return Refusal("The round is about to start.", f"start in {self.whole_seconds_left}")
            case "paused":
                return Refusal("The contest is paused.", "paused")
        return Refusal("Time is up.", "time is up") if self._gap() >= self.seconds_left else None

    def stamp_move(self) -> float:
        return min(self.record.elapsed + self._gap(), self.round.seconds)

    def clock_of(self, room: Room) -> ContestClock:
        record = self.record
        rank = self.scoreboard.rank(room)
        return ContestClock(self.id, record.phase, self.seconds_left, rank, len(record.teams), record.frozen)

    def prepare_round(self, number: int, setups: list[Setup]) -> None:
        """Give every team the round's network."""
        self.record.round, self.record.elapsed, self.record.frozen = number, 0.0, False
        for room, setup in zip(self.rooms, setups, strict=True):
            room.begin(setup)
        self.round.runs = [room.run.info.id for room in self.rooms]

    def count_down(self) -> None:
        self.record.countdown = COUNTDOWN_SECONDS
        self.enter("countdown")
        self.hub.jobs.spawn(self._start_rival())

    def enter(self, phase: Phase) -> None:
        self._run_clock()
        self.record.phase = phase
        if phase != "running":
            for room in self.rooms:
                room.run.release(lambda hold: True)
        self.announce()

    def end_round(self) -> None:
        self.scoreboard.keep(frozen=False)
        self.enter("ended")
        if not self.record.frozen:
            self.reveal()

    def reveal(self) -> None:
        self.record.frozen = False
        self.enter("final" if self.record.round + 1 == len(self.record.rounds) else "ended")

    def stop(self) -> None:
        """A round that nobody has played does not count, and a contest that never began frees its rooms."""
        record = self.record
        if not self.has_begun and record.round > 0:
            record.round -= 1
        elif not self.is_over:
            record.called_off = not self.has_begun
            self.scoreboard.keep(frozen=False)
        record.frozen = False
        if record.phase == "lobby":
            for room in list(self.rooms):
                self.release(room)
        self.enter("final")

    def release(self, room: Room) -> None:
        self.rooms.remove(room)
        room.contest = None
        room.changed()
        for team in self.record.teams:
            team.released |= team.key == room.record.key
        self.announce()

    def archive(self) -> None:
        """Keep the results, and free the id and the rooms."""
        if self.record.archived:
            return
        self.stop()
        for room in list(self.rooms):
            self.release(room)
        self.record.archived, self.record.id = True, self.record.key
        self.hub.contests = {contest.id: contest for contest in self.hub.contests.values()}
        self.announce()

    def rename_team(self, room: Room) -> None:
        for team in self.record.teams:
            if team.key == room.record.key:
                team.name = room.record.name
        self.announce()

    def erase_names(self) -> None:
        for number, team in enumerate(self.record.teams, 1):
            team.room, team.name = f"team-{number}", f"Team {number}"
        self.announce()

    def announce(self) -> None:
        """Store the record, and have every page and LCD catch up."""
        self.hub.store.save(self.record.key, self.record)
        self.hub.changed()
        self.scoreboard.refresh(anyway=True)

    def tick(self) -> None:
        record = self.record
        self._run_clock()
        if record.phase == "countdown" and record.countdown <= 0:
            self.enter("running")
        elif record.phase == "running":
            self.hub.store.save(record.key, record)
            if record.freeze_seconds and not record.frozen and self.seconds_left <= record.freeze_seconds:
                self.scoreboard.keep(frozen=True)
                record.frozen = True
                self.announce()
            if self.seconds_left <= 0:
                self.end_round()
        if self.rooms:
            self.scoreboard.refresh()

    def _gap(self) -> float:
        gap = self.hub.clock.now() - self._ticked
        return 0.0 if gap > _LONGEST_GAP or self.hub.problem else gap

    def _run_clock(self) -> None:
        if self.record.phase == "countdown":
            self.record.countdown -= self._gap()
        elif self.record.phase == "running":
            self.record.elapsed = self.stamp_move()
        self._ticked = self.hub.clock.now()

    async def _start_rival(self) -> None:
        if self.record.rival:
            hub, runs = self.hub, [room.run for room in self.rooms]
            curve = await hub.jobs.run("slow", descend, hub.data.challenges, self.round.challenge, runs[0].start)
            for run in runs:
                run.rival = Rival(curve, hub.clock.now())
