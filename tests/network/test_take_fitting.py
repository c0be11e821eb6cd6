"""A rebuilt network keeps the weights that still have a place in it."""

import numpy as np

from knobnet_service.network import Conv2D, Dense, Features, Flatten, Network


def numbered(network: Network) -> Network:
    network.load_vector(np.arange(1, network.size + 1))
    return network


def test_a_wider_network_keeps_everything_and_answers_as_before() -> None:
    old, new = numbered(Network.dense([2, 3, 1])), Network.dense([2, 5, 1])
    assert new.take_fitting(old) == old.size == np.count_nonzero(new.vector())
    assert new.predict([[1, 2]]) == old.predict([[1, 2]])


def test_hidden_layers_match_from_the_front_and_the_output_with_the_output() -> None:
    old, new = numbered(Network.dense([3, 2, 4, 1])), Network.dense([3, 2, 1])
    assert new.take_fitting(old) == new.size
    assert new.vector().tolist() == [*range(1, 9), 21, 22, 25]
    deeper = Network.dense([3, 2, 4, 1])
    assert deeper.take_fitting(new) == new.size
    assert not deeper.tunable[1].weight.any()


def test_input_features_are_matched_by_name() -> None:
    plain = numbered(Network.dense([2, 1]))
    featured = Network((2,), [Features(["xy", "y", "x"]), Dense(np.zeros((1, 3)), np.zeros(1))])
    assert featured.take_fitting(plain) == 3
    assert featured.vector().tolist() == [0, 2, 1, 3]


def test_nothing_is_taken_from_another_kind_of_layer() -> None:
    old = numbered(Network((1, 2, 2), [Conv2D(np.zeros((2, 1, 2, 2))), Flatten(), Dense(np.zeros((1, 2)))]))
    new = Network.dense([4, 2, 1])
    assert new.take_fitting(old) == 2
    assert not new.tunable[0].weight.any()
