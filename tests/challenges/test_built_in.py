"""What holds for all the built-in challenges."""

from pathlib import Path

import numpy as np
import pytest

from knobnet_service.network import Network, Param, measure
from knobnet_service.tasks.challenges import Grid, Library
from tests.challenges.solutions import SOLUTIONS, apply
from tests.challenges.support import is_solved, trained

SUMMARIES = Library(Path(__file__).with_name("no-such-folder")).list()
BY_HAND = [each.name for each in SUMMARIES if each.by_hand and each.kind == "data"]
OFFLINE = [each.name for each in SUMMARIES if each.ready and each.kind == "data"]


def on_grid(challenge, network):
    return all(
        (challenge.grid(network, layer, kind).snap(tensor) == tensor).all() for layer, kind, tensor in network.tensors()
    )


def rows(dataset):
    return {row.tobytes() for row in dataset.inputs}


def test_only_mnist_and_the_language_model_need_a_download():
    assert [each.name for each in SUMMARIES if not each.ready and each.kind != "language"] == ["mnist"]


def test_the_manual_lists_them_all():
    manual = (Path(__file__).parents[2] / "docs" / "challenges.md").read_text("utf-8")
    assert [each.name for each in SUMMARIES if f"`{each.name}`" not in manual] == []


@pytest.mark.parametrize("name", BY_HAND)
def test_hands_can_solve_it_on_the_grid_within_par(library, name):
    challenge = library.load(name)
    start, solved = challenge.start(), apply(SOLUTIONS[name], challenge.start())
    assert not is_solved(challenge, start)
    assert is_solved(challenge, solved)
    assert on_grid(challenge, solved)
    assert np.count_nonzero(start.vector() != solved.vector()) <= challenge.par
    assert len(challenge.train) <= 300  # every knob event scores them all
    low, high, step = challenge.grid(start, 0, "weight")
    assert (high - low) / step < 256  # an 8-bit converter reaches every step
    if challenge.hidden and challenge.classes:
        assert measure(solved, challenge.hidden, challenge.loss).accuracy >= 0.9


@pytest.mark.parametrize("name", BY_HAND)
def test_every_start_is_on_the_grid_awake_and_unsolved(library, name):
    challenge = library.load(name)
    for seed in range(100 if name in ("negation", "xor", "nand") else 15):
        network = challenge.start(seed)
        assert on_grid(challenge, network)
        assert not is_solved(challenge, network)
        for stage in network.trace(challenge.train.inputs):
            assert stage.layer.activation != "relu" or (stage.activations.max(axis=0) > 0).all()


def test_a_start_follows_its_seed_and_belongs_to_the_caller(library):
    xor = library.load("xor")
    first = xor.start()
    expected = first.vector().tolist()
    first.set(Param(0, "bias", (0,)), 99)
    assert xor.start().vector().tolist() == expected
    assert xor.start(5).vector().tolist() == xor.start(5).vector().tolist() != xor.start(6).vector().tolist()


@pytest.mark.parametrize("name", [name for name in OFFLINE if name not in ("xor-neuron", "car", "noisy-circle")])
def test_its_own_recipe_solves_it(library, name):
    challenge = library.load(name)
    assert is_solved(challenge, trained(challenge))


@pytest.mark.parametrize("seed", [None, 2, 3])
def test_noisy_circle_is_solved_at_its_best_epoch_and_not_at_its_last(library, seed):
    challenge = library.load("noisy-circle")
    trainer = challenge.trainer(challenge.start(seed), challenge.recipe)
    trainer.run()
    assert trainer.test_loss > 2 * trainer.state.best.losses.test
    assert not challenge.solves(trainer.network)
    trainer.return_to_best()
    assert challenge.solves(trainer.network)


def test_one_neuron_cannot_do_xor(library):
    challenge = library.load("xor-neuron")
    assert measure(trained(challenge), challenge.train, "mse").loss == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize("name", OFFLINE)
def test_enough_data_is_split_three_ways_with_no_overlap(library, name):
    challenge = library.load(name)
    if challenge.rows < 100:
        assert (challenge.test, challenge.hidden) == (None, None)
    else:
        assert not rows(challenge.hidden) & (rows(challenge.train) | rows(challenge.test))
        assert not rows(challenge.test) & rows(challenge.train)


def test_no_digit_challenge_shows_what_another_hides(library):
    challenges = [library.load(name) for name in OFFLINE if name.startswith("digits")]
    shown = set().union(*(rows(each.train) | rows(each.test) for each in challenges))
    assert not any(rows(each.hidden) & shown for each in challenges)
    assert library.load("digits").rows == 1797


def test_the_transformer_needs_its_attention_and_continues_a_pattern(library):
    challenge = library.load("transformer")
    network = apply(SOLUTIONS["transformer"], challenge.start())
    text = [0, 0, 1]
    for _ in range(6):
        text.append(int(network.predict([text[-3:]]).argmax()))
    assert "".join(challenge.tokens[token] for token in text) == "aabaabaab"
    network.set(Param(1, "bias", (0, 0)), 0)  # no query: it looks at all positions alike
    assert measure(network, challenge.train, challenge.loss).accuracy < 1


@pytest.mark.parametrize(
    ("size", "grid"), [(0.03, (-0.12, 0.12, 0.002)), (50, (-300, 300, 5)), (0.0015, (-0.006, 0.006, 0.0001))]
)
def test_a_big_layers_grid_follows_its_weights(library, size, grid):
    network = Network.dense([100, 100])
    network.tunable[0].weight[...] = np.random.default_rng(0).normal(0, size, (100, 100))
    digits = library.load("digits")
    assert digits.grid(network, 0, "weight") == digits.grid(network, 0, "bias") == Grid(*grid)
