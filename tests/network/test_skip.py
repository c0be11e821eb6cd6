"""A layer that holds layers works wherever a plain one does."""

from functools import reduce

import numpy as np
import pytest

from knobnet import challenge
from knobnet_service.features.teaching.chain_rule import explain
from knobnet_service.features.teaching.diagnoses import idle_units
from knobnet_service.features.teaching.forward_pass import forward_steps, traced_stages
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.steps import Example
from knobnet_service.network import (
    LOSSES,
    MAX_LAYERS,
    Dataset,
    Dense,
    Network,
    Param,
    Scorer,
    Skip,
    gradients,
    measure,
)
from knobnet_service.rooms.views.pictures import draw
from knobnet_service.tasks.challenges.start import wake
from knobnet_service.training import Recipe, Trainer
from knobnet_shared.errors import KnobnetError
from tests.network.examples import dense
from tests.network.test_backprop import finite_differences


@pytest.fixture
def network():
    inner = Skip([Dense(np.zeros((5, 5)), None, "sine")])
    held = [dense(4, 5, "tanh"), inner, dense(5, 4)]
    last = Skip([dense(3, 3)], activation="softmax")
    network = Network((3,), [dense(3, 4, "tanh"), Skip(held, activation="tanh"), dense(4, 3), last])
    network.randomize(np.random.default_rng(0))
    return network


@pytest.fixture
def cases():
    rng = np.random.default_rng(1)
    return Dataset(rng.normal(size=(12, 3)), np.eye(3)[rng.integers(3, size=12)])


def test_parameters_are_counted_through_the_held_layers(network):
    assert [layer.weight.shape for layer in network.tunable] == [(4, 3), (5, 4), (5, 5), (4, 5), (3, 4), (3, 3)]
    assert network.depths == [0, 1, 1, 1, 2, 3]
    assert network.vector().all()
    network.set(Param(2, "weight", (1, 0)), 7)
    assert network.layers[1].layers[1].layers[0].weight[1, 0] == network.vector()[16 + 25 + 5] == 7
    assert network.cost > network.size
    assert not network.is_dense


def test_a_copy_has_parameters_of_its_own(network, cases):
    before, copy = network.predict(cases.inputs), network.copy()
    assert np.array_equal(copy.predict(cases.inputs), before)
    copy.set(Param(2, "weight", (1, 0)), 7)
    assert not np.allclose(copy.predict(cases.inputs), before)
    assert np.array_equal(network.predict(cases.inputs), before)


@pytest.mark.parametrize("loss", LOSSES)
def test_gradients_match_finite_differences(network, cases, loss):
    slopes = gradients(network, cases, loss).vector()
    np.testing.assert_allclose(slopes, finite_differences(network, cases, loss), rtol=1e-5, atol=1e-7)


def test_the_scorer_agrees_with_the_plain_pass(network, cases, precision):
    scorer, rng = Scorer(network, cases, "cross-entropy"), np.random.default_rng(2)
    for position in rng.permutation(network.size).tolist():
        scorer.set(network.param_at(position), rng.normal(0, 0.5))
        if rng.random() < 0.7:
            assert scorer.loss == pytest.approx(measure(network, cases, "cross-entropy").loss, rel=1e-4)


def test_training_moves_every_held_parameter_downhill(network, cases):
    start, before = network.vector(), measure(network, cases, "cross-entropy").loss
    Trainer(network, cases, "cross-entropy", Recipe(epochs=200)).run()
    assert measure(network, cases, "cross-entropy").loss < before / 2
    assert (network.vector() != start).all()


def test_the_two_paths_must_give_the_same_shape():
    with pytest.raises(KnobnetError, match="its layers give 4, but its shortcut 3"):
        Network((3,), [Skip([dense(3, 4)])])


def test_blame_passes_back_through_it_as_through_its_parts(network, cases):
    stage = network.trace(cases.inputs)[1]
    nudge, delta = np.eye(4)[2] * 1e-6, np.ones_like(stage.sums)
    slope = (stage.layer.sums(stage.inputs + nudge) - stage.layer.sums(stage.inputs - nudge)).sum(axis=1) / 2e-6
    np.testing.assert_allclose(stage.layer.backward(stage.inputs, delta)[:, 2], slope, rtol=1e-5)


