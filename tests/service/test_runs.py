"""A run owns its task, can have a parent, and can be resumed."""

import shutil
from pathlib import Path

import pytest

from knobnet_service.features.contests import ranking
from knobnet_service.tasks.challenges.library import BUILT_IN
from knobnet_shared.commands import Actor
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom, StartOver, SwitchChallenge, Undo
from knobnet_shared.commands.workshop import (
    AddChallenge,
    BuildNetwork,
    ContinueFrom,
    ExportRoom,
    KeepChallenge,
    ListMoves,
    RemoveChallenge,
    ReplayMove,
    ResumeRun,
    RetitleChallenge,
    Train,
)
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import label
from knobnet_shared.messages import Param
from tests.service.rig import XOR

W = Param(0, "weight", (0, 0))
SPOILS = {
    "edited": lambda file: file.write_text((BUILT_IN / "nand.toml").read_text()),
    "broken": lambda file: file.write_text("?"),
    "renamed": lambda file: file.rename(file.with_name("other.toml")),
    "removed": Path.unlink,
}


@pytest.fixture
def own_file(rig):
    rig.library.add_toml("own", (BUILT_IN / "xor.toml").read_text())
    return rig.data.challenges / "own.toml"


def entry(rig):
    rig.wait(3)
    return rig.core.directory().rooms["main"]


@pytest.mark.parametrize("spoil", SPOILS)
def test_nothing_that_happens_to_its_file_changes_a_run(rig, own_file, spoil):
    rig.give(SwitchChallenge("main", "own"))
    board, run, start = rig.board(), rig.room().run.id, rig.weights()
    board.solve()
    before = rig.feed("rooms/main/layout"), rig.give(ReplayMove("main", run, 3))
    assert entry(rig).file == "same"
    SPOILS[spoil](own_file)
    rig.restart()
    assert (rig.feed("rooms/main/layout"), rig.give(ReplayMove("main", run, 3))) == before
    assert (board.lcd["loss"], board.lcd["solved"]) == (0, True)
    assert entry(rig).file == {"edited": "changed", "broken": "broken"}.get(spoil, "gone")
    rig.give(StartOver("main"))
    assert (rig.weights(), rig.feed("rooms/main/layout")["train"]) == (start, before[0]["train"])
    rig.give(Train("main", "step"))
    rig.give(BuildNetwork("main", hidden=(3,)))


def test_choosing_a_challenge_again_reads_its_file(rig, own_file):
    rig.give(SwitchChallenge("main", "own"))
    SPOILS["edited"](own_file)
    rig.give(SwitchChallenge("main", "own", if_different=True))
    assert entry(rig).file == "changed"
    rig.give(SwitchChallenge("main", "own"))
    assert entry(rig).file == "same"
    assert rig.feed("rooms/main/layout")["train"]["targets"] == [[1], [1], [1], [0]]


@pytest.mark.parametrize("spoil", SPOILS)
def test_a_contest_plays_all_its_rounds_as_they_were_when_it_was_created(rig, own_file, spoil):
    rig.give(CreateContest("cup", ("nand", "own"), ("a", "b"), 5))
    SPOILS[spoil](own_file)
    rig.restart()
    board = rig.board("pi", "b")
    for action in ("start", "end", "start"):
        rig.give(RunContest("cup", action))
        rig.wait(4)
    board.solve()
    assert rig.give(ContestResults("cup"))["rounds"][1]["standings"][0]["solved"]


def test_final_standings_outlast_a_change_of_the_rules(rig, monkeypatch):
    rig.give(CreateContest("cup", ("xor",), ("a", "b"), 5))
    board = rig.board("pi", "b")
    rig.give(RunContest("cup", "start"))
    rig.wait(4)
    board.solve()
    rig.give(RunContest("cup", "stop"))
    final = rig.give(ContestResults("cup"))
    monkeypatch.setattr(ranking, "MOST_POINTS", 10)
    rig.restart()
    assert rig.give(ContestResults("cup")) == final != rig.give(ContestResults("cup", recompute=True))


