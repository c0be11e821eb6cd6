"""Every printed line follows from the printed lines above it, for a student who has only the page and a calculator."""

import math
import random
import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

from knobnet_service.features.teaching.chain_rule import explain
from knobnet_service.features.teaching.forward_pass import forward_steps
from knobnet_service.features.teaching.steps import Example, number
from knobnet_service.features.teaching.worksheet import make_worksheet
from knobnet_service.network import Network, Param
from knobnet_service.network.activations import ACTIVATIONS
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import ExplainGradient, MakeWorksheet
from knobnet_shared.labels import label

LEAK = 0.01
BELL = NormalDist()


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def gelu_tanh(z):
    return z * (1 + np.tanh(math.sqrt(2 / math.pi) * (z + 0.044715 * z**3))) / 2


FUNCTIONS = {
    **{name: getattr(math, name) for name in ("exp", "tanh", "sin")},
    "ln": math.log,
    "sign": np.sign,
    "step": lambda z: float(z > 0),
    "leaky": lambda z: z if z > 0 else LEAK * z,
    "elu": lambda z: z if z > 0 else math.exp(z) - 1,
    "sigmoid": sigmoid,
    "selu": lambda z: 1.0507009874 * z if z > 0 else 1.7580993408 * (math.exp(z) - 1),
    "softplus": lambda z: math.log1p(math.exp(z)),
    "silu": lambda z: z * sigmoid(z),
    "hardswish": lambda z: z * min(max(z + 3, 0), 6) / 6,
    "gelu": lambda z: z * BELL.cdf(z),
    "gelu_tanh": gelu_tanh,
}
SLOPES = {
    "relu": lambda z, a: float(z > 0),
    "leaky-relu": lambda z, a: 1 if z > 0 else LEAK,
    "relu-20": lambda z, a: (z > 0) / 20,
    "elu": lambda z, a: 1 if z > 0 else a + 1,
    "tanh": lambda z, a: 1 - a * a,
    "sigmoid": lambda z, a: a * (1 - a),
    "relu6": lambda z, a: float(0 < z < 6),
    "selu": lambda z, a: 1.0507009874 if z > 0 else a + 1.7580993408,
    "softplus": lambda z, a: sigmoid(z),
    "silu": lambda z, a: sigmoid(z) * (1 + z * sigmoid(-z)),
    "hard-swish": lambda z, a: (2 * z + 3) / 6 if abs(z) < 3 else float(z > 0),
    "gelu": lambda z, a: BELL.cdf(z) + z * BELL.pdf(z),
    "gelu-tanh": lambda z, a: gelu_tanh(z + 1e-20j).imag / 1e-20,  # an imaginary step loses no digits
    "step": lambda z, a: 0,
    "sine": lambda z, a: math.cos(z),
}
NAME = re.compile(r"(?:∂L/∂)?[wbzaδ]\d+(?:\.\d+)+|x\d|target\d*|gradient")
CANCELLING = [(one / 20, two / 20, -(one + two) / 20) for one in range(-60, 61) for two in range(-60, 61)]


def value_of(text):
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text.replace("−", "-").replace("×", "*").replace("²", "**2"))
    return eval(text, dict(FUNCTIONS))


def from_above(line, known):
    """A line's formula, with the numbers that are printed for its names."""

    def of_layer(prefix):
        layer = re.search(r"\d+\.", line.name)[0]
        return [value for name, value in known.items() if name.startswith(prefix + layer)]

    def slope(match):
        return f"({number(SLOPES[match[1]](known[f'z{match[2]}'], known[f'a{match[2]}']))})"

    text = re.sub(r"slope of (\S+) at z(\S+)", slope, line.formula)
    text = re.sub(r"Σ exp\(z\)", lambda _: str(sum(map(math.exp, of_layer("z")))), text)
    return NAME.sub(lambda match: f"({known[match[0]]})", text)


