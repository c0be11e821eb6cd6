"""A contest's scores: live while a round is played, and kept at the freeze and at the end."""

from typing import TYPE_CHECKING

from knobnet_service.features.classroom.teams import attendance
from knobnet_service.features.contests import ranking
from knobnet_service.features.contests.records import Score, Scores
from knobnet_service.network import measure
from knobnet_service.rooms.moves import sketch
from knobnet_service.rooms.room import Room

if TYPE_CHECKING:
    from knobnet_service.features.contests.contest import Contest


class Scoreboard:
    def __init__(self, contest: "Contest", stored: dict[str, Scores]) -> None:
        self.revision = 0
        self._contest = contest
        self._stored = stored  # shared by all contests
        self._ranks: dict[str, int] = {}
        self._second: int | None = None
        self._versions: list[int] = []

    def rank(self, room: Room) -> int:
        """In this round while it is played; overall once the contest is final."""
        return self._ranks.get(room.id, 1)

    def scores(self, number: int) -> Scores:
        """What may be shown of a round that has begun."""
        record = self._contest.record
        return self._stored.get(self._key(number, record.frozen and number == record.round)) or self._live()

    def keep(self, frozen: bool) -> None:
        runs = [room.run for room in self._contest.rooms]
        for run in runs:
            run.settle(wait=True)
        scores = self._live()
        for score, room, run in zip(scores.teams, self._contest.rooms, runs, strict=True):
            score.members = attendance(room)
            if not frozen and run.challenge.hidden is not None:
                score.hidden_loss = measure(run.network, run.challenge.hidden, run.challenge.loss).loss
        key = self._key(self._contest.record.round, frozen)
        self._stored[key] = scores
        self._contest.hub.store.save(key, scores)

    def refresh(self, anyway: bool = False) -> None:
        """Rank the teams again if anything has moved, and tell the rooms whose rank or clock has changed."""
        contest, record = self._contest, self._contest.record
        second, versions = contest.whole_seconds_left, [room.run.version for room in contest.rooms]
        tell_all = anyway or second != self._second
        if not tell_all and versions == self._versions:
            return
        rounds = range(0 if contest.is_final else record.round, record.round + 1)
        by_round = [ranking.round_ranks(self.scores(number), record.scoring) for number in rounds]
        ranks = {team.room: rank for team, rank in zip(record.teams, ranking.overall(by_round)[0], strict=True)}
        for room in contest.rooms:
            if tell_all or ranks[room.id] != self.rank(room):
                room.changed()
        self._second, self._versions, self._ranks = second, versions, ranks
        self.revision += 1

    def _key(self, number: int, frozen: bool) -> str:
        return f"{self._contest.record.key}/{number}{'/frozen' if frozen else ''}"

    def _live(self) -> Scores:
        rooms = self._contest.rooms
        teams, rival = [Score(room.run.tally(), sketch(room.run.curve.points)) for room in rooms], rooms[0].run.rival
        return Scores(teams, sketch(rival.until(self._contest.record.elapsed)) if rival else None)
