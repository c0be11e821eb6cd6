"""Live inputs, the outputs that answer them, and cases that are recorded from them."""

import json

import numpy as np
import pytest

from knobnet_service.tasks.challenges import recording
from knobnet_shared.allowance import Allowance
from knobnet_shared.commands import Actor
from knobnet_shared.commands.bench import RecordCase, TakeBackCase
from knobnet_shared.commands.classroom import MoveBoard, SetPermits
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import StartOver, SwitchChallenge
from knobnet_shared.commands.workshop import BuildNetwork, KeepChallenge, RestoreSnapshot, SaveSnapshot, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.rig import TOPICS, XOR

LAST = Param(1, "bias", (0,))
LAMP = {"knobs": [], "inputs": ["light"], "outputs": ["lamp"]}


def feed(board, *values):
    board.event("inputs", values=values)


def answer(rig, *values, room="main"):
    return rig.room(room).run.network.predict([values])[0].tolist()


def record(rig, board, inputs, *targets, afresh=False):
    feed(board, *inputs)
    rig.give(RecordCase("main", board.id, targets, afresh))


def test_inputs_are_answered_at_once_and_only_the_newest_count(rig):
    board = rig.board()
    for param, value in XOR.items():
        board.tune(param, value)
    batch = [
        {"boot": board.boot, "seq": seq, "values": values} for seq, values in ((5, [1, 1]), (7, [1, 0]), (6, [0, 0]))
    ]
    rig.turn(*((TOPICS.board("pi", "inputs"), json.dumps(each).encode(), False) for each in batch))
    board.send("inputs", batch[1])
    board.send("inputs", batch[2] | {"seq": 8}, retained=True)
    assert rig.outputs == {"pi": [{"seq": 7, "values": [1.0]}]}
    board.announce("b2")
    board.send("inputs", batch[2] | {"seq": 9})
    feed(board, 1, 1)
    assert rig.outputs["pi"][1:] == [{"seq": 1, "values": [0.0]}]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1], "takes 2 inputs, and the board sends 1"),
        ([True, 0], "valid number"),
        (["1", 0], "valid number"),
        ([float("nan"), 0], "finite"),
        ([1e16, 0], "within ±1e+15"),
        ([0] * 5000, "at most 4,096"),
    ],
)
def test_bad_inputs_are_refused_by_name_and_change_nothing(rig, values, cause):
    board = rig.board()
    feed(board, 1, 0)
    assert cause in board.ask("inputs", boot=board.boot, seq=9, values=values)["error"]
    rig.wait(0.1)
    board.tune(LAST, 2)
    assert [each["seq"] for each in rig.outputs["pi"]] == [1, 1]


def test_outputs_follow_the_weights_whatever_changes_them(rig):
    board, other = rig.board(), rig.board("other", knobs=["encoder"] * 3)
    rig.board("third", "elsewhere").tune(LAST, 2.5)
    feed(board, 1, 0)
    rig.give(SaveSnapshot("main", "start"))
    snapshot = rig.feed("rooms/main/snapshots")["snapshots"][0]["id"]
    for change in (
        lambda: other.tune(LAST, 2),
        lambda: other.press("action", "long"),
        lambda: rig.give(Train("main", "step")),
        lambda: rig.give(RestoreSnapshot("main", snapshot)),
        lambda: rig.give(BuildNetwork("main", activation="tanh")),
        lambda: rig.give(SwitchChallenge("main", "nand", seed=5)),
        lambda: (other.tune(LAST, -2), rig.wait(0.1), rig.give(StartOver("main"))),
        lambda: rig.give(MoveBoard("pi", "elsewhere")),
    ):
        before = rig.outputs["pi"][-1]
        change()
        rig.wait(0.25)
        assert (
            before
            != rig.outputs["pi"][-1]
            == {"seq": 1, "values": answer(rig, 1, 0, room=rig.core.boards.get("pi").room.id)}
        )
    assert "other" not in rig.outputs


def test_a_stream_of_changes_is_thinned_and_its_last_one_arrives(rig):
    board = rig.board()
    feed(board, 1, 0)
    for step in range(100):
        rig.clock.seconds += 0.001
        board.tune(LAST, step / 50)
    rig.wait(0.05)
    assert len(rig.outputs["pi"]) <= 7
    assert rig.outputs["pi"][-1]["values"] == answer(rig, 1, 0)


