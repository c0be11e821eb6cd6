"""A contest's phases and its clock, and the rule that it puts on its teams' rooms."""

import asyncio

from knobnet_service.features.contests.records import ContestRecord, EarlierRuns, Placings, Scores
from knobnet_service.features.contests.scoreboard import Scoreboard
from knobnet_service.rooms import Refusal, Room, RoomContext, Rule, Setting
from knobnet_service.rooms.moves import BY_HAND
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared.allowance import WORKSHOP, Allowance
from knobnet_shared.views import ContestClock, Hints, How, Phase

COUNTDOWN_SECONDS = 3.0
LAST_SCORES_SECONDS = 5.0  # the longest wait for them. Any that are left then hold up the service
_BY_TRAINER: tuple[How, ...] = ("train", "replay")  # the second undoes training, or returns to its best epoch
_LONGEST_GAP = 2.0  # longer between two ticks, and the machine slept or the broker was away: nobody could play


class Contest(Rule):
    """Playing time is added up from tick to tick and stored, so no date and no downtime can change it."""

    def __init__(
        self,
        record: ContestRecord,
        rooms: list[Room],
        kept: tuple[dict[str, Scores], dict[str, Placings]],
        context: RoomContext,
        jobs: Jobs,
    ) -> None:
        self.record, self.rooms = record, rooms
        self.scoreboard = Scoreboard(record, rooms, *kept, context, jobs)
        self._context, self._clock, self._jobs = context, context.clock, jobs
        self._ticked = self._clock.now
        self._runs = {room: room.run for room in rooms}
        self._closing: tuple[float, asyncio.Event] | None = None  # while it waits for the last scores, and until when
        for room in rooms:
            room.impose(self)
        if record.phase in ("running", "paused"):
            record.elapsed = max(record.elapsed, *(room.run.seconds for room in rooms))
        if record.is_playing:
            self._start_rival()

    def closes(self, how: How) -> Refusal | None:
        """Only knobs and buttons tune, and the trainer in a training contest, and only while the clock runs."""
        match self.record.phase:
            case "ended":
                return Refusal("over", "The round is over, so nothing moves.", "round over", "over")
            case "final":
                return Refusal("over", "The contest is over, so nothing moves.", "contest over", "over")
            case _ if self.record.is_training and how not in BY_HAND + _BY_TRAINER:
                return Refusal("closed", "In this contest, only knobs, buttons and the trainer tune.", "turn or train")
            case _ if not self.record.is_training and how not in BY_HAND:
                return Refusal("closed", "In a contest, only knobs and buttons tune.", "knobs only")
            case "lobby":
                return Refusal("closed", "The contest has not started yet.", "get ready")
            case "countdown":
                return Refusal("closed", "The round is about to start.", f"start in {self.record.whole_seconds_left}")
            case "paused":
                return Refusal("closed", "The contest is paused.", "paused")
        is_up = self._closing or self._gap() >= self.record.seconds_left
        return Refusal("closed", "Time is up.", "time is up") if is_up else None

    def locks(self, setting: Setting) -> str | None:
        name, phase = self.record.name, self.record.phase
        match setting:
            case "design" if self.record.is_training and phase != "final":
                return str(refusal) if (refusal := self.closes("train")) else None
            case "run" | "design" if phase != "final":
                return f"A team in the contest {name} cannot be changed. Stop that first."
            case "members" if phase in ("countdown", "running"):
                return f"The teams of {name} are locked while a round is played."
            case "newcomers" if self.record.is_playing:
                return "A round is being played, and its teams are locked."
            case "hints":
                return "All teams get the same hints: they are chosen when the contest is created."
            case "rival":
                return "In a contest, gradient descent races all teams or none: choose when you create it."
        return None

    def hints(self) -> Hints:
        return self.record.hints

    def allowance(self) -> Allowance:
        record = self.record
        if (budget := record.current_round.budget) is None:
            return Allowance()
        return Allowance(() if record.is_over else WORKSHOP, budget, f"{record.key}/{record.round}", fixed_data=True)

    def time_of_move(self) -> float:
        record = self.record
        return min(record.elapsed + (self._gap() if record.phase == "running" else 0), record.current_round.seconds)

    def clock_of(self, room: Room) -> ContestClock:
        record, rank = self.record, self.scoreboard.rank(room)
        return ContestClock(
            record.id, record.phase, record.seconds_left, rank, len(record.teams), record.standings_held
        )

    def next_round(self) -> None:
        """Its rooms have been given the round's runs."""
        record = self.record
        if record.standings_held:
            record.unrevealed.append(record.round)
        record.round, record.elapsed, record.standings_held = record.round + 1, 0.0, False
        self.scoreboard.begin_round()
        self._note_runs()

    def follow_build(self, room: Room) -> None:
        """What the team has done on the run that it has left still counts."""
        played, key, left = self.record.current_round, room.record.key, self._runs[room]
        self._context.scores.finish(left)
        first = played.earlier[key].first if key in played.earlier else left.id
        played.earlier[key] = EarlierRuns(first, played.whole_tally(key, left.tally()))
        self._note_runs()

    def _note_runs(self) -> None:
        self._runs = {room: room.run for room in self.rooms}
        self.record.current_round.runs = [room.run.id for room in self.rooms]
        self._context.store.save(self.record.key, self.record)

    def count_down(self) -> None:
        self.record.countdown = COUNTDOWN_SECONDS
        self.enter("countdown")
        self._start_rival()

    def enter(self, phase: Phase) -> None:
        self._run_clock()
        self.record.phase = phase
        if phase != "running":
            for room in self.rooms:
                room.run.release()
        self.announce()

    def extend(self, seconds: float) -> None:
        self.record.current_round.seconds += seconds
        self.announce()

    async def last_scores(self) -> None:
        """Close the knobs, and wait until the moves that slow rooms have made are scored."""
        if self._is_scoring():
            self._closing = self._closing or (self._clock.now + LAST_SCORES_SECONDS, asyncio.Event())
            await self._closing[1].wait()
            self._closing = None

    def end_round(self) -> None:
        self.scoreboard.keep(held=False)
        if self.record.unrevealed and not self.record.standings_held:
            self._hold_standings()
        self.enter("ended")
        if not self.record.standings_held:
            self.reveal()

    def reveal(self) -> None:
        self.record.standings_held, self.record.unrevealed = False, []
        self.enter("final" if self.record.round + 1 == len(self.record.rounds) else "ended")

    def stop(self) -> None:
        """A round that nobody has played does not count, and a contest that never began frees its rooms."""
        record = self.record
        if not record.has_begun and record.round > 0:
            record.round -= 1
        elif not record.is_over:
            record.called_off = not record.has_begun
            self.scoreboard.keep(held=False)
        record.standings_held, record.unrevealed = False, []
        self.enter("final")
        for room in list(self.rooms) if record.called_off else ():
            room.run.rival = None
            self.release(room)

    def release(self, room: Room) -> None:
        self.rooms.remove(room)
        del self._runs[room]
        room.lift(self)
        for team in self.record.teams:
            team.released |= team.key == room.record.key
        self.announce()

    def announce(self) -> None:
        """Store the record, and have every page and LCD catch up."""
        self._context.store.save(self.record.key, self.record)
        self._context.listing.bump()
        self.scoreboard.refresh(anyway=True)

    def tick(self) -> None:
        record = self.record
        self._run_clock()
        if record.phase == "countdown" and record.countdown <= 0:
            self.enter("running")
        elif record.phase == "running":
            self.scoreboard.note_attendance()
            self._context.store.save(record.key, record)
            if record.freeze_seconds and not record.standings_held and record.seconds_left <= record.freeze_seconds:
                self._hold_standings()
                self.announce()
            if record.seconds_left <= 0 and not self._closing:
                if self._is_scoring():
                    self._jobs.spawn(self._end_when_scored())
                else:
                    self.end_round()
        if self._closing and (self._clock.now >= self._closing[0] or not self._is_scoring()):
            self._closing[1].set()
        if self.rooms:
            self.scoreboard.refresh()

    async def _end_when_scored(self) -> None:
        await self.last_scores()
        if self.record.phase == "running" and self.record.seconds_left <= 0:
            self.end_round()

    def _is_scoring(self) -> bool:
        runs = (room.run for room in self.rooms if self.record.is_playing)
        return any(run.scoring.is_slow and run.edits_scored < run.edits for run in runs)

    def _hold_standings(self) -> None:
        self.scoreboard.keep(held=True)
        self.record.standings_held = True

    def _gap(self) -> float:
        gap = self._clock.now - self._ticked
        return 0.0 if gap > _LONGEST_GAP or self._context.store.problem else gap

    def _run_clock(self) -> None:
        if self.record.phase == "countdown":
            self.record.countdown -= self._gap()
        self.record.elapsed, self._ticked = self.time_of_move(), self._clock.now

    def _start_rival(self) -> None:
        runs = [room.run for room in self.rooms]

        async def race() -> None:
            curve = await self._jobs.run("slow", descend, runs[0].task, runs[0].start)
            for run in () if self.record.called_off else runs:
                run.rival = Rival(curve, self._clock.now)

        if self.record.rival and isinstance(runs[0].task, Challenge):
            self._jobs.spawn(race())
