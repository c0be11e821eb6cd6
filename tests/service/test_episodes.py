"""What the pages are sent of drives: a room's episode, a trainer's population, and a contest's race."""

import base64
import json

import numpy as np
import pytest

from knobnet_service.features.episode_feeds import EPISODE_BYTES_PER_SECOND, REST_SECONDS
from knobnet_service.rooms.views.series import packed
from knobnet_service.tasks.challenges import road
from knobnet_service.tasks.challenges.sources import formulas
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.commands.contests import RunContest
from knobnet_shared.commands.rooms import MakeRoom, SwitchChallenge
from knobnet_shared.commands.teaching import ExplainMoment
from knobnet_shared.commands.workshop import ReplayMove, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.challenges.solutions import SOLUTIONS
from tests.service.test_contests import lobby, results, start

EPISODE, RACE = "rooms/main/episode", "races/cup"
PEDAL = Param(0, "bias", (1,))


def driver(pedal, brake=0.0):
    steering = {Param(0, "weight", (0, 1)): 1.0, Param(0, "weight", (0, 3)): -1.0}
    return steering | {Param(0, "weight", (1, 2)): -brake, PEDAL: pedal}


def unpacked(series):
    """[channel, sample]"""
    integers = np.frombuffer(base64.b64decode(series["data"]), f"<i{series['bits'] // 8}")
    scales = np.array(series["scales"])[:, None]
    return integers.reshape(len(scales), -1) / (2 ** (series["bits"] - 1) - 1) * scales


def tuned(rig, challenge, values):
    rig.give(SwitchChallenge("main", challenge))
    board = rig.board()
    rig.feed(EPISODE)
    for param, value in values.items():
        board.tune(param, value)
    rig.wait(2 * REST_SECONDS)
    return board


def test_a_series_keeps_its_ends_its_zeros_and_its_precision():
    rows = np.column_stack([np.linspace(-3, 250, 41), np.zeros(41), np.full(41, np.inf)])
    fine, rough = (unpacked(vars(packed(rows, *how))) for how in [(16,), (8, 5)])
    assert fine[0] == pytest.approx(rows[:, 0], abs=0.005)
    assert rough[0] == pytest.approx(rows[::10, 0], abs=1)
    assert not fine[1].any()
    assert np.isfinite(fine[2].astype(np.float32)).all()


def test_a_turn_sends_a_rough_path_at_once_and_the_exact_episode_at_rest(rig):
    board = tuned(rig, "track", driver(0.25))
    board.tune(PEDAL, 0.3)
    rig.wait(0.05)
    rough = rig.feeds[EPISODE]
    assert (rough["edits"], rough["move"]) == (5, 5)
    assert rough["outcome"].startswith("Lap in ")
    assert len(json.dumps([rough["path"], rough["values"]])) < EPISODE_BYTES_PER_SECOND / 7
    rough_path = unpacked(rough["path"])

    rig.wait(2 * REST_SECONDS)
    fine, driven = rig.feeds[EPISODE], rig.room().run.score.episode
    path, values = unpacked(fine["path"]), unpacked(fine["values"])
    assert pytest.approx(driven.states[:, :3] * [1, -1, -1], abs=0.01) == path.T
    assert rough_path[:, -1] == pytest.approx(path[:, -1], abs=0.01)
    assert values.T[:-1] == pytest.approx(np.column_stack([driven.inputs, driven.outputs]), abs=0.01)
    assert (fine["neurons"], fine["crashes"], fine["seconds"]) == ([5, 2], [], 40)


def test_an_unsolved_room_is_shown_a_start_that_fails(rig):
    wires = {Param(0, "weight", (0, at)): value for at, value in enumerate([0.4, 0.4, 1.4, 0.3])}
    tuned(rig, "balance", wires | {Param(0, "bias", (0,)): 0.1})
    score = rig.room().run.score
    assert (score.episode.steps, score.solved) == (500, False)
    episode = rig.feeds[EPISODE]
    assert episode["outcome"].endswith("from the hardest start")
    assert episode["crashes"] == [pytest.approx(score.worst.steps * 0.02)]


def test_a_moment_is_explained_with_its_own_numbers_now_and_in_the_replay(rig):
    board = tuned(rig, "track", driver(1.0, brake=1.25))
    run, driven = rig.room().run, rig.room().run.score.episode
    path = rig.feeds[EPISODE]["path"]

    def outputs(**moment):
        return rig.give(ExplainMoment("main", **moment))["steps"][-1]["numbers"][-1]

    assert outputs(step=57) == pytest.approx(driven.outputs[57].tolist(), abs=1e-4)
    board.tune(PEDAL, 3.0)
    assert outputs(step=10**9)[1] > 1.5
    assert outputs(step=57, run=run.id, number=4) == pytest.approx(driven.outputs[57].tolist(), abs=1e-4)
    assert rig.give(ReplayMove("main", run.id, 4))["episode"]["path"] == path
    rig.give(SwitchChallenge("main", "xor"))
    with pytest.raises(KnobnetError, match="does not drive"):
        outputs(step=0)


