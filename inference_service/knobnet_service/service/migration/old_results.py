"""Format 1 worked a contest's ranks and points out whenever it showed them. These are its rules, never to change."""

from typing import Any

Json = dict[str, Any]


def old_placings(contest: Json, scores: dict[str, Json]) -> Json:
    """Of a final contest. `scores` has the stored ones of all contests."""
    played = range(0 if contest.get("called_off") else contest["round"] + 1)
    rounds = [_round(scores[f"{contest['key']}/{number}"]["teams"], contest["scoring"]) for number in played]
    teams = range(len(contest["teams"]))
    totals = [sum(each["points"][team] for each in rounds) for team in teams]
    keys = [(-totals[team], *(each["ranks"][team] for each in reversed(rounds))) for team in teams]
    return {"rules": _rules(contest), "rounds": rounds, "overall": {"ranks": _ranks(keys), "points": totals}}


def _round(teams: list[Json], scoring: str) -> Json:
    ranks, count = _ranks([_key(score, scoring) for score in teams]), len(teams)
    points = [round(1000 * (count - rank + 1 - (ranks.count(rank) - 1) / 2) / count) for rank in ranks]
    return {"ranks": ranks, "points": points}


def _key(score: Json, scoring: str) -> tuple[float, ...]:
    tally = score["tally"]
    if score["hidden_loss"] is not None:
        return 0, float(f"{score['hidden_loss']:.10g}"), tally["best_seconds"]
    if tally["solved_seconds"] is None:
        return 1, float(f"{tally['best']:.10g}"), tally["best_seconds"]
    return 0, (tally["solved_moves"] or 0) if scoring == "moves" else 0, tally["solved_seconds"]


def _ranks(keys: list[tuple[float, ...]]) -> list[int]:
    return [1 + sum(other < key for other in keys) for key in keys]


def _rules(contest: Json) -> list[str]:
    first = "fewest moves first, then the earlier" if contest["scoring"] == "moves" else "the earliest first"
    lines = [
        f"Teams that solve the challenge come first, {first}.",
        "The others follow by the lowest loss they reached. A tie goes to the earlier team, or else is shared.",
    ]
    if any(each["hidden_split"] for each in contest["rounds"]):
        lines.append("A round with hidden test data ends ranked by each team's final loss on that data alone.")
    if len(contest["rounds"]) > 1:
        lines.append("A round gives 1000 points for first place, falling evenly. Most points win.")
    if contest["freeze_seconds"]:
        lines.append(f"The leaderboard freezes for the last {contest['freeze_seconds'] / 60:g} min of a round.")
    return lines
