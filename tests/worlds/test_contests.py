"""Contests on a track."""

import pytest

from knobnet_service.features.contests.contest import LAST_SCORES_SECONDS
from knobnet_shared.commands.contests import CreateContest, ExportResults, RunContest
from knobnet_shared.commands.workshop import Train
from knobnet_shared.errors import KnobnetError
from tests.service.test_contests import lobby, order, results, start
from tests.worlds.support import BRISK, CAREFUL, PEDAL, RECKLESS, score_of, wired


def race(rig, drivers, **settings):
    boards = lobby(rig, "abcd"[: len(drivers)], ("track",), **settings)
    start(rig)
    for board, wires in zip(boards, drivers, strict=True):
        board.solve(wires)
        rig.wait(1.5)
    return boards


def laps(rig, **how):
    return [standing["lap_seconds"] for standing in results(rig, **how)["standings"]]


def test_the_fastest_lap_leads_and_an_unseen_track_decides(rig):
    drivers = [{PEDAL: 0.1}, CAREFUL, BRISK, CAREFUL | {PEDAL: 0.2}]
    race(rig, drivers, scoring="lap")
    task = rig.room("a").run.task
    seen = [score_of(task, wires).lap_seconds for wires in (BRISK, CAREFUL)]
    assert (order(rig), laps(rig)) == ("1c2b3d4a", [*seen, None, None])

    rig.give(RunContest("cup", "stop"))
    secret = rig.core.contests.get("cup").record.rounds[0].secret
    unseen = [task.hidden_score(wired(task, wires), secret).lap_seconds for wires in (BRISK, CAREFUL)]
    assert unseen != seen
    rig.restart()
    assert (order(rig), laps(rig), laps(rig, recompute=True)) == ("1c2b3d4a", *[[*unseen, None, None]] * 2)
    rig.give(ExportResults("cup"))
    header, first = rig.file.decode("utf-8-sig").splitlines()[:2]
    assert (header.split(",")[-1], float(first.split(",")[-1])) == ('"lap_seconds"', round(unseen[0], 3))
    assert str(secret) not in str(results(rig))


def test_a_lap_counts_only_while_the_weights_still_drive_it(rig):
    _, fast = race(rig, [CAREFUL, BRISK], scoring="lap")
    assert order(rig) == "1b2a"
    fast.solve(RECKLESS)
    rig.wait(1.5)
    assert order(rig) == "1a2b"


def test_without_lap_times_the_first_to_lap_leads_and_the_unseen_distance_decides(rig):
    race(rig, [CAREFUL, BRISK])
    assert (order(rig), laps(rig)) == ("1a2b", [None, None])
    rig.give(RunContest("cup", "stop"))
    assert order(rig) == "1b2a"


def test_teams_can_train_their_drivers(rig):
    race(rig, [{}, {}], training=True)
    rig.give(Train("b", "step"))
    rig.wait(2)
    assert (order(rig), results(rig)["standings"][0]["loss"]) == ("1b2a", rig.room("b").run.score.loss)


@pytest.mark.parametrize(
    ("challenge", "settings", "cause"),
    [("xor", {"scoring": "lap"}, "with a track has lap times"), ("track", {"rival": True}, "no gradient")],
)
def test_what_does_not_suit_the_challenge_is_refused(rig, challenge, settings, cause):
    with pytest.raises(KnobnetError, match=cause):
        lobby(rig, "ab", (challenge,), **settings)


SOLVERS = "Teams that solve the challenge come first, the earliest first."
OTHERS = "The others follow by {} they reached. A tie goes to the earlier team, or else is shared."
BUDGET = "Teams train, each with the same budget of work."
SHOWN = "The leaderboard shows each team's present {}."
LAPS = "On a track, the fastest first lap with the present weights leads. Others follow by distance."
NEW_TRACK = "A round on a track ends with a race on one that nobody has seen. The {} there wins."
NEW_STARTS = "A round that counts steps ends on starts that nobody has seen. The most steps there win."
HIDDEN_DATA = "A round with hidden test data ends ranked by each team's final loss on that data alone."
POINTS = "A round gives 1000 points for first place, falling evenly. Most points win."


@pytest.mark.parametrize(
    ("challenges", "settings", "rules"),
    [
        (("balance",), {}, [SOLVERS, OTHERS.format("the most steps"), NEW_STARTS]),
        (("balance",), {"training": True}, [BUDGET, SHOWN.format("number of steps"), NEW_STARTS]),
        (("track",), {}, [SOLVERS, OTHERS.format("the longest distance"), NEW_TRACK.format("longest distance")]),
        (("track",), {"training": True}, [BUDGET, SHOWN.format("distance"), NEW_TRACK.format("longest distance")]),
        (("track",), {"scoring": "lap"}, [LAPS, NEW_TRACK.format("fastest lap")]),
        (("track",), {"scoring": "lap", "training": True}, [BUDGET, LAPS, NEW_TRACK.format("fastest lap")]),
        (
            ("circle", "balance"),
            {},
            [SOLVERS, OTHERS.format("the lowest loss or the most steps"), NEW_STARTS, HIDDEN_DATA, POINTS],
        ),
    ],
)
def test_the_rules_name_what_each_round_measures(rig, challenges, settings, rules):
    lobby(rig, "ab", challenges, **settings)
    assert results(rig)["rules"] == rules


def phase(rig):
    return rig.core.contests.get("cup").record.phase


@pytest.mark.parametrize("action", ["end", "stop", None])
def test_a_round_waits_for_its_last_scores_off_the_loop_with_the_knobs_closed(rig, action):
    """While jobs are held, a wait on the loop would never end."""
    _, late = race(rig, [{}, {}], minutes=0.25, freeze_minutes=0.1 * (action is None))
    rig.jobs.held = []
    late.solve(CAREFUL)
    asked = action and rig.send(RunContest("cup", action))
    rig.wait(0.5 if action else 12.5)
    late.dial(PEDAL, 1)
    assert (phase(rig), rig.value(PEDAL, "b")) == ("running", CAREFUL[PEDAL])
    rig.jobs.let_go()
    rig.wait(0.75)
    assert rig.result(asked) == {} if action else phase(rig) == "ended"
    rig.give(RunContest("cup", "stop"))
    assert [(each["team"], each["solved"]) for each in results(rig)["standings"]] == [("b", True), ("a", False)]


def test_scores_that_are_held_up_do_not_keep_a_round_from_ending(rig):
    _, late = race(rig, [{}, {}])
    rig.core.context.scores._line_of(rig.room("b").run.task).retry_at = rig.clock.seconds + 1000
    late.solve(CAREFUL)
    rig.send(RunContest("cup", "stop"))
    assert phase(rig) == "running"
    rig.wait(LAST_SCORES_SECONDS + 1)
    assert (phase(rig), order(rig)) == ("final", "1b2a")


def test_a_challenge_that_starts_solved_makes_a_contest_only_if_there_is_more_to_win(rig):
    with pytest.raises(KnobnetError, match="is solved from the start"):
        rig.give(CreateContest("cup", ("xor", "digits-reader"), ("a", "b"), 5))
    task = rig.library.load("track")
    rig.library.keep("Lapping", task.with_model(wired(task, CAREFUL), "Lapping"))
    with pytest.raises(KnobnetError, match="Lapping is solved from the start"):
        rig.give(CreateContest("cup", ("lapping",), ("a", "b"), 5))
    rig.give(CreateContest("cup", ("lapping",), ("a", "b"), 5, "lap"))
    assert results(rig)["rounds"][0]["full_marks"] == rig.feed("rooms/a/layout")["full_marks"] == [2000, "m"]
