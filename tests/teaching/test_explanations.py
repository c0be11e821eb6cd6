import base64
import json
import re

import numpy as np
import pytest

from knobnet_service.network import Dataset, Param, measure
from knobnet_service.rooms.room import SetAll
from knobnet_service.rooms.views import pictures
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import ExplainCase, ExplainGradient, LossCurve, MakeWorksheet, TraceCase
from knobnet_shared.commands.workshop import BuildNetwork, KeepChallenge
from knobnet_shared.errors import KnobnetError

KINDS = ["xor", "forward-pass", "circle", "digits-0-1", "digits", "digits-cnn", "transformer", "adder"]


def open_run(rig, challenge):
    """With weights that are neither 0 nor on a ReLU's bend."""
    rig.give(SetHints("direction"))
    rig.give(SwitchChallenge("main", challenge))
    room = rig.room()
    weights = room.run.network.vector()
    room.change(SetAll("snapshot", weights + np.random.default_rng(0).uniform(-0.1, 0.1, len(weights))))
    rig.turn()
    return room.run


def some_params(network):
    return [Param(layer, kind, tuple(size // 2 for size in t.shape)) for layer, kind, t in network.tensors()]


def loss_with(run, param, value, dataset):
    network = run.network.copy()
    network.set(param, value)
    return measure(network, dataset, run.task.loss).loss


def result(line):
    return float(line["result"].replace("−", "-"))


def work_out(line):
    """Do a line's working as a student with a calculator would."""
    text = "".join(part if isinstance(part, str) else part["text"] for part in line["working"])
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text.replace("−", "-").replace("×", "*").replace("²", "**2"))
    functions = {"tanh": np.tanh, "exp": np.exp, "ln": np.log, "sign": np.sign}
    return eval(text, {**functions, "sigmoid": lambda z: 1 / (1 + np.exp(-z))})


def check_arithmetic(steps):
    lines = [line for step in steps for line in step["lines"] if line["working"]]
    assert lines
    for line in lines:
        assert work_out(line) == pytest.approx(result(line), rel=0.02, abs=0.003), line


def test_the_forward_pass_shows_every_stage_of_the_reference_network(rig):
    rig.give(SwitchChallenge("main", "forward-pass"))
    steps = rig.give(ExplainCase("main"))["steps"]
    assert [[result(line) for line in step["lines"]] for step in steps[:5]] == [
        [1, 2, 3],
        [0.51, 0.58, 0.65, 0.72],
        [0.469945, 0.522665, 0.571670, 0.616909],
        [0.691137, 0.722949],
        [0.492048, 0.507952],
    ]
    assert [len(step["lit"]) for step in steps] == [0, 16, 0, 10, 0, 0]
    trace = rig.give(TraceCase("main", inputs=[1, 2, 3]))
    assert trace["stages"][0]["sums"] == pytest.approx([0.51, 0.58, 0.65, 0.72])
    assert (trace["outputs"], trace["loss"]) == (pytest.approx([0.492048, 0.507952], abs=1e-6), None)


@pytest.mark.parametrize("challenge", KINDS)
def test_the_working_adds_up_and_the_gradient_is_the_true_slope(rig, challenge):
    run = open_run(rig, challenge)
    case = min(3, len(run.task.train) - 1)
    one = Dataset(run.task.train.inputs[[case]], run.task.train.targets[[case]])
    steps = rig.give(ExplainCase("main", case))["steps"]
    loss = rig.give(TraceCase("main", case))["loss"]
    assert result(steps[-1]["lines"][0]) == pytest.approx(loss, rel=1e-5, abs=1e-6)  # each line is rounded
    for param in some_params(run.network):
        chain, value = rig.give(ExplainGradient("main", param, case)), run.network.get(param)
        slope = (loss_with(run, param, value + 1e-6, one) - loss_with(run, param, value - 1e-6, one)) / 2e-6
        assert result(chain["steps"][-2]["lines"][0]) == pytest.approx(slope, rel=0.01, abs=1e-5)
        steps += chain["steps"]
    check_arithmetic(steps)


@pytest.mark.parametrize("loss", ["mae", "cross-entropy"])
def test_the_working_adds_up_for_the_other_losses(rig, loss):
    rig.give(BuildNetwork("main", activation="sigmoid", output="sigmoid", loss=loss))
    open_run(rig, rig.give(KeepChallenge("main", "Squashed"))["challenge"])
    for case in (1, 3):
        check_arithmetic(rig.give(ExplainCase("main", case))["steps"])
        check_arithmetic(rig.give(ExplainGradient("main", Param(0, "weight", (0, 1)), case))["steps"])


def test_backpropagation_lights_just_the_paths_from_the_weight_to_the_outputs(rig):
    open_run(rig, "forward-pass")
    lit = rig.give(ExplainGradient("main", Param(0, "weight", (2, 1))))["steps"][-2]["lit"]
    assert [(param["layer"], *param["index"]) for param in lit] == [(1, 0, 2), (1, 1, 2), (0, 2, 1)]


@pytest.mark.parametrize("challenge", ["xor", "circle", "digits-0-1", "transformer"])
def test_the_loss_curve_spans_the_knob_and_is_the_loss_that_turning_would_give(rig, challenge):
    run = open_run(rig, challenge)
    before = rig.weights()
    for param in some_params(run.network):
        curve, grid = rig.give(LossCurve("main", param)), run.grid(param)
        assert curve["values"][0] <= grid.low
        assert curve["values"][-1] >= grid.high
        assert curve["losses"][curve["values"].index(run.network.get(param))] == pytest.approx(run.score.loss)
        for value, loss in list(zip(curve["values"], curve["losses"], strict=True))[::20]:
            assert loss == pytest.approx(loss_with(run, param, value, run.task.train))
    assert rig.weights() == before


def test_extreme_weights_are_explained_in_finite_numbers(rig):
    run, board = open_run(rig, "forward-pass"), rig.board()
    for param in some_params(run.network):
        board.tune(param, 1e6)
    for command in (ExplainCase("main"), ExplainGradient("main", param), MakeWorksheet("main", key=True)):
        assert not re.search(r"\b(nan|inf)\b", json.dumps(rig.give(command)))
    curve = rig.give(LossCurve("main", param))
    assert curve["values"][-1] == 1e6
    assert len(curve["values"]) < 250
    assert np.isfinite(curve["losses"]).all()


def test_a_worksheet_has_no_answer_in_it_unless_the_key_is_asked_for(rig):
    open_run(rig, "xor")
    sheet, keyed = rig.give(MakeWorksheet("main", 3)), rig.give(MakeWorksheet("main", 3, key=True))
    assert (len(sheet["weights"]), sheet["case"]) == (9, [["a", "1"], ["b", "1"], ["target", "0"]])
    assert [[name for name, _ in part["questions"]] for part in sheet["exercises"]] == [
        [line["name"] for line in lines] for lines in keyed["key"]
    ]
    check_arithmetic([{"lines": lines} for lines in keyed["key"]])
    printed = json.dumps(sheet["exercises"], ensure_ascii=False)
    assert sheet["key"] is None
    assert not [
        line for lines in keyed["key"] for line in lines if len(line["result"]) > 4 and line["result"] in printed
    ]


def test_what_does_not_exist_is_refused_by_name(rig):
    open_run(rig, "xor")
    for command, problem in [
        (TraceCase("main", 4), "no case 4"),
        (ExplainCase("main", -1), "no case -1"),
        (TraceCase("main", inputs=[1]), "takes 2 inputs"),
        (LossCurve("main", Param(7, "bias", (0,))), "no layer 7"),
        (ExplainGradient("main", Param(0, "weight", (2, 0))), r"no weight \[2, 0\]"),
    ]:
        with pytest.raises(KnobnetError, match=problem):
            rig.give(command)
    open_run(rig, "digits")
    with pytest.raises(KnobnetError, match="at most 64 parameters"):
        rig.give(MakeWorksheet("main"))


def unpack(layer):
    data = np.frombuffer(base64.b64decode(layer["data"]), np.int8).reshape(layer["units"], -1)
    return data / 127 * np.array(layer["scale"])[:, None]


def test_pictures_show_each_neuron_over_the_plane_with_y_upward(rig):
    run = open_run(rig, "circle")
    view = rig.feed("rooms/main/pictures")
    xs, ys = (np.linspace(*bounds, view["side"]) for bounds in view["bounds"])
    points = np.array([(x, y) for y in ys for x in xs])
    stages = run.network.trace(points)
    for layer, stage in zip(view["layers"][-2:], stages[-2:], strict=True):
        assert np.abs(unpack(layer) - stage.activations.T).max() <= max(layer["scale"]) / 250


def test_the_pieces_of_a_curve_add_up_to_it(rig):
    run = open_run(rig, "curve")
    view = rig.feed("rooms/main/pictures")
    total = unpack(view["pieces"]).sum(axis=0) + run.network.get(Param(1, "bias", (0,)))
    assert total == pytest.approx(unpack(view["layers"][-1])[0], abs=0.05)


def test_pictures_are_drawn_only_while_they_are_watched(rig, monkeypatch):
    drawn, draw = [], pictures.draw
    monkeypatch.setattr(pictures, "draw", lambda *args: drawn.append(args) or draw(*args))
    rig.board().solve()
    rig.wait(1)
    assert not drawn
    rig.feed("rooms/main/pictures")
    rig.wait(1)
    assert len(drawn) == 1