def test_held_layers_count_towards_the_limits(network):
    for held, problem in [
        ([{"kind": "flatten"}] * MAX_LAYERS, "layers, not"),
        ([{"kind": "dense", "weight": [10**6, 10**6]}], "parameters, not"),
        (reduce(lambda held, _: [{"kind": "skip", "layers": held}], range(60), []), "at most 4 deep"),
    ]:
        with pytest.raises(KnobnetError, match=problem):
            Network.from_architecture({"input_shape": [3], "layers": [{"kind": "skip", "layers": held}]})


def test_a_held_parameter_is_explained_and_has_a_loss_curve(network, cases):
    param, example = Param(2, "weight", (1, 0)), Example(cases.inputs[0], cases.targets[0], [], "mse")
    assert [stage.layer for stage in traced_stages(network, example.inputs)[0]] == [0, 1, 2, None, 3, None, 4, 5, None]
    first = Dataset(cases.inputs[:1], cases.targets[:1])
    exact = gradients(network, first, "mse").get(param)
    assert explain(network, example, param).gradient == pytest.approx(exact, 1e-4) != 0  # from the printed numbers
    (loss,) = LossSurface(network, cases, "mse", {}, np.ones(network.size, bool), None).sweep(param, np.array([2.5]))
    network.set(param, 2.5)
    assert loss == pytest.approx(measure(network, cases, "mse").loss)


def block(around=(), activation="linear"):
    """1 → skip(a1 + dense(a1)) → 1, with weights that are easy to follow."""
    skip = Skip([Dense([[3.0]], [0.0], "relu"), Dense([[-1.0]], [1.0])], around, activation=activation)
    return Network((1,), [Dense([[2.0]], [0.0]), skip, Dense([[5.0]], [0.0])])


def test_the_forward_pass_goes_through_the_held_layers_and_adds_up():
    steps = forward_steps(block(), Example(np.ones(1), np.zeros(1), ["x"], "mse"))
    lines = {line.name: (line.formula, line.result) for step in steps for line in step.lines}
    assert lines["z2.1"] == ("w2.1.1 × a1.1 + b2.1", "6")
    assert lines["s3.1"] == ("a3.1 + a1.1", "−3")
    assert lines["z4.1"] == ("w4.1.1 × s3.1 + b4.1", "−15")


def test_backpropagation_adds_the_blame_of_both_paths():
    steps = explain(block(), Example(np.ones(1), np.zeros(1), ["x"], "mse"), Param(0, "weight", (0, 0))).steps
    lines = {line.name: line for step in steps for line in step.lines}
    assert lines["∂L/∂a2.1"].formula == "w3.1.1 × δ3.1"
    assert (lines["δ1.1"].working, lines["δ1.1"].result) == (["450 + (−150)"], "300")


def test_a_weight_in_one_path_is_not_explained_by_the_other():
    network = block([Dense([[1.0]])])
    steps = explain(network, Example(np.ones(1), np.zeros(1), ["x"], "mse"), Param(2, "bias", (0,))).steps
    assert [line.name for step in steps for line in step.lines] == ["δ5.1", "δ3.1", "∂L/∂b3.1"]


def test_dead_units_inside_it_and_at_its_sum_are_found_and_woken():
    network, cases = block(activation="relu"), Dataset([[-1], [-2]], [0, 1])

    def dead():
        found = idle_units(LossSurface(network, cases, "mse", {}, np.ones(network.size, bool), None))
        return [(finding.trouble, finding.param.layer) for finding in found]

    assert dead() == [("dead", 1), ("dead", 2)]
    assert wake(network, cases.inputs, None)
    assert dead() == []


def test_a_relu6_that_is_always_at_its_top_is_saturated_not_dead():
    network = Network((1,), [Dense([[1.0]], [9.0], "relu6"), Dense([[1.0]])])
    surface = LossSurface(network, Dataset([[1], [2]], [0, 1]), "mse", {}, np.ones(network.size, bool), None)
    assert [finding.trouble for finding in idle_units(surface)] == ["saturated"]


def test_its_output_has_a_picture():
    network = Network((2,), [Skip([dense(2, 2, "tanh")]), dense(2, 1)])
    network.randomize(np.random.default_rng(0))
    pictures = draw(network, challenge("xor"), 1, 1)
    assert [layer.units for layer in pictures.layers] == [2, 0, 1]
    assert pictures.layers[-1].scale[0] > 0
