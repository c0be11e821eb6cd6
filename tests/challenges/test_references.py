"""The networks that come from articles and courses, against their published values."""

from pathlib import Path

import numpy as np
import pytest

from knobnet_service.network import Network, Param, Scorer, measure
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges.sources.formulas import drive
from tests.challenges.solutions import SOLUTIONS, apply
from tests.challenges.support import is_solved, mnist_files, refusal, trained, write_folder

LAB = Path(__file__).parent / "samples" / "relu-neuron"
BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def shape(network):
    return [network.input_size, *((len(layer.weight), layer.activation) for layer in network.tunable)]


def test_negation(library):
    challenge = library.load("negation")
    network = challenge.start()
    assert shape(network) == [1, (1, "relu"), (1, "linear")]
    network.load_vector([1, 0, -1, 0])
    assert network.predict([[2], [-2]]).tolist() == [[-2], [0]]
    assert measure(network, challenge.train, challenge.loss).loss == 0


def test_xor_with_the_textbooks_weights(library):
    network = library.load("xor").start()
    assert shape(network) == [2, (2, "relu"), (1, "linear")]
    network.load_vector([1, 1, 1, 1, 0, -1, 1, -2, 0])
    assert network.predict(BITS).ravel().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("name", "outputs", "loss", "solved"),
    [
        ("xor", [0.00, 1.02, 1.00, -0.03], 0.000325, True),  # as reached on the hand-crank
        ("nand", [1.03, 1.01, 1.08, -0.12], 0.00545, True),  # likewise
        ("xor", [0.15, 0.85, 1.15, -0.15], 0.0225, True),
        ("xor", [0, 1, 1, 0.16], 0.0064, False),
    ],
)
def test_loss_is_the_mean_squared_error_and_solved_is_within_015(library, name, outputs, loss, solved):
    challenge = library.load(name)
    neither, b, a, both = outputs
    network = Network.dense([2, 3, 1])  # its hidden units are a, b and "both"
    network.load_vector([1, 0, 0, 1, 1, 1, 0, 0, -1, a - neither, b - neither, both - a - b + neither, neither])
    scorer = Scorer(network, challenge.train, challenge.loss)
    assert scorer.outputs.ravel() == pytest.approx(outputs)
    assert (scorer.loss, challenge.solved(scorer)) == (pytest.approx(loss), solved)
    assert challenge.grid(network, 0, "weight") == (-3, 3, 0.05)


def test_nand_takes_xors_weights(library):
    assert library.load("nand").start().architecture() == library.load("xor").start().architecture()


def test_adder(library):
    network = trained(library.load("adder"))
    assert shape(network) == [2, (20, "relu"), (20, "relu"), (1, "linear")]
    assert network.predict([[2, 3], [7.5, 1], [0.5, 0.25]]).ravel() == pytest.approx([5, 8.5, 0.75], abs=0.1)


def test_forward_pass_at_every_stage(library):
    challenge = library.load("forward-pass")
    assert challenge.train.inputs.tolist() == [[1, 2, 3]]
    hidden, output = challenge.start().trace(challenge.train.inputs)
    assert hidden.sums[0] == pytest.approx([0.51, 0.58, 0.65, 0.72])
    assert hidden.activations[0] == pytest.approx([0.469945, 0.522665, 0.571670, 0.616909], abs=1e-6)
    assert output.sums[0] == pytest.approx([0.691137, 0.722949], abs=1e-6)
    assert output.activations[0] == pytest.approx([0.492048, 0.507952], abs=1e-6)


def test_car_wiring_brakes_unless_something_is_close_behind(library):
    first, second = library.load("car-wiring"), library.load("car-wiring-2")
    assert shape(first.start()) == [5, (4, "linear")]
    assert first.recipe.method == second.recipe.method == "swap"
    network = second.start()
    assert is_solved(first, network)
    ahead, both, behind = [1, 0, 0, 0, 1], [1, 1, 0, 0, 1], [0, 1, 0, 0, 1]
    assert apply(SOLUTIONS["car-wiring-2"], network).predict([ahead, both, behind])[:, 0].tolist() == [1, 0, 0]


def test_car(library):
    challenge = library.load("car")
    example = np.array([[0.39, 0.77, 0.09, 0.80]])
    assert drive(example)[0] == pytest.approx([0.22, 0, 0, 0.82])
    recipe = challenge.recipe
    assert (len(challenge.train), recipe.method, recipe.rate, recipe.batch, recipe.epochs) == (
        (100_000, "adam", 0.001, 64, 10)
    )
    assert measure(Network.dense([4, 4]), challenge.test, "mse").loss == pytest.approx(0.105, abs=0.002)
    network = trained(challenge)
    assert shape(network) == [4, (16, "relu"), (16, "relu"), (4, "linear")]
    assert measure(network, challenge.test, "mse").loss <= 0.0007
    assert network.predict(example)[0] == pytest.approx([0.22, 0, 0, 0.82], abs=0.03)
    assert is_solved(challenge, network)


def test_mnist_follows_the_tutorial(library, tmp_path):
    challenge = library.fetch("mnist", write_folder(tmp_path / "idx", mnist_files()))
    network, recipe = challenge.start(), challenge.recipe
    assert (shape(network), network.size, challenge.loss) == (
        ([784, (128, "relu"), (10, "linear")], 101_770, "cross-entropy")
    )
    assert (recipe.method, recipe.rate, recipe.momentum, recipe.batch, recipe.epochs) == ("sgd", 0.01, 0.9, 64, 5)
    assert challenge.train.inputs.max() == 1
    assert network.trace(np.ones((1, 784)))[0].activations == pytest.approx((1 - 0.1307) / 0.3081)
    assert measure(trained(challenge), challenge.test, challenge.loss).accuracy == 1


def test_relu_neuron(library):
    network = library.load("relu-neuron").start()
    assert shape(network) == [500, (1, "relu-20")]
    assert 0.95 < network.vector().max() <= 1
    assert -1 <= network.vector().min() < -0.95
    network.load_vector(np.zeros(501))
    network.set(Param(0, "bias", (0,)), 5)
    assert network.predict(np.ones((1, 500))).tolist() == [[0.25]]


def test_relu_neuron_reads_the_files_that_java_wrote(library):
    made_up = library.load("relu-neuron")
    challenge = library.fetch("relu-neuron", LAB)
    assert len(challenge.train) == len(list(LAB.glob("NNTrainData*"))) != len(made_up.train)
    assert challenge.train.targets.max() > 0
    assert measure(formats.load(LAB / "weights.dbl"), challenge.train, "mse").loss < 1e-20


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"weights.dbl": bytes(4008)}, "has 0 files like NNTrainData0000.dbl"),
        ({"NNTrainData0000.dbl": bytes(4000)}, "NNTrainData0000.dbl has 4,000 bytes"),
        ({"NNTrainData0000.dbl": np.random.default_rng(0).random(501).astype("<f8").tobytes()}, "big-endian"),
        ({"NNTrainData0000.dbl": np.full(501, 0.5, "<f8").tobytes()}, "big-endian"),
    ],
    ids=["none", "short", "swapped", "swapped-round"],
)
def test_relu_neuron_refuses_other_files(library, tmp_path, files, cause):
    assert cause in refusal(library.fetch, "relu-neuron", write_folder(tmp_path / "lab", files))
