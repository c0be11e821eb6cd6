"""The fast path, held equal to the plain pass."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knobnet_service.network import LOSSES, AvgPool2D, Dataset, MaxPool2D, Network, Param, Scorer, incremental, measure
from knobnet_service.network.filters import filter_sums
from knobnet_shared.errors import KnobnetError
from tests.network.examples import EXAMPLES, XOR, conv, example

TOLERANCE = {"double": 1e-11, "single": 2e-4}


def assert_equal_to_plain_pass(scorer, loss, tolerance):
    plain, outputs = measure(scorer.network, scorer.dataset, loss), scorer.network.predict(scorer.dataset.inputs)
    assert scorer.loss == pytest.approx(plain.loss, rel=tolerance, abs=tolerance)
    np.testing.assert_allclose(scorer.outputs, outputs, atol=tolerance * max(1, np.abs(outputs).max()), rtol=0)
    assert scorer.accuracy == scorer.metrics.accuracy == pytest.approx(plain.accuracy, abs=tolerance * 10)


def edit_at_random(scorer, loss, rng, rounds, tolerance):
    """Single turns and bursts, and a knob flung to its end and back, whose rounding must leave no trace."""
    network = scorer.network
    for _ in range(rounds):
        for _ in range(rng.choice([1, 1, 1, 2, 5, 40])):
            tensors = list(network.tensors())
            layer, kind, tensor = tensors[rng.integers(len(tensors))]
            param = Param(layer, kind, tuple(map(int, rng.integers(tensor.shape))))
            if rng.random() < 0.1:
                scorer.set(param, rng.choice([-1e6, 1e3, 1e6]))
                assert np.isfinite(scorer.loss)
            scorer.set(param, rng.normal(0, 0.6))
        if rng.random() < 0.03:
            network.load_vector(rng.permutation(network.vector()))
            scorer.refresh()
        assert_equal_to_plain_pass(scorer, loss, tolerance)


@pytest.mark.parametrize("name", EXAMPLES)
@settings(max_examples=3, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 2**32), loss=st.sampled_from(LOSSES))
def test_any_network_after_any_edits(name, precision, seed, loss):
    network, dataset = example(name, cases=20, seed=seed)
    edit_at_random(Scorer(network, dataset, loss), loss, np.random.default_rng(seed), 30, TOLERANCE[precision])


@pytest.fixture
def big():
    rng = np.random.default_rng(0)
    network = Network.dense([196, 32, 10], output="softmax")
    network.randomize(rng)
    pixels = rng.random((1000, 196)) * (rng.random((1000, 196)) < 0.2)
    assert network.precision(1000) is np.float32
    return Scorer(network, Dataset(pixels, np.eye(10)[rng.integers(10, size=1000)]), "cross-entropy")


def test_a_big_job_after_a_long_sequence(big):
    edit_at_random(big, "cross-entropy", np.random.default_rng(1), 400, TOLERANCE["single"])


def test_one_knob_turned_for_long_does_not_drift(big):
    for value in np.random.default_rng(1).normal(0, 3, 3000):
        big.set(Param(0, "weight", (3, 7)), value)
        assert big.loss > 0
    assert_equal_to_plain_pass(big, "cross-entropy", 1e-5)


def test_one_change_to_a_big_job_redoes_no_layer(big, monkeypatch):
    before = big.loss
    monkeypatch.setattr(incremental, "DenseSums", None)
    big.set(Param(0, "weight", (3, 7)), 2)
    assert big.loss != before


def test_a_big_network_built_by_hand_keeps_its_exact_ties(big):
    big.network.load_vector(np.zeros(big.network.size))
    big.refresh()
    for unit in (1, 2):
        big.set(Param(1, "weight", (unit, unit)), 1)
        big.set(Param(0, "weight", (unit, unit)), 0.7)
    for value in (0.1, 0.7, 0.3, 0):
        big.set(Param(0, "weight", (1, 9)), value)
        assert (big.metrics.confusion == measure(big.network, big.dataset, "cross-entropy").confusion).all()


@pytest.mark.parametrize("room", [0, 400, 2000])
def test_a_job_too_big_to_keep(room, precision, monkeypatch):
    monkeypatch.setattr(incremental, "KEPT_VALUES", room)
    scorer = Scorer(*example("cnn", cases=20), "cross-entropy")
    edit_at_random(scorer, "cross-entropy", np.random.default_rng(0), 30, TOLERANCE[precision])


def test_players_share_the_inputs(big):
    tracemalloc.start()
    scorers = [Scorer(big.network.copy(), big.dataset, "mse") for _ in range(10)]
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert taken / len(scorers) < big.dataset.inputs.size


def test_one_change_to_a_filter_redoes_only_that_filter_from_shared_windows(precision, monkeypatch):
    network, dataset = example("cnn", cases=20)
    scorers, made = [Scorer(network.copy(), dataset, "mse") for _ in range(2)], []
    assert scorers[0].loss == scorers[1].loss
    assert scorers[0]._pass._windows is scorers[1]._pass._windows is not None
    monkeypatch.setattr(incremental, "filter_sums", lambda *given: made.append(given[2]) or filter_sums(*given))
    scorers[0].set(Param(0, "weight", (1, 0, 2, 2)), 2)
    assert_equal_to_plain_pass(scorers[0], "mse", TOLERANCE[precision])
    assert made == [[1]]


@pytest.mark.parametrize("windows", [0, 10**6])
@pytest.mark.parametrize("ending", [[], [MaxPool2D(), AvgPool2D(1)], [MaxPool2D(activation="softmax")]])
def test_filters_of_a_last_layer_and_before_several_pools(windows, ending, precision, monkeypatch):
    monkeypatch.setattr(incremental, "KEPT_WINDOWS", windows)
    rng = np.random.default_rng(0)
    network = Network((1, 5, 5), [conv(1, 3, (2, 2), 1, 0, "sigmoid"), *ending])
    network.randomize(rng)
    dataset = Dataset(rng.normal(size=(9, 25)), rng.random((9, network.output_size)))
    edit_at_random(Scorer(network, dataset, "cross-entropy"), "cross-entropy", rng, 30, TOLERANCE[precision])


@pytest.mark.parametrize("name", ["cnn", "relu", "transformer"])
def test_a_scorer_knows_how_much_it_keeps(name, precision):
    network, dataset = example(name, cases=5000)
    sharing = Scorer(network, dataset, "cross-entropy")
    loss = sharing.loss
    tracemalloc.start()
    scorer = Scorer(network.copy(), dataset, "cross-entropy")
    assert scorer.loss == loss
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.7 < taken / scorer.kept_bytes < 1.1


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_scorer_for_one_pass(name, precision):
    scorer = Scorer(*example(name, cases=20), "cross-entropy", once=True)
    edit_at_random(scorer, "cross-entropy", np.random.default_rng(0), 2, TOLERANCE[precision])


def test_outputs_are_the_callers_to_keep(big):
    outputs = big.outputs
    copy = outputs.copy()
    big.set(Param(1, "bias", (0,)), 5)
    assert (big.outputs != copy).any()
    assert (outputs == copy).all()


def test_a_small_network_returns_to_exactly_zero():
    network = Network.dense([2, 2, 1])
    network.load_vector([1, 1, 1, 1, 0, -1, 1, -2, 0])
    scorer = Scorer(network, XOR, "mse")
    for value in (0.1, 1e6, -0.3):
        scorer.set(Param(0, "weight", (0, 0)), value)
        assert scorer.loss > 0
    scorer.set(Param(0, "weight", (0, 0)), 1)
    with pytest.raises(KnobnetError):
        scorer.set(Param(5, "weight", (0, 0)), 2)
    assert (scorer.loss, scorer.accuracy) == (0, 1)


def test_a_patched_score_saturates_like_a_plain_one(precision):
    network = Network.dense([2, 1])
    network.load_vector([1, 1, 1])
    scorer = Scorer(network, Dataset([[1e12, 1], [1, 1]], [0.5, 0.5]), "mae")
    for value in (2, 3, 1e6, 1):
        scorer.set(Param(0, "weight", (0, 0)), value)
        np.testing.assert_allclose(scorer.outputs, network.predict(scorer.dataset.inputs), rtol=1e-6)