def test_rooms_share_a_task_and_a_copy_that_no_run_uses_is_deleted(rig):
    for name in "ab":
        rig.give(MakeRoom(name, "circle"))
    used = set(rig.data.tasks.iterdir())
    with pytest.raises(KnobnetError, match="another shape"):
        rig.give(SwitchChallenge("main", "spirals", keep_weights=True))
    assert set(rig.data.tasks.iterdir()) > used
    rig.restart()
    assert set(rig.data.tasks.iterdir()) == used
    assert rig.room("a").run.task is rig.room("b").run.task


def test_a_run_whose_stored_task_is_lost_keeps_its_moves_and_weights_and_says_so(rig):
    board = rig.board()
    loss, run = board.tune(W, 0.75)["loss"], rig.room().run.id
    shutil.rmtree(rig.data.tasks)
    rig.restart()
    rig.restart()  # the first one still has the task in memory
    frame = rig.feed("rooms/main/frame")
    assert (frame["weights"][0], frame["loss"], frame["outputs"]) == (0.75, loss, [])
    assert "moves and weights are kept" in frame["notice"] == board.tune(W, 1.0)["error"]
    assert rig.feed("rooms/main/layout")["train"] == {"inputs": [], "targets": []}
    assert rig.give(ReplayMove("main", run, 1))["frame"]["loss"] == loss
    board.press("action")
    board.press("layer_prev", "long")
    rig.give(ExportRoom("main"))
    rig.board("other", "side")
    rig.give(SwitchChallenge("main", "nand"))
    assert board.tune(W, 1.0)["ok"]


def test_building_changes_the_run_and_adds_a_challenge_only_when_asked(rig):
    rig.board().solve()
    first, listed = rig.room().run.id, rig.library.list()
    rig.give(BuildNetwork("main", hidden=(3,)))
    assert [rig.value(param) for param in XOR] == list(XOR.values())
    assert [run["parent"] for run in rig.give(ListMoves("main"))["runs"]] == [None, first]
    assert (rig.library.list(), entry(rig).challenge) == (listed, None)
    name = rig.give(KeepChallenge("main", "Zoë's  3 Units!"))["challenge"]
    assert rig.core.directory().challenges[-1].title == "Zoë's  3 Units!"
    assert entry(rig).challenge == name
    assert rig.library.load(name).start().size == rig.room().run.network.size


def test_a_challenge_is_added_retitled_and_removed_while_a_room_goes_on(rig):
    name = rig.give(AddChallenge("My Sums (2)", "a.csv", ("c",)), file=b"a,b,c\n1,2,3\n2,2,4\n")["challenge"]
    rig.give(SwitchChallenge("main", name))
    rig.give(RetitleChallenge(name, "Σ"))
    assert (entry(rig).title, rig.core.directory().challenges[-1].title) == ("My Sums (2)", "Σ")
    assert entry(rig).file == "same"
    rig.give(RemoveChallenge(name))
    rig.restart()
    assert name not in [each.name for each in rig.core.directory().challenges]
    assert rig.board().tune(W, 1.0)["ok"]
    with pytest.raises(KnobnetError, match=r"built.in"):
        rig.give(RemoveChallenge("xor"))


