"""The rules that turn scores into ranks and points."""

import bisect
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from knobnet_service.features.contests.records import ContestRecord, Placings, Ranking, Round, Scores, TeamScore
from knobnet_shared.views import RankedBy

MOST_POINTS = 1000
Key = tuple[float, ...]


class Measure(NamedTuple):
    """What the leaderboard shows of a round, in the words of the rules."""

    present: str
    best: str


def placings(record: ContestRecord, rounds: list[Scores]) -> Placings:
    """From the scores of each round so far. Until one has been played, there are no points."""
    played = rounds if record.has_begun and not record.called_off else rounds[:-1]
    rankings = [_round_ranking(scores, record.scoring) for scores in played]
    overall = _overall(rankings) if played else Ranking([1] * len(record.teams), [0] * len(record.teams))
    if any(map(_had_hidden_test, played)):
        public = [_round_ranking(_as_seen_in_public(scores), record.scoring) for scores in played]
        overall.public_ranks = _overall(public).ranks
        for scores, ranked, seen in zip(played, rankings, public, strict=True):
            ranked.public_ranks = seen.ranks if _had_hidden_test(scores) else None
    return Placings(rules(record), rankings, overall)


def rules(record: ContestRecord) -> list[str]:
    measures = dict.fromkeys(_measure(each) for each in record.rounds if not record.ranks_by_laps(each))
    lines = []
    if record.is_training and all(each.full_marks for each in record.rounds):  # nothing is built in a world
        lines.append("Teams train, each with the same budget of work.")
    elif record.is_training:
        lines.append("Teams build and train, each with the same budget of parameters and work.")
    if measures and record.is_training:
        lines.append(f"The leaderboard shows each team's present {' or '.join(each.present for each in measures)}.")
    elif measures:
        first = "fewest moves first, then the earlier" if record.scoring == "moves" else "the earliest first"
        best = " or ".join(each.best for each in measures)
        lines += [
            f"Teams that solve the challenge come first, {first}.",
            f"The others follow by {best} they reached. A tie goes to the earlier team, or else is shared.",
        ]
    if record.scoring == "lap":
        lines.append("On a track, the fastest first lap with the present weights leads. Others follow by distance.")
    if any(each.has_laps for each in record.rounds):
        winner = "The fastest lap" if record.scoring == "lap" else "The longest distance"
        lines.append(f"A round on a track ends with a race on one that nobody has seen. {winner} there wins.")
    tested = [each for each in record.rounds if each.hidden_split and not each.has_laps]
    for unit in dict.fromkeys(each.full_marks[1] for each in tested if each.full_marks):
        lines.append(f"A round that counts {unit} ends on starts that nobody has seen. The most {unit} there win.")
    if any(each.full_marks is None for each in tested):
        lines.append("A round with hidden test data ends ranked by each team's final loss on that data alone.")
    if len(record.rounds) > 1:
        lines.append(f"A round gives {MOST_POINTS} points for first place, falling evenly. Most points win.")
    if record.freeze_seconds:
        lines.append(f"The leaderboard freezes for the last {record.freeze_seconds / 60:g} min of a round.")
    return lines


def round_ranks(scores: Scores, scoring: RankedBy) -> list[int]:
    return _ranks([_key(score, scoring) for score in scores.teams])


def _measure(played: Round) -> Measure:
    if played.has_laps:
        return Measure("distance", "the longest distance")
    if played.full_marks:
        _, unit = played.full_marks
        return Measure(f"number of {unit}", f"the most {unit}")
    return Measure("loss on the test cases", "the lowest loss")


def _had_hidden_test(scores: Scores) -> bool:
    return any(score.hidden_loss is not None for score in scores.teams)


def _as_seen_in_public(scores: Scores) -> Scores:
    return replace(scores, teams=[replace(score, hidden_loss=None) for score in scores.teams])


def _round_ranking(scores: Scores, scoring: RankedBy) -> Ranking:
    """Teams that share a rank share the points of the places that they fill. One that nobody joined gets none."""
    ranks = round_ranks(scores, scoring)
    teams, tied = len(ranks), Counter(ranks)
    points = [round(MOST_POINTS * (teams - rank + 1 - (tied[rank] - 1) / 2) / teams) for rank in ranks]
    return Ranking(ranks, [each if score.joined else 0 for each, score in zip(points, scores.teams, strict=True)])


def _overall(rounds: Sequence[Ranking]) -> Ranking:
    """Equal points go to whoever did better in the later round."""
    totals = [sum(each) for each in zip(*(played.points for played in rounds), strict=True)]
    by_team = zip(totals, zip(*(played.ranks for played in rounds), strict=True), strict=True)
    return Ranking(_ranks([(-total, *reversed(ranks)) for total, ranks in by_team]), totals)


def _key(score: TeamScore, scoring: RankedBy) -> Key:
    tally = score.tally
    if not score.joined:
        return (2,)
    if score.test_loss is not None:  # time decides nothing, as a busy host trains more slowly
        return 0, score.shown_lap or math.inf, _rounded(score.shown_loss)
    if score.hidden_loss is not None:
        return 0, _rounded(score.hidden_loss), tally.best_seconds
    if tally.solved_seconds is None:
        return 1, _rounded(tally.best), tally.best_seconds
    return 0, (tally.solved_moves or 0) if scoring == "moves" else 0, tally.solved_seconds


def _rounded(loss: float) -> float:
    """Losses that differ only by rounding errors are a tie."""
    return float(f"{loss:.10g}")


def _ranks(keys: Sequence[Key]) -> list[int]:
    """Teams that nothing tells apart share a rank."""
    ordered = sorted(keys)
    return [bisect.bisect_left(ordered, key) + 1 for key in keys]