def test_a_board_that_names_its_outputs_is_told_when_there_are_none(rig):
    plain, named = rig.board("plain"), rig.board("named", outputs=["led"])
    for board in (plain, named):
        feed(board, 1, 0)
    rig.give(SwitchChallenge("main", "negation"))
    rig.wait(0.5)
    error = "The network takes 1 input, and the board sends 2."
    assert rig.outputs["named"][-1] == {"seq": 1, "values": [], "error": error}
    assert "1 input" in named.text
    assert len(rig.outputs["plain"]) == 1
    rig.give(SwitchChallenge("main", "nand"))
    rig.wait(0.1)
    assert rig.outputs["named"][-1] == rig.outputs["plain"][-1] == {"seq": 1, "values": answer(rig, 1, 0)}


def test_inputs_end_with_the_link_and_are_answered_again_when_restated(rig):
    board = rig.board()
    feed(board, 1, 0)
    assert rig.feed("rooms/main/frame")["has_live_case"]
    board.leave()
    assert not rig.feed("rooms/main/frame")["has_live_case"]
    for come_back in (board.announce, rig.restart):
        come_back()
        rig.outputs.clear()
        board.send("inputs", {"boot": board.boot, "seq": 1, "values": [1, 0]})
        assert rig.outputs["pi"] == [{"seq": 1, "values": answer(rig, 1, 0)}]


def test_outputs_that_were_not_sent_go_again(rig):
    board = rig.board()
    rig.drops = lambda message: message.topic.endswith("outputs")
    feed(board, 1, 0)
    rig.drops = lambda message: False
    rig.wait(0.05)
    assert rig.outputs["pi"] == [{"seq": 1, "values": answer(rig, 1, 0)}]


def test_a_large_network_is_run_off_the_loop_and_only_for_the_newest_inputs(rig, monkeypatch):
    monkeypatch.setattr("knobnet_service.features.bench.outputs.is_heavy", lambda *_: True)
    board = rig.board()
    rig.jobs.held = []
    for step in range(10):
        feed(board, step, 0)
    board.tune(LAST, 2)
    assert (len(rig.jobs.held), rig.outputs) == (1, {})
    rig.jobs.let_go()
    rig.wait(0.5)
    assert [each["seq"] for each in rig.outputs["pi"]] == [1, 10]
    assert rig.outputs["pi"][-1]["values"] == answer(rig, 9, 0)


def test_a_contest_gives_no_outputs_before_its_start_and_takes_no_cases(rig):
    rig.give(CreateContest("cup", ("xor",), ("a", "b"), 1))
    board = rig.board("pi", "a", outputs=["led"])
    feed(board, 1, 0)
    assert rig.feed("rooms/a/live")["cases"][0]["outputs"] == []
    rig.give(RunContest("cup", "start"))
    rig.wait(1)
    assert rig.outputs["pi"] == [{"seq": 1, "values": [], "error": "The round has not started yet."}]
    rig.wait(4)
    assert rig.outputs["pi"][-1]["values"] == answer(rig, 1, 0, room="a")
    with pytest.raises(KnobnetError, match="contest"):
        rig.give(RecordCase("a", "pi", (1,)))


def test_a_night_light_is_taught_from_nothing_stored_trained_and_kept(rig):
    board = rig.board(**LAMP)
    with pytest.raises(KnobnetError, match="takes 2 inputs"):
        record(rig, board, [0.1], 1)
    record(rig, board, [0.1], 1, afresh=True)
    board.tune(LAST, 0.35)
    weights = rig.weights()
    for light, lamp in ((0.3, 1), (0.45, 7), (0.6, 0), (0.9, 0)):
        record(rig, board, [light], lamp)
    rig.give(TakeBackCase("main", 2))
    rig.restart()
    layout = rig.feed("rooms/main/layout")
    assert (layout["input_names"], layout["output_names"], rig.weights()) == (["light"], ["lamp"], weights)
    assert layout["train"] == {"inputs": [[0.1], [0.3], [0.6], [0.9]], "targets": [[1], [1], [0], [0]]}
    rig.give(Train("main", "play"))
    for _ in range(400):
        rig.wait(0.25 * (not rig.room().run.score.solved))
    assert rig.room().run.score.solved
    kept = rig.give(KeepChallenge("main", "Night light"))["challenge"]
    rig.give(SwitchChallenge("main", kept))
    assert rig.feed("rooms/main/layout")["train"] == layout["train"]
    assert len(rig.feed("rooms/main/live")["recorded"]) == 4


