"""A contest's scores: live while a round is played, and kept at the freeze, at a round's end and for good."""

from knobnet_service.features.contests import ranking
from knobnet_service.features.contests.public_losses import PublicLosses
from knobnet_service.features.contests.records import ContestRecord, Placings, Round, Scores, TeamScore
from knobnet_service.network import Network
from knobnet_service.rooms import Room, RoomContext, players
from knobnet_service.rooms.moves import sketch
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.task import Task


class Scoreboard:
    """`scores` and `placings` are the stored ones of all contests."""

    def __init__(
        self,
        record: ContestRecord,
        rooms: list[Room],
        scores: dict[str, Scores],
        placings: dict[str, Placings],
        context: RoomContext,
        jobs: Jobs,
    ) -> None:
        self.revision, self._jobs = 0, jobs
        self._record, self._rooms, self._scores, self._placings, self._context = (
            record,
            rooms,
            scores,
            placings,
            context,
        )
        self._ranks: dict[str, int] = {}
        self._second: int | None = None
        self._versions: list[int] = []
        self.begin_round()
        self._keep_if_final()

    def begin_round(self) -> None:
        self._public = PublicLosses(self._rooms, self._jobs, self._context.clock)

    def rank(self, room: Room) -> int:
        """In this round while it is played; overall once the contest is final."""
        return self._ranks.get(room.id, 1)

    def rounds(self) -> list[Scores]:
        """What may be shown of each round so far."""
        return [self._round(number) for number in range(self._record.round + 1)]

    def placings(self, rounds: list[Scores]) -> Placings:
        return self._placings.get(self._record.key) or ranking.placings(self._record, rounds)

    def points_by_board(self) -> list[dict[str, int]]:
        """Each round gives a board its team's points. One that changed teams in it counts for where it ended."""
        rounds = self.rounds()
        earned = []
        for scores, ranked in zip(rounds, self.placings(rounds).rounds, strict=False):
            teams = list(zip(scores.teams, ranked.points, strict=True))
            moved = {board: points for score, points in teams for board in score.tally.shares}
            earned.append(moved | {board: points for score, points in teams for board in score.members})
        return earned

    def boards_playing(self) -> set[str]:
        """Those that have moved in a round that is not over."""
        return self._live().boards() if self._record.is_playing else set()

    def note_attendance(self) -> None:
        played = self._record.current_round
        unseen = (room for room in self._rooms if room.record.key not in played.attended)
        played.attended |= {room.record.key for room in unseen if attendance(room)}
        if self._record.is_training:  # the trainer's moves are nobody's, and a phone may sleep while it works
            played.seen |= {board for room in self._rooms for board in attendance(room)}

    def keep(self, held: bool) -> None:
        """The freeze holds what is shown, so it waits for no slow score."""
        for room in self._rooms:
            if not (held and room.run.scoring.is_slow):
                self._context.scores.finish(room.run)
            if self._record.is_training and not room.run.task.problem:
                self._public.catch_up(room, self._record.elapsed)
        scores = self._live()
        for score, room in zip(scores.teams, self._rooms, strict=True):
            present = self._record.current_round.seen.union(attendance(room))
            score.members = [board for board in players(room) if board in present]
        if not held:
            entries = [(room.run.task, room.run.network) for room in self._rooms]
            take_hidden_test(self._record, self._record.current_round, scores.teams, entries)
        key = self._key(self._record.round, held)
        self._scores[key] = scores
        self._context.store.save(key, scores)

    def refresh(self, anyway: bool = False) -> None:
        """Rank the teams again if anything has moved, and tell the rooms whose rank or clock has changed."""
        record = self._record
        second, versions = record.whole_seconds_left, [room.run.version for room in self._rooms]
        if record.is_training:
            if record.phase in ("running", "paused"):
                self._public.tick(record.elapsed)
            versions = [self._public.revision, *versions * record.ranks_by_laps(record.current_round)]
        tell_all = anyway or second != self._second
        if not tell_all and versions == self._versions:
            return
        self._keep_if_final()
        final = self._placings.get(record.key)
        ranks = final.overall.ranks if final else ranking.round_ranks(self._round(record.round), record.scoring)
        by_room = {team.room: rank for team, rank in zip(record.teams, ranks, strict=True)}
        for room in self._rooms:
            if tell_all or by_room[room.id] != self.rank(room):
                room.changed()
        self._second, self._versions, self._ranks = second, versions, by_room
        self.revision += 1

    def _keep_if_final(self) -> None:
        """So that no later change of the rules changes a result."""
        record = self._record
        if record.phase == "final" and record.key not in self._placings:
            self._placings[record.key] = self.placings(self.rounds())
            self._context.store.save(record.key, self._placings[record.key])

    def _round(self, number: int) -> Scores:
        record = self._record
        held = number in record.unrevealed or (record.standings_held and number == record.round)
        return self._scores.get(self._key(number, held)) or self._live()

    def _key(self, number: int, held: bool) -> str:
        return f"{self._record.key}/{number}{'/frozen' if held else ''}"

    def _live(self) -> Scores:
        rival = self._rooms[0].run.rival
        teams = [_team_score(room, self._record.current_round) for room in self._rooms]
        for score, room in zip(teams, self._rooms, strict=True):
            if self._record.is_training and not room.run.task.problem:
                score.curve = sketch(self._public.history(room).points)
                score.test_loss, score.parameters = score.curve[-1][1], room.run.network.size
            if self._record.ranks_by_laps(self._record.current_round):
                score.test_loss, score.lap_seconds = room.run.score.loss, room.run.score.lap_seconds
        return Scores(teams, sketch(rival.until(self._record.elapsed)) if rival else None)


def _team_score(room: Room, played: Round) -> TeamScore:
    run, key = room.run, room.record.key
    tally = played.whole_tally(key, run.tally())
    return TeamScore(
        tally, sketch(run.curve.points), joined=bool(key in played.attended or tally.moves or attendance(room))
    )


def attendance(room: Room) -> list[str]:
    return [board for board in players(room) if room.members[board].online]


def take_hidden_test(
    record: ContestRecord, played: Round, scores: list[TeamScore], entries: list[tuple[Task, Network]]
) -> None:
    """Each score gets the result of its entry. Those on one task are tested together."""
    for task in {task for task, _ in entries if task.has_hidden_test}:
        teams = [at for at, (own, _) in enumerate(entries) if own is task]
        for at, result in zip(teams, task.hidden_scores([entries[at][1] for at in teams], played.secret), strict=True):
            scores[at].hidden_loss = result.loss
            scores[at].hidden_lap_seconds = result.lap_seconds if record.ranks_by_laps(played) else None
