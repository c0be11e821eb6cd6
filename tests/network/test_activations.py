"""What each activation's class says about itself is true. Its gradients and exports are tested with the layers'."""

from pathlib import Path

import numpy as np
import pytest

from knobnet_service.features.teaching.chain_rule import explain
from knobnet_service.features.teaching.forward_pass import forward_steps
from knobnet_service.features.teaching.steps import Example
from knobnet_service.features.teaching.worksheet import make_worksheet
from knobnet_service.network import ACTIVATIONS, Features, Network, Param, Scale, gradients, measure
from knobnet_service.tasks.challenges.spec import Design
from knobnet_service.training import Recipe, Trainer
from tests.network.examples import XOR, dense, example

pytestmark = pytest.mark.parametrize("name", ACTIVATIONS)


def test_its_traits_follow_from_its_maths(name):
    function, z = ACTIVATIONS[name](), np.linspace(-20, 20, 401)
    a = function.forward(z)
    slopes = function.backward(z, a, np.ones_like(z))
    assert function.across_units == (function.forward(z[-2:-1])[0] != a[-2])
    assert function.can_die == (not a[z < 0].any() and slopes[(z > 0) & (z < 6)].all())
    assert function.gives_chances == bool(((a > 0) & (a < 1)).all())
    if function.steepest:
        assert slopes.max() == pytest.approx(function.steepest)
        assert slopes[0] < 1e-6


def test_single_precision_stays_single(name):
    function, z = ACTIVATIONS[name](), np.float32([[-1, 0, 2]])
    assert function.forward(z).dtype == function.backward(z, function.forward(z), z).dtype == np.float32


def test_a_challenge_may_ask_for_it_and_it_trains(name):
    network = Network.dense([2, 6, 1], Design(activation=name).activation)
    network.randomize(np.random.default_rng(0))
    before = measure(network, XOR, "mse").loss
    Trainer(network, XOR, "mse", Recipe(rate=0.02, epochs=200)).run()
    assert measure(network, XOR, "mse").loss < min(before, 0.26)


def test_it_is_explained(name):
    network, cases = example(name, cases=1)
    case, param = Example(cases.inputs[0], cases.targets[0], [], "mse"), Param(0, "bias", (1,))
    if name != "linear":
        step = forward_steps(network, case)[2]
        assert step.text.removesuffix(" Its leak is 0.01.") == ACTIVATIONS[name].meaning != ""
        assert "z1.1" in step.lines[0].formula
    blame = explain(network, case, param).steps[-2].lines[-1]
    assert float(blame.result.replace("−", "-")) == pytest.approx(gradients(network, cases, "mse").get(param), abs=1e-4)


def test_a_worksheet_asks_for_it_and_gives_what_the_fixed_layers_make(name):
    network = Network((2,), [Scale(2), Features(["xy"]), dense(1, 2, name)])
    sheet = make_worksheet(network, Example(np.array([1.0, 3.0]), np.zeros(2), "xy", "mse"), network.param_at(0), False)
    assert ("xy", "12") in sheet.case
    assert all(formula for question, formula in sheet.exercises[0].questions)
    assert name == "linear" or [question for question, _ in sheet.exercises[1].questions] == ["a1.1", "a1.2"]


def test_the_manual_lists_it(name):
    assert f"\n| `{name}` |" in (Path(__file__).parents[2] / "docs" / "networks.md").read_text(encoding="utf-8")