def test_the_whole_population_is_sent_while_evolution_runs(rig):
    rig.give(SwitchChallenge("main", "track-hidden"))
    rig.give(Train("main", "play", {"epochs": 2}))
    while rig.feed("rooms/main/training")["playing"]:
        rig.wait(1, 0.1)
    assert rig.feed("rooms/main/population")["drivers"] == []
    rig.jobs.held = []
    rig.send(Train("main", "play", {"epochs": 100}))
    while not (population := rig.feeds["rooms/main/population"])["drivers"]:
        held, rig.jobs.held = rig.jobs.held, []
        for work in held:
            work()
        rig.wait(0.25)
    assert len(population["drivers"]) == rig.room().run.task.recipe.population
    assert population["generation"] > 2  # counted on from the first Play, as the chart does
    assert len({each["path"]["data"] for each in population["drivers"]}) > 5
    rig.send(Train("main", "pause"))
    rig.jobs.let_go()
    rig.wait(5)
    assert rig.feeds["rooms/main/population"]["drivers"] == []


@pytest.mark.parametrize(("challenge", "crashes"), [("car-wiring", "4 crashes"), ("car-wiring-2", "1 crash")])
def test_the_articles_car_crashes_until_it_is_wired(rig, challenge, crashes):
    board = tuned(rig, challenge, {})
    assert rig.feeds[EPISODE]["outcome"] == crashes
    board.solve(SOLUTIONS[challenge])
    rig.wait(2)
    assert rig.room().run.score.solved
    assert (rig.feeds[EPISODE]["outcome"], rig.feeds[EPISODE]["crashes"]) == ("No crashes", [])


def test_the_driver_whom_the_car_learns_from_never_crashes(rig, monkeypatch):
    challenge = rig.library.load("car")
    assert road.drive(challenge.start(), challenge.train).crashes
    monkeypatch.setattr(road, "forward", lambda _, distances: formulas.drive(distances))
    assert road.drive(challenge.start(), challenge.train).crashes == []


def test_scaled_inputs_light_the_diagram_and_plain_ones_aim_the_radars(rig):
    tuned(rig, "car", {})
    episode = rig.feeds[EPISODE]
    values = unpacked(episode["values"])
    assert episode["neurons"] == [4, 16, 16, 4]
    assert values[4:8] == pytest.approx(2 * values[:4] - 1, abs=0.02)


def test_many_busy_rooms_take_turns_on_the_road(rig, monkeypatch):
    rooms = [rig.give(MakeRoom(f"room-{number}", "car-wiring"))["room"] for number in range(12)]
    boards = [rig.board(f"pi-{room}", room) for room in rooms]
    rig.give(Watch(tuple(f"rooms/{room}/episode" for room in rooms)))
    drives, drive = [], road.drive
    monkeypatch.setattr(road, "drive", lambda *how: drives.append(1) or drive(*how))
    for turn in range(20):
        for board in boards:
            board.tune(Param(0, "weight", (0, 0)), turn / 19)
        rig.wait(0.1)
    assert 12 < len(drives) <= 60
    rig.wait(2)
    assert {rig.feeds[f"rooms/{room}/episode"]["outcome"] for room in rooms} == {"3 crashes"}


def test_the_lessons_numbers_do_what_their_texts_say(rig):
    def after(param, value):
        board.tune(param, value)
        rig.wait(0.25)
        return rig.room().run.score

    board = tuned(rig, "track", {})
    assert after(PEDAL, 0.25).episode.ending == "crash"
    assert not after(Param(0, "weight", (0, 1)), 1).solved
    assert after(Param(0, "weight", (0, 3)), -1).solved
    assert after(PEDAL, 0.6).episode.ending == "crash"
    assert after(Param(0, "weight", (1, 2)), -0.7).solved
    rig.give(SwitchChallenge("main", "balance"))
    assert after(Param(0, "weight", (0, 2)), 2).episode.ending == "fell"
    assert after(Param(0, "weight", (0, 3)), 0.5).solved


def test_a_race_shows_rough_paths_holds_them_in_the_freeze_and_ends_on_an_unseen_track(rig):
    a, b, c = lobby(rig, challenges=("track",), minutes=0.2, freeze_minutes=0.1)
    start(rig)
    a.solve(driver(0.25))
    c.solve(driver(1.0))
    practice = rig.feed(RACE)
    assert [each["course"]["crashed"] for each in practice["racers"]] == [False, False, True]
    assert {(each["course"]["path"]["bits"], len(each["course"]["path"]["scales"])) for each in practice["racers"]} == {
        (8, 2)
    }
    assert unpacked(practice["racers"][0]["course"]["path"]).shape == (2, 101)

    rig.wait(7)
    b.solve(driver(0.6, brake=0.8))
    rig.wait(7)
    assert (results(rig)["phase"], results(rig)["frozen"]) == ("ended", True)
    assert rig.feed(RACE) == practice
    rig.restart()
    assert rig.feed(RACE)["racers"] == []

    rig.give(RunContest("cup", "reveal"))
    rig.give(SwitchChallenge("b", "xor"))
    final = rig.feed(RACE)
    assert final["final"]
    assert final["scenery"]["centre"] != practice["scenery"]["centre"]
    metres = {each["room"]: unpacked(each["course"]["path"])[2, -1] for each in final["racers"]}
    ranked = {each["room"]: 2000 * (1 - each["loss"]) for each in results(rig)["standings"]}
    assert metres == pytest.approx(ranked, abs=0.1)
    assert metres["b"] > 0
