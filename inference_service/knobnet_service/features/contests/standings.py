"""A contest as the leaderboard shows it."""

from dataclasses import replace

from knobnet_service.features.classroom.teams import attendance
from knobnet_service.features.contests import ranking
from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.records import Scores
from knobnet_shared.views import ContestView, Contribution, RoundView, Standing


def contest_view(contest: Contest, scores: list[Scores] | None = None) -> ContestView:
    """`scores`, one per round so far, stand in for those that the contest keeps."""
    record = contest.record
    scores = scores or [contest.scoreboard.scores(number) for number in range(record.round + 1)]
    by_round = [_standings(contest, each, present=each is scores[-1] and not contest.is_over) for each in scores]
    played = by_round if contest.has_begun and not record.called_off else by_round[:-1]
    ranks, totals = ranking.overall([[standing.rank for standing in each] for each in played or by_round])
    overall = [
        replace(standing, rank=rank, points=total if played else 0)
        for standing, rank, total in zip((played or by_round)[-1], ranks, totals, strict=True)
    ]
    rounds = [
        RoundView(
            challenge=each.challenge,
            title=each.title,
            seconds=each.seconds,
            hidden_split=each.hidden_split,
            standings=_best_first(played[number]) if number < len(played) else [],
            rival=scores[number].rival if number < len(played) else None,
        )
        for number, each in enumerate(record.rounds)
    ]
    return ContestView(
        id=record.id,
        name=record.name,
        phase=record.phase,
        round=record.round,
        seconds=contest.seconds_left,
        scoring=record.scoring,
        frozen=record.frozen,
        rules=ranking.rules(record),
        rounds=rounds,
        standings=_best_first(overall),
    )


def _best_first(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: standing.rank)


def _standings(contest: Contest, scores: Scores, present: bool) -> list[Standing]:
    """In the order of the teams. The `present` round lists who is connected now, and a finished one who was there."""
    hub, record = contest.hub, contest.record
    standings, ranks = [], ranking.round_ranks(scores, record.scoring)
    for team, score, rank, points in zip(record.teams, scores.teams, ranks, ranking.points(ranks), strict=True):
        tally = score.tally
        members = [Contribution(hub.name_of(board), share.moves, share.gain) for board, share in tally.shares.items()]
        seated = attendance(hub.rooms[team.room]) if present else score.members
        members += [Contribution(hub.name_of(board), 0, 0.0) for board in seated if board not in tally.shares]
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
    return standings
