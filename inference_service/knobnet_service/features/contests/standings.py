"""A contest as the leaderboard shows it."""

from collections.abc import Callable, Sequence
from statistics import fmean

from knobnet_service.features.contests.records import ContestRecord, Placings, Ranking, Scores, TeamScore
from knobnet_service.rooms.moves import BoardTally
from knobnet_shared.views import ContestView, Contribution, RoundView, Standing


def contest_view(
    record: ContestRecord, rounds: list[Scores], placings: Placings, name_of: Callable[[str], str]
) -> ContestView:
    played = len(placings.rounds)
    return ContestView(
        id=record.id,
        name=record.name,
        phase=record.phase,
        round=record.round,
        seconds=record.seconds_left,
        scoring=record.scoring,
        frozen=record.standings_held,
        called_off=record.called_off,
        rules=placings.rules,
        rounds=[
            RoundView(
                challenge=each.challenge,
                title=each.title,
                seconds=each.seconds,
                hidden_split=each.hidden_split,
                has_laps=each.has_laps,
                full_marks=each.full_marks,
                standings=_standings(record, [rounds[at]], placings.rounds[at], name_of) if at < played else [],
                rival=rounds[at].rival if at < played else None,
            )
            for at, each in enumerate(record.rounds)
        ],
        standings=_standings(record, rounds[: played or 1], placings.overall, name_of),
    )


def _standings(
    record: ContestRecord, rounds: list[Scores], ranking: Ranking, name_of: Callable[[str], str]
) -> list[Standing]:
    """Over these rounds together, best first."""
    standings = []
    by_team = zip(*(scores.teams for scores in rounds), strict=True)
    for at, (team, scores) in enumerate(zip(record.teams, by_team, strict=True)):
        times = [score.tally.solved_seconds for score in scores if score.tally.solved_seconds is not None]
        standings.append(
            Standing(
                rank=ranking.ranks[at],
                team=team.name,
                room=team.room,
                loss=fmean(score.shown_loss for score in scores),
                solved=len(times) == len(scores),
                seconds=sum(times) if times else None,
                moves=sum(score.tally.solved_moves or score.tally.moves for score in scores),
                points=ranking.points[at],
                curve=scores[-1].curve,
                members=_members(scores, name_of),
                parameters=scores[-1].parameters,
                public_rank=ranking.public_ranks[at] if ranking.public_ranks else None,
                lap_seconds=scores[0].shown_lap if len(scores) == 1 else None,
            )
        )
    return sorted(standings, key=lambda standing: standing.rank)


def _members(scores: Sequence[TeamScore], name_of: Callable[[str], str]) -> list[Contribution]:
    """Merged twins bear one name, and are one member. A board with no name is left out."""
    shares: dict[str, list[BoardTally]] = {name_of(board): [] for score in scores for board in score.members}
    for score in scores:
        for board, share in score.tally.shares.items():
            shares.setdefault(name_of(board), []).append(share)
    return [
        Contribution(name, sum(share.moves for share in own), sum((share.gain for share in own), 0.0))
        for name, own in sorted(shares.items())
        if name
    ]
