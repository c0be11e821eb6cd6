"""A run's own copy of its challenge."""

import json
import pickle
import shutil

import numpy as np
import pytest

from knobnet_service.network import Network, Param
from knobnet_service.tasks import array_file, store
from knobnet_service.tasks.challenges import cases, imported, rule, sources, variant, with_cases
from knobnet_service.tasks.challenges.library import BUILT_IN
from knobnet_service.tasks.lost import LostTask
from knobnet_service.tasks.scoring import Changes
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.errors import KnobnetError
from tests.challenges.support import XOR, facts, mnist_files, refusal, write_folder


@pytest.fixture
def tasks(tmp_path):
    return TaskStore(tmp_path / "tasks")


def reread(tasks, task):
    """From a copy of the folder, which nothing in this process has opened."""
    copy = tasks.folder.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    other = TaskStore(copy)
    other.sweep([])
    shutil.copytree(tasks.folder, copy)
    return other.open(task.key)


def data_file(tasks, task):
    return tasks.folder / json.loads((tasks.folder / f"{task.key}.json").read_bytes())["parts"]["data"]


@pytest.mark.parametrize("name", sorted({path.stem for path in BUILT_IN.glob("*.toml")} - {"mnist"}))
def test_a_stored_challenge_needs_no_generator_and_no_rule_of_thumb(library, tasks, monkeypatch, name):
    challenge = library.load(name)
    kept = tasks.keep(challenge)
    monkeypatch.setattr(sources, "read", None)
    monkeypatch.setattr(cases, "shuffle", None)
    monkeypatch.setattr(rule, "usual_rule", None)
    again = reread(tasks, kept)
    assert facts(again) == facts(challenge)
    assert (again.origin, again.key) == (challenge.origin, kept.key)


def test_keeping_again_neither_hashes_nor_writes(library, tasks, monkeypatch):
    kept = tasks.keep(library.load("circle"))
    monkeypatch.setattr(array_file, "content_hash", None)
    monkeypatch.setattr(store, "write_atomically", None)
    assert tasks.keep(library.load("circle")) is tasks.keep(kept) is tasks.open(kept.key) is kept


def test_a_kept_task_travels_as_its_key(library, tasks):
    kept = tasks.keep(library.load("digits"))
    assert len(pickle.dumps(kept.solved)) < 1000
    assert pickle.loads(pickle.dumps(kept)) is kept


def test_mnist_is_stored_once_and_as_bytes(library, tasks, tmp_path):
    mnist = library.fetch("mnist", write_folder(tmp_path / "idx", mnist_files()))
    family = [mnist, variant(mnist, hidden=[8], split=0.2), imported(mnist.start(), "mine", mnist)]
    kept = [tasks.keep(task) for task in family]
    (data,) = {data_file(tasks, task) for task in kept}
    assert array_file.read(data)["inputs"].dtype == np.uint8
    assert [facts(reread(tasks, task)) for task in kept] == list(map(facts, family))


def test_building_and_importing_need_no_challenge_file(library, tasks):
    kept = tasks.keep(library.add_toml("mine", XOR))
    library.remove("mine")
    stored = reread(tasks, kept)
    built, model = variant(stored, hidden=[5]), imported(Network.dense([2, 1]), "model", stored)
    assert (built.origin, model.origin, built.start().size) == (None, None, 21)
    assert built.train.targets.tolist() == model.train.targets.tolist() == kept.train.targets.tolist()
    assert not list(library.folder.glob("*.toml"))


@pytest.mark.parametrize("harm", ["delete", "cut", "description"])
def test_a_damaged_task_is_lost_until_its_challenge_is_chosen_again(library, tasks, harm):
    kept = tasks.keep(library.load("circle"))
    path = tasks.folder / f"{kept.key}.json" if harm == "description" else data_file(tasks, kept)
    path.unlink() if harm == "delete" else path.write_bytes(path.read_bytes()[:-30])
    tasks.sweep([kept.key])
    lost = tasks.open(kept.key)
    assert path.name in lost.problem
    assert tasks.keep(lost).key == kept.key
    assert tasks.keep(library.load("circle")).key == kept.key
    assert facts(reread(tasks, kept)) == facts(kept)


def test_a_lost_task_says_what_remains(tasks):
    lost = reread(tasks, tasks.keep(LostTask.because("mine", "Mine", "its file is gone")))
    network = Network.dense([2, 1])
    assert (lost.name, lost.title, lost.grid(network, 0, "bias").step) == ("mine", "Mine", 0.05)
    assert "its file is gone. Its moves and weights are kept" in lost.problem
    assert refusal(lost.start) == refusal(lost.scoring, network) == refusal(with_cases, lost) == lost.problem
    assert imported(network, "model", lost).rows == 64


def test_a_task_from_a_newer_knobnet_is_refused(library, tasks, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "VERSION", store.VERSION + 1)
        kept = tasks.keep(library.load("xor"))
    with pytest.raises(KnobnetError, match=kept.key) as refused:
        reread(tasks, kept)
    assert refused.value.kind == "newer"


def test_sweeping_leaves_what_is_used_and_what_is_not_ours(library, tasks):
    circle = tasks.keep(library.load("circle"))
    built = tasks.keep(variant(circle, hidden=[2]))
    (tasks.folder / "notes.txt").touch()
    before = set(tasks.folder.iterdir())
    tasks.keep(library.load("xor"))
    tasks.sweep([circle.key, built.key])
    assert set(tasks.folder.iterdir()) == before
    tasks.sweep([built.key, "0" * 32])
    assert set(tasks.folder.iterdir()) == before
    tasks.sweep([built.key])
    assert tasks.open(circle.key).problem
    assert facts(tasks.open(built.key)) == facts(built)


@pytest.mark.parametrize(("name", "slow"), [("xor", False), ("digits-cnn", True)])
def test_scoring_follows_its_own_copy_of_the_network(library, name, slow):
    challenge = library.load(name)
    network, bias = challenge.start(), Param(1, "bias", (0,))
    scoring, start = challenge.scoring(network), network.vector()
    first = pickle.loads(pickle.dumps(scoring.score(Changes())))
    changed = scoring.score(Changes({bias: 2.0})).loss
    assert (scoring.is_slow, network.vector().tolist()) == (slow, start.tolist())
    network.set(bias, 2.0)
    assert challenge.scoring(network).score(Changes()).loss == pytest.approx(changed) != first.loss
    again = scoring.score(Changes(weights=start))
    assert (again.loss, again.accuracy, again.outputs.tolist()) == (first.loss, first.accuracy, first.outputs.tolist())
    assert f"7 inputs and 1 outputs, but {name} has" in refusal(challenge.scoring, Network.dense([7, 1]))


def test_networks_that_are_built_on_the_same_cases_share_them(library, tasks):
    base = library.load("palmer-penguins")
    kept = [tasks.keep(variant(base, hidden=[units], split=split)) for units, split in ((2, None), (3, None), (3, 0.5))]
    one, other, halved = (reread(tasks, task) for task in kept)
    assert kept[0].train is kept[1].train is base.train
    assert one.train is other.train
    assert one.cases.inputs is halved.cases.inputs
    assert len(halved.train) < len(one.train)
    assert halved.encoding != one.encoding  # its gaps are filled from its own training rows


def test_a_worker_reads_no_task_again_while_thirty_rooms_train_their_own_networks(library, tasks, monkeypatch):
    base = library.load("digits")
    sent = [pickle.dumps(tasks.keep(variant(base, hidden=[units]))) for units in range(1, 31)]
    monkeypatch.setattr(array_file, "read", None)
    assert len({pickle.loads(task).key for task in sent}) == 30