def test_taking_back_the_only_case_returns_to_the_run_before(rig):
    board = rig.board(**LAMP)
    board.tune(LAST, 2)
    before = rig.room().run.id, rig.weights()
    record(rig, board, [0.1], 1, afresh=True)
    rig.give(TakeBackCase("main", 0))
    assert (rig.room().run.id, rig.weights()) == before
    with pytest.raises(KnobnetError, match="no such recorded case"):
        rig.give(TakeBackCase("main", 0))


def test_a_case_joins_the_training_set_and_leaves_the_held_out_ones_alone(rig):
    rig.give(SwitchChallenge("main", "circle"))
    board, before = rig.board(), rig.room().run.task
    with pytest.raises(KnobnetError, match="0 or 1"):
        record(rig, board, [0.25, 0.5], 0.5)
    with pytest.raises(KnobnetError, match="one target for each output"):
        record(rig, board, [0.25, 0.5], 1, 0)
    record(rig, board, [0.25, 0.5], 1)
    kept = rig.library.load(rig.give(KeepChallenge("main", "More"))["challenge"])
    for task in (rig.room().run.task, kept):
        assert sorted(task.train.inputs.tolist()) == sorted([[0.25, 0.5], *before.train.inputs.tolist()])
        assert np.array_equal(task.test.inputs, before.test.inputs)
        assert np.array_equal(task.hidden.inputs, before.hidden.inputs)
    rig.give(TakeBackCase("main", 0))
    after = rig.room().run.task
    assert (after.title, after.train.inputs.tolist()) == (before.title, before.train.inputs.tolist())


def test_recording_needs_a_live_board_a_permit_and_space(rig, monkeypatch):
    board = rig.board()
    with pytest.raises(KnobnetError, match="sends no inputs"):
        rig.give(RecordCase("main", "pi", (1,)))
    monkeypatch.setattr(recording, "MOST_RECORDED", 1)
    record(rig, board, [0.5, 0.5], 1)
    with pytest.raises(KnobnetError, match="At most 1 cases"):
        record(rig, board, [0.5, 0], 1)
    with pytest.raises(KnobnetError, match="does not allow"):
        rig.give(TakeBackCase("main", 0), Actor("player", "main", board="pi"))


def test_every_challenge_answers_a_board_and_takes_a_case_or_says_why_not(rig):
    board, added = rig.board(outputs=["led"]), 0
    for summary in rig.library.list():
        if not summary.ready:
            continue
        rig.give(SwitchChallenge("main", summary.name))
        task, network = rig.room().run.task, rig.room().run.network
        values, targets = [0] * network.input_size, [1] + [0] * (network.output_size - 1)
        feed(board, *values)
        rig.wait(0.25)
        assert rig.outputs["pi"][-1]["values"] == answer(rig, *values), summary.name
        if rig.feed("rooms/main/live")["takes_more"]:
            record(rig, board, values, *targets)
            assert (len(rig.room().run.task.train), rig.outputs["pi"][-1]["values"]) == (
                len(task.train) + 1,
                network.predict([values])[0].tolist(),
            ), summary.name
            kept = rig.library.load(rig.give(KeepChallenge("main", f"More {added}"))["challenge"])
            assert (kept.cases.recorded, kept.rows) == (1, task.rows + 1), summary.name
            added += 1
        else:
            with pytest.raises(KnobnetError, match=r"no cases|No case can be added"):
                record(rig, board, values, *targets)
    assert added > 10


def test_recorded_cases_outlive_building_and_a_lesson_takes_none(rig):
    board, player = rig.board(**LAMP), Actor("player", "main", board="pi")
    rig.give(SetPermits(("build",), "main"))
    for light in (0.1, 0.9):
        feed(board, light)
        rig.give(RecordCase("main", "pi", (1 - light,), afresh=light < 0.5), player)
    rig.give(BuildNetwork("main", hidden=(5,)))
    rig.give(TakeBackCase("main", 0), player)
    assert rig.feed("rooms/main/live")["recorded"] == [{"inputs": [0.9], "targets": [0.1]}]
    rig.room().record.lent = Allowance(("build",))
    with pytest.raises(KnobnetError, match="cases of a lesson"):
        rig.give(RecordCase("main", "pi", (1,)), player)
