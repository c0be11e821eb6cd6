"""A contest's results: as kept, recomputed from the stored moves, or as a file."""

import copy
from dataclasses import asdict
from pathlib import Path

from pydantic_core import to_json

from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.records import ContestRecord, Score, Scores
from knobnet_service.network import measure
from knobnet_service.rooms import archive
from knobnet_service.runtime.jobs import library_at
from knobnet_service.runtime.spreadsheets import csv_file
from knobnet_service.store.schema import open_for_reading
from knobnet_shared.views import ContestView, Standing

_COLUMNS = ["round", "challenge", "rank", "team", "solved", "seconds", "loss", "moves", "points", "members"]


async def recomputed(contest: Contest) -> list[Scores]:
    """Only the curves and the members are taken over, since they decide nothing."""
    hub, record = contest.hub, copy.deepcopy(contest.record)
    kept = [contest.scoreboard.scores(number) for number in range(record.round + 1)]
    return await hub.jobs.run("slow", _recompute, hub.store.path, hub.data.challenges, record, kept)


def _recompute(path: Path, challenges: Path, record: ContestRecord, kept: list[Scores]) -> list[Scores]:
    rounds = []
    with open_for_reading(path) as database:
        for played, scores in zip(record.rounds, kept, strict=False):
            teams = []
            for team, run, old in zip(record.teams, played.runs, scores.teams, strict=True):
                score = Score(archive.recount(database, run), old.curve, members=old.members)
                if old.hidden_loss is not None:
                    challenge = library_at(challenges).load(played.challenge)
                    network = archive.read_run(database, team.key, run).network(archive.read_state(database, run)[1])
                    assert challenge.hidden is not None
                    score.hidden_loss = measure(network, challenge.hidden, challenge.loss).loss
                teams.append(score)
            rounds.append(Scores(teams, scores.rival))
    return rounds


def as_json(view: ContestView) -> bytes:
    return to_json({"version": 1, **asdict(view)}, indent=1)


def as_csv(view: ContestView) -> bytes:
    rows = [_row("all", "", standing) for standing in view.standings]
    for number, played in enumerate(view.rounds, 1):
        rows += [_row(number, played.challenge, standing) for standing in played.standings]
    return csv_file(_COLUMNS, rows)


def _row(number: int | str, challenge: str, standing: Standing) -> list[object]:
    seconds = None if standing.seconds is None else round(standing.seconds, 2)
    members = ", ".join(member.name for member in standing.members)
    result = ["yes" if standing.solved else "no", seconds, standing.loss, standing.moves, standing.points]
    return [number, challenge, standing.rank, standing.team, *result, members]