def check(lines, given):
    known = {name: value_of(text) for name, text in given}
    for line in lines:
        result = known[line.name] = value_of(line.result)
        if line.name.startswith("z"):  # a = z, unless a line follows that says otherwise
            known["a" + line.name[1:]] = result
        if line.name.startswith(("∂L/∂w", "∂L/∂b")):
            known["gradient"] = result
        noise = 1e-8 if "Σ exp" in line.formula else 2e-12  # that sum is printed to nine digits
        last_digit = pytest.approx(result, abs=max(noise, 6e-4 * abs(result)) if "e" in line.result else 6e-7)
        if line.working:
            assert value_of("".join(getattr(part, "text", part) for part in line.working)) == last_digit, line
        if line.formula and "Σ a" not in line.formula:  # that sum has terms of neurons that are not printed
            assert value_of(from_above(line, known)) == last_digit, line


def check_key_and_panels(network, example, param):
    sheet = make_worksheet(network, example, param, with_key=True)
    check([line for lines in sheet.key for line in lines], sheet.weights + sheet.case)
    weights = [(label(each), number(network.get(each))) for each in map(network.param_at, range(network.size))]
    steps = forward_steps(network, example) + explain(network, example, param).steps
    check([line for step in steps for line in step.lines], weights + sheet.case)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_sum_that_cancels_is_0_in_all_that_follows(activation):
    network = Network.dense([2, 2, 1], activation=activation)
    example = Example(np.ones(2), np.ones(1), ["x1", "x2"], "mse")
    for one, two, bias in [(0.1, 0.2, -0.3), *random.Random(activation).sample(CANCELLING, 40)]:
        network.load_vector(np.array([0.5, -0.25, one, two, 0.1, bias, 0.7, 0.35, 0.05]))
        check_key_and_panels(network, example, Param(0, "weight", (1, 0)))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_any_weights_any_parameter_and_any_loss(activation):
    rng = np.random.default_rng(0)
    ends = [
        (activation, "mse", 2),
        ("linear", "mae", 2),
        ("sigmoid", "cross-entropy", 1),
        ("softmax", "cross-entropy", 3),
    ]
    for output, loss, outputs in ends:
        network = Network.dense([2, 3, 2, outputs], activation=activation, output=output)
        example = Example(np.zeros(2), np.eye(outputs)[0], ["x1", "x2"], loss)
        for scale in (0.003, 0.1, 1, 1, 2):
            network.load_vector(rng.normal(0, scale, network.size))
            param = network.param_at(int(rng.integers(network.size)))
            check_key_and_panels(network, replace(example, inputs=rng.normal(size=2)), param)


def test_nand_with_a_sum_of_0_passes_no_blame_in_the_key_the_panel_or_the_mean(rig):
    rig.give(SetHints("direction"))
    rig.give(SwitchChallenge("main", "nand"))
    board, param = rig.board(), Param(0, "weight", (1, 0))
    for each, value in {param: 0.1, Param(0, "weight", (1, 1)): 0.2, Param(0, "bias", (1,)): -0.3}.items():
        board.tune(each, value)
    key = rig.give(MakeWorksheet("main", case=3, param=param, key=True))["key"]
    results = {line["name"]: line["result"] for lines in key for line in lines}
    assert [results[name] for name in ("z1.2", "δ1.2", "∂L/∂w1.2.1", "new w1.2.1")] == ["0", "0", "0", "0.1"]
    assert results["∂L/∂a1.2"] != "0"
    steps = rig.give(ExplainGradient("main", param, 3))["steps"]
    assert [step["lines"][-1]["result"] for step in steps[-3:]] == ["0", "0", "0.1"]


def test_a_step_neuron_gives_what_the_page_works_out():
    network = Network.dense([2, 1], output="step")
    network.load_vector(np.array([0.1, 0.2, -0.3]))
    assert network.trace([1, 1])[-1].activations.item() == 0


def test_a_worksheet_tells_two_targets_apart(rig):
    rig.give(SwitchChallenge("main", "forward-pass"))
    sheet = rig.give(MakeWorksheet("main"))
    formulas = dict(question for exercise in sheet["exercises"] for question in exercise["questions"])
    assert [name for name, _ in sheet["case"][-2:]] == ["target1", "target2"]
    assert formulas["∂L/∂a2.2"] == "2 × (a2.2 − target2) / 2"
