"""Challenges made from tables, models and other challenges."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from knobnet_service.network import Network, Scorer, measure
from knobnet_service.tasks.challenges import Library, imported, variant
from knobnet_service.tasks.challenges.sources.formulas import drive
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import TableChoices
from tests.challenges.support import XOR, csv_file, is_solved, mnist_files, refusal, trained, write_folder

SMALL = b"a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
NUMBERED = csv_file("x,y", [(n, 2 * n) for n in range(200)])


def test_scaling_travels_with_the_network(library):
    rng = np.random.default_rng(0)
    area, rooms = rng.uniform(30, 200, 300), rng.integers(1, 7, 300)
    content = csv_file("area,rooms,year,price", zip(area, rooms, [2024] * 300, 3000 * area + 9000 * rooms, strict=True))
    library.add_table("houses", content, "houses.csv", ["Price"], hidden=[])
    challenge = Library(library.folder).load("houses")
    network = trained(challenge)
    assert network.predict([[100, 3, 2024]])[0, 0] == pytest.approx(327_000, rel=0.01)
    assert np.abs(network.vector()).max() < 3
    assert is_solved(challenge, network)


def test_text_labels_become_classes_and_a_rare_one_is_learnt_from(library):
    rows = [(n, "Small" if n < 60 else "big") for n in range(120)] + [(500, "huge")]
    challenge = library.add_table("sizes", csv_file("x,size", rows), "s.csv", ["size"], hidden_share=0.5)
    assert (challenge.classes, challenge.target_names) == (["big", "huge", "Small"], ["size"])
    assert challenge.train.targets.sum(axis=0).tolist() == [21, 1, 20]
    assert trained(challenge).predict([[5], [100]]).argmax(axis=1).tolist() == [2, 0]


def test_numbers_are_classes_on_request(library):
    content = csv_file("x,digit", [(n, n % 3) for n in range(9)])
    assert library.add_table("plain", content, "t.csv", ["2"]).classes is None
    assert library.add_table("classes", content, "t.csv", ["2"], TableChoices(labels=True)).classes == ["0", "1", "2"]


def test_a_truth_table_is_left_unscaled_and_judged_like_xor(library):
    challenge, xor = library.add_table("mine", SMALL, "t.csv", ["y"], hidden=[2]), library.load("xor")
    assert challenge.start().architecture() == xor.start().architecture()
    assert (challenge.rule, challenge.display, challenge.train.targets.tolist()) == (
        (xor.rule, "table", xor.train.targets.tolist())
    )


def test_the_split_is_seeded_and_loses_no_row(library):
    def split(name, seed):
        challenge = library.add_table(name, NUMBERED, "t.csv", ["y"], seed=seed)
        return [part.inputs.ravel().tolist() for part in (challenge.train, challenge.test, challenge.hidden)]

    train, test, hidden = first = split("one", 1)
    assert (len(train), len(test), len(hidden)) == (140, 30, 30)
    assert sorted(train + test + hidden) == list(range(200))
    assert first == split("same", 1) != split("other", 2)


def test_the_cars_file_with_its_doubled_names(library):
    distances = np.random.default_rng(0).random((50, 4))
    rows = np.column_stack([distances, drive(distances), np.zeros(50)])
    content = csv_file("front,back,left,right,brakes,accel,left,right,dummy", rows)
    assert "columns 3 and 7" in refusal(library.add_table, "mine", content, "car.csv", ["brakes", "left"])
    challenge = library.add_table("mine", content, "car.csv", ["brakes", "accel", "7", "8"])
    assert challenge.input_names == ["front", "back", "left", "right", "dummy"]
    assert challenge.target_names == ["brakes", "accel", "left", "right"]
    assert (challenge.cases.targets == drive(distances)).all()
    assert library.add_table("brakes", content, "car.csv", ["5"]).input_names[2::3] == ["left (3)", "left (7)"]


def test_the_row_numbers_of_pandas_are_no_input(library):
    assert library.add_table("mine", b",x,y\n0,5,1\n1,6,2\n", "t.csv", ["y"]).input_names == ["x"]


@pytest.mark.parametrize(
    ("content", "targets", "options", "cause"),
    [
        (SMALL, [], {}, "It has: 1 a, 2 b, 3 y"),
        (SMALL, ["a", "b", "y"], {}, "no column left"),
        (SMALL, ["y"], {"choices": TableChoices(inputs=("a", "3"))}, "column 3 (y) is chosen twice"),
        (SMALL, ["y"], {"test_share": 0.5, "hidden_share": 0.5}, "leave nothing to learn from"),
        (SMALL, ["y"], {"hidden": [5000, 5000]}, "at most 16,000,000 parameters"),
        (SMALL, ["y"], {"activation": "mish"}, "use one of linear, relu"),
        (b"x,y\n1,2\n2,oops\n3,4\n", ["y"], {}, "line 3, column 2 (y): 'oops' is not a number"),
        (b"who,y\nAnn,2\nBo,4\n", ["y"], {}, "who is left out: it holds names"),
        (b"x,y\n1,NA\n2,?\n", ["y"], {}, "every row has no y"),
        (b"x,y\n1,2025-01-02\n2,2025-01-03\n", ["y"], {}, "column 2 (y): it holds dates"),
        (b"x,y\n1,cat\n2,Cat\n", ["y"], {}, "every row says 'cat'"),
        (b"x,y,z\n1,cat,1\n2,dog,2\n", ["y", "z"], {}, "must be the only target"),
        (csv_file("x,y", [(n, f"id{n}") for n in range(300)]), ["y"], {}, "there are 300 classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_table_leaves_nothing_behind(library, content, targets, options, cause):
    assert cause in refusal(library.add_table, "mine", content, "t.csv", targets, **options)
    assert not list(library.folder.glob("mine*"))


def test_adding_never_overwrites(library):
    def add(number):
        with suppress(KnobnetError):
            return library.add_table("mine", f"x,y\n1,{number}\n".encode(), "t.csv", ["y"])

    with ThreadPoolExecutor(4) as pool:
        (winner,) = filter(None, pool.map(add, range(4)))
    assert library.load("mine").train.targets == winner.train.targets
    assert "already" in refusal(library.add_toml, "xor", XOR)
    assert "lowercase letters" in refusal(library.add_toml, "../mine", XOR)


def test_the_builder_changes_only_what_it_is_given(library):
    base = library.load("circle")
    built = variant(library.load("circle"), hidden=(8, 2), activation="tanh", features=("x^2", "y^2", "xy"))
    layers = [(layer.weight.shape, layer.activation) for layer in built.start().tunable]
    assert layers == [((8, 3), "tanh"), ((2, 8), "tanh"), ((1, 2), "sigmoid")]
    assert (built.train.inputs == base.train.inputs).all()
    assert (built.par, built.title) == (None, "Circle · 2-8-2-1")
    noisy = variant(built, noise=0.3, loss="mse")
    assert (noisy.loss, noisy.start().architecture()) == ("mse", built.start().architecture())
    assert 0.5 < (noisy.train.inputs - base.train.inputs).std() < 1


def test_another_split_never_uncovers_the_hidden_cases(library):
    built = variant(library.load("digits"), split=0.5)
    assert len(built.test) == pytest.approx(1797 / 2, abs=1)
    assert (built.hidden.inputs == library.load("digits").hidden.inputs).all()


def test_the_builder_drops_what_belongs_to_the_old_network(library):
    assert variant(library.load("forward-pass"), hidden=[2]).start().size == 14
    assert variant(library.load("tilt"), loss="mae").rule != library.load("tilt").rule
    assert "Noise is only" in refusal(variant, library.load("xor"), noise=0.1)
    assert "needs classes" in refusal(variant, library.load("tilt"), loss="cross-entropy")
    assert "takes 2 inputs" in refusal(variant, library.load("digits"), features=["xy"])
    assert "fewer units" in refusal(variant, library.load("car"), hidden=[1000])


def random_network(sizes):
    network = Network.dense(sizes)
    network.randomize(np.random.default_rng(0))
    return network


def test_a_model_takes_the_data_that_fits_it(library):
    xor, network = library.load("xor"), random_network([2, 5, 1])
    challenge = imported(network, "mine", xor)
    assert (challenge.start(7).vector() == network.vector()).all()
    assert (challenge.train.targets.tolist(), challenge.rule) == (xor.train.targets.tolist(), xor.rule)


def test_any_other_model_is_measured_against_itself(library):
    first = imported(random_network([3, 2]), "first", library.load("xor"))
    second = imported(random_network([3, 4, 2]), "second", first)
    for challenge in (first, second):
        assert Scorer(challenge.start(), challenge.train, challenge.loss).loss == pytest.approx(0, abs=1e-20)
    assert imported(library.load("digits-cnn").start(), "cnn", first).image_shape == (8, 8)
    assert imported(library.load("transformer").start(), "words", first).display == "sequence"


def test_a_model_gets_its_images_as_it_saw_them_in_training(library, tmp_path):
    mnist = library.fetch("mnist", write_folder(tmp_path / "idx", mnist_files()))
    whole = trained(mnist)
    expected = measure(whole, mnist.test, mnist.loss).loss
    bare = imported(Network([784], whole.layers[1:]), "bare", mnist)  # as PyTorch saves it
    again = imported(whole, "whole", bare)
    for challenge in (bare, again):
        assert measure(challenge.start(), challenge.test, challenge.loss).loss == pytest.approx(expected, rel=1e-3)
