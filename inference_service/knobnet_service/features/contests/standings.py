"""A contest as the leaderboard shows it."""

from collections.abc import Callable

from knobnet_service.features.contests.records import ContestRecord, Placings, Ranking, Scores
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
        rules=placings.rules,
        rounds=[
            RoundView(
                challenge=each.challenge,
                title=each.title,
                seconds=each.seconds,
                hidden_split=each.hidden_split,
                standings=_standings(record, rounds[at], placings.rounds[at], name_of) if at < played else [],
                rival=rounds[at].rival if at < played else None,
            )
            for at, each in enumerate(record.rounds)
        ],
        standings=_standings(record, rounds[played - 1], placings.overall, name_of),
    )


def _standings(
    record: ContestRecord, scores: Scores, ranking: Ranking, name_of: Callable[[str], str]
) -> list[Standing]:
    """Best first."""
    standings = []
    for team, score, rank, points in zip(record.teams, scores.teams, ranking.ranks, ranking.points, strict=True):
        tally = score.tally
        members = [Contribution(name_of(board), share.moves, share.gain) for board, share in tally.shares.items()]
        members += [Contribution(name_of(board), 0, 0.0) for board in score.members if board not in tally.shares]
        standings.append(
            Standing(
                rank=rank,
                team=team.name,
                room=team.room,
                loss=tally.best if score.hidden_loss is None else score.hidden_loss,
                solved=tally.solved_seconds is not None,
                seconds=tally.solved_seconds,
                moves=tally.solved_moves or tally.moves,
                points=points,
                curve=score.curve,
                members=sorted(members, key=lambda member: member.name),
            )
        )
    return sorted(standings, key=lambda standing: standing.rank)
