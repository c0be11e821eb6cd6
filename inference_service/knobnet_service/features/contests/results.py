"""A contest's results: live, recomputed from the stored moves, or as a file."""

import copy
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from knobnet_service.features.contests import ranking
from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.contests import Contests
from knobnet_service.features.contests.records import ContestRecord, Round, Scores
from knobnet_service.features.contests.scoreboard import attendance, take_hidden_test
from knobnet_service.features.contests.standings import contest_view
from knobnet_service.rooms import RoomContext, archive
from knobnet_service.rooms.moves import Tally
from knobnet_service.runtime import Feature, Jobs, Source, handles
from knobnet_service.runtime.spreadsheets import csv_file
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.store import TaskStore
from knobnet_shared import feeds
from knobnet_shared.commands.contests import ContestResults, ExportResults
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import ContestView, Standing

_COLUMNS = ["round", "challenge", "rank", "team", "solved", "seconds", "loss", "moves", "points", "members"]


class Results(Feature):
    def __init__(
        self,
        contests: Contests,
        name_in: Callable[[str, str], str],
        is_removed: Callable[[str], bool],
        tasks: TaskStore,
        context: RoomContext,
        jobs: Jobs,
    ) -> None:
        self._name_in, self._is_removed = name_in, is_removed
        self._contests, self._tasks, self._context, self._jobs = contests, tasks, context, jobs

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state(contest: Contest) -> object:
            return contest.scoreboard.revision, self._context.listing.number

        yield Source(
            feeds.CONTEST,
            lambda contest: self._contests.by_id.get(contest),
            self._projected,
            state,
            _interval,
            patched=False,
        )

    @handles
    async def results(self, command: ContestResults) -> ContestView:
        contest = self._contests.get(command.contest)
        if not command.recompute:
            return self._view(contest)
        if contest.record.is_sealed:
            raise KnobnetError("Standings can be recomputed once the round is over and revealed.")
        record, kept = copy.deepcopy(contest.record), self._rounds(contest)
        names = {board: self._name_in(record.classroom, board) for each in kept for board in each.boards()}
        await self._jobs.committed()
        rounds = await self._jobs.run("slow", _recompute, self._context.store.path, self._tasks, record, kept)
        return contest_view(record, rounds, ranking.placings(record, rounds), lambda board: names.get(board, ""))

    @handles
    async def export(self, command: ExportResults) -> bytes:
        view = self._view(self._contests.get(command.contest))
        return _as_csv(view) if command.format == "csv" else to_json({"version": 1, **asdict(view)}, indent=1)

    def _projected(self, contest: Contest) -> ContestView:
        """Removed students stay in the files, but leave the screens. Only the present round's curves are drawn."""
        view = self._view(contest, with_removed=False)
        rounds = [
            each if number == view.round else replace(each, standings=_without_curves(each.standings))
            for number, each in enumerate(view.rounds)
        ]
        return replace(view, rounds=rounds, standings=_without_curves(view.standings))

    def _view(self, contest: Contest, with_removed: bool = True) -> ContestView:
        def name_of(board: str) -> str:
            shown = with_removed or not self._is_removed(board)
            return self._name_in(contest.record.classroom, board) if shown else ""

        rounds = self._rounds(contest)
        return contest_view(contest.record, rounds, contest.scoreboard.placings(rounds), name_of)

    def _rounds(self, contest: Contest) -> list[Scores]:
        """A round that is not over lists who is connected now, and a finished one who was there."""
        rounds = contest.scoreboard.rounds()
        if not contest.record.is_over:
            teams = zip(rounds[-1].teams, contest.rooms, strict=True)
            rounds[-1] = replace(rounds[-1], teams=[replace(score, members=attendance(room)) for score, room in teams])
        return rounds


def _without_curves(standings: list[Standing]) -> list[Standing]:
    return [replace(standing, curve=[]) for standing in standings]


def _interval(contest: Contest) -> float:
    """A view holds every team's result in every round so far, so a very long contest sends fewer."""
    return max(0.1, len(contest.record.teams) * (contest.record.round + 4) / 1200)


def _recompute(path: Path, tasks: TaskStore, record: ContestRecord, kept: list[Scores]) -> list[Scores]:
    """Only the curves and the members are taken over, since they decide nothing."""
    rounds = copy.deepcopy(kept)
    with open_for_reading(path) as database:
        for played, scores in zip(record.rounds, rounds, strict=False):
            tested, entries = [], []
            for team, run, score in zip(record.teams, played.runs, scores.teams, strict=True):
                score.tally = _recount(database, team.key, played, run)
                if score.hidden_loss is not None:
                    info = archive.read_run(database, team.key, run)
                    network = info.network(archive.read_state(database, run)[1])
                    task = tasks.open(info.task)
                    if task.problem:
                        raise KnobnetError(task.problem)
                    tested.append(score)
                    entries.append((task, network))
            take_hidden_test(record, played, tested, entries)
    return rounds


def _recount(database: sqlite3.Connection, team_key: str, played: Round, last: int) -> Tally:
    first = played.earlier[team_key].first if team_key in played.earlier else last
    runs = (info.id for info in archive.read_runs(database, team_key) if first <= info.id <= last)
    return reduce(Tally.then, (archive.recount(database, run) for run in runs))


def _as_csv(view: ContestView) -> bytes:
    played = [each for each in view.rounds if each.standings]
    solved = Counter(standing.room for each in played for standing in each.standings if standing.solved)
    partly = {room: f"{count} of {len(played)}" for room, count in solved.items()}
    rows = [_row("all", "", standing, partly.get(standing.room, "no")) for standing in view.standings]
    for number, each in enumerate(played, 1):
        rows += [_row(number, each.challenge, standing, "no") for standing in each.standings]
    if view.scoring != "lap":
        return csv_file(_COLUMNS, rows)
    parts = [view.standings, *(each.standings for each in played)]
    laps = [each.lap_seconds and round(each.lap_seconds, 3) for part in parts for each in part]
    return csv_file([*_COLUMNS, "lap_seconds"], [[*row, lap] for row, lap in zip(rows, laps, strict=True)])


def _row(number: int | str, challenge: str, standing: Standing, unless_solved: str) -> list[object]:
    seconds = None if standing.seconds is None else round(standing.seconds, 2)
    members = ", ".join(member.name for member in standing.members)
    result = ["yes" if standing.solved else unless_solved, seconds, standing.loss, standing.moves, standing.points]
    return [number, challenge, standing.rank, standing.team, *result, members]