def story(rig):
    """All that the room's page tells of its run so far."""
    frame, listed = rig.feed("rooms/main/frame"), rig.give(ListMoves("main"))
    tally = [(member["name"], member["moves"], member["gain"]) for member in frame["members"]]
    return frame["weights"], frame["moves"], tally, rig.feed("rooms/main/history")["curve"], listed["moves"]


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("number", [0, 2, 4, 5])
def test_continuing_is_a_new_run_with_that_moments_history_and_the_old_one_stays(rig, number, elsewhere):
    ana, ben, first = rig.board("ana"), rig.board("ben"), rig.room().run.id
    stories = [story(rig)]
    for move in (
        lambda: ana.dial(W, 2.0),
        lambda: ben.tune(Param(1, "bias", (0,)), 0.3, boot="b1"),
        lambda: rig.give(Train("main", "step")),
        lambda: ben.dial(W, -1.0),
        lambda: ana.dial(Param(0, "bias", (0,)), 1.0),
    ):
        move()
        rig.wait(2)
        stories.append(story(rig))
    if elsewhere:
        rig.give(SwitchChallenge("main", "negation"))
    moment = rig.give(ReplayMove("main", first, number))
    tally = [(member["name"], member["moves"], member["gain"]) for member in moment["frame"]["members"]]
    assert (tally, moment["history"]["curve"]) == ([each for each in stories[number][2] if each[1]], stories[number][3])
    second = rig.give(ContinueFrom("main", first, number))["run"]
    assert story(rig) == stories[number]
    rig.restart()
    assert story(rig) == stories[number]
    newest = rig.give(ListMoves("main"))["runs"][-1]
    assert (newest["run"], newest["parent"], newest["parent_move"]) == (second, first, number)
    replayed = [rig.give(ReplayMove("main", second, each))["frame"]["weights"] for each in range(number + 1)]
    assert replayed == [each[0] for each in stories[: number + 1]]
    ana.dial(W, 0.5)
    assert rig.give(ListMoves("main"))["total"] == number + 1
    rig.give(ResumeRun("main", first))
    assert story(rig) == stories[5]


def test_a_replay_has_the_lcd_and_the_cursors_of_its_moment(rig):
    ana, ben, run = rig.board("ana"), rig.board("ben"), rig.room().run.id
    ana.dial(W, 2.0)
    ben.dial(Param(1, "bias", (0,)), -0.5)
    loss = rig.feed("rooms/main/frame")["loss"]
    ana.dial(Param(0, "bias", (1,)), 1.0)
    moment = rig.give(ReplayMove("main", run, 2))
    assert [line.strip() for line in moment["lcd"]["lines"]] == ["b2.1 -0.50", f"Loss {loss:.4f}"]
    cursors = [(member["name"], member["label"], member["value"]) for member in moment["frame"]["members"]]
    assert cursors == [("ana", label(W), 2.0), ("ben", "b2.1", -0.5)]


def test_undo_goes_on_from_the_moment_that_was_continued(rig):
    board, start = rig.board(), rig.weights()
    board.solve()
    rig.give(ContinueFrom("main", rig.room().run.id, 1))
    board.press("action", "long")
    assert rig.weights() == start


def test_a_run_is_resumed_with_its_weights_its_count_and_its_undo(rig):
    board, start = rig.board(), rig.weights()
    board.dial(W, 2.0)
    first, left = rig.room().run.id, rig.weights()
    rig.give(SwitchChallenge("main", "negation"))
    assert rig.give(ResumeRun("main", first))["run"] == first
    rig.restart()
    assert (rig.weights(), rig.room().run.count) == (left, 1)
    rig.give(Undo("main"), Actor("player", "main", board="pi"))
    assert rig.weights() == start


def test_a_run_that_was_ranked_cannot_be_resumed(rig):
    rig.give(CreateContest("cup", ("xor",), ("a",), 5))
    ranked = rig.room("a").run.id
    rig.give(RunContest("cup", "stop"))
    rig.give(StartOver("a"))
    with pytest.raises(KnobnetError, match="as it was ranked"):
        rig.give(ResumeRun("a", ranked))


def test_a_new_database_sets_the_tasks_of_the_old_one_aside(rig):
    rig.give(BuildNetwork("main", hidden=(3,)))
    stored = {path.name for path in rig.data.tasks.iterdir()}
    rig.store.close()
    rig.data.database.rename(rig.data.root / "moved.db")
    rig.restart()
    assert {path.name for path in rig.data.replaced.glob("*/tasks/*")} == stored
