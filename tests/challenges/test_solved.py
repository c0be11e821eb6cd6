"""Learning the training cases by heart solves nothing, and nobody can work a contest's hidden cases out."""

import shutil

import numpy as np
import pytest

from knobnet_service.network import measure
from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.challenges.hidden import hidden_cases
from knobnet_service.tasks.scoring import Changes
from knobnet_service.tasks.store import TaskStore
from tests.challenges.support import trained

NOISY = """
version = 1
title = "Noisy"
loss = "cross-entropy"
data = { source = "circle", count = 200, noise = 0.6, test = 0.8, hidden = 0.1 }
network = { hidden = [24, 24], activation = "tanh", output = "sigmoid" }
solved = { accuracy = 0.95 }
training = { rate = 0.02, epochs = 300 }
"""


@pytest.mark.parametrize(("par", "solved"), [("", False), ("par = 9", True)])
def test_learning_by_heart_solves_only_a_challenge_with_a_par(tmp_path, par, solved):
    task = Library(tmp_path).load_text("noisy", par + NOISY)
    network = trained(task)
    assert measure(network, task.train, task.loss).accuracy == 1
    assert measure(network, task.test, task.loss).accuracy < 0.8
    key = TaskStore(tmp_path / "kept").keep(task).key
    shutil.copytree(tmp_path / "kept", tmp_path / "copy")
    for each in (task, TaskStore(tmp_path / "copy").open(key)):
        assert each.solves(network) == each.scoring(network).first_score().solved == solved
        assert each.scoring(each.start()).score(Changes(weights=network.vector())).solved == solved
        assert ("test cases" in each.rule) != solved


def test_the_verdict_follows_any_row_of_changes(tmp_path):
    task = TaskStore(tmp_path).keep(Library(tmp_path).load("spirals"))
    good, rng = trained(task), np.random.default_rng(0)
    network, scoring, verdicts = good.copy(), task.scoring(good.copy()), []
    for _ in range(400):
        if rng.random() < 0.2:
            network.load_vector(good.vector())
            changes = Changes(weights=good.vector(), known=scoring.first_score() if rng.random() < 0.3 else None)
        else:
            param = network.param_at(int(rng.integers(network.size)))
            changes = Changes({param: network.get(param) + rng.normal(0, 0.4)})
            network.set(param, changes.values[param])
        score = scoring.score(changes)
        if not changes.known:
            both = [measure(network, cases, task.loss).accuracy >= 0.95 for cases in (task.train, task.test)]
            assert score.solved == all(both)
            verdicts.append(tuple(both))
    assert {(True, True), (True, False), (False, False)} <= set(verdicts)


@pytest.mark.parametrize("name", ["circle", "bumps", "adder"])
def test_generated_hidden_cases_follow_the_secret_and_the_same_rule(tmp_path, name):
    task = Library(tmp_path).load(name)
    first, again, other = (hidden_cases(task.spec.data, task.hidden, secret) for secret in (7, 7, 8))
    assert (first.inputs == again.inputs).all()
    assert not {*map(tuple, first.inputs)} & {*map(tuple, other.inputs), *map(tuple, task.cases.inputs)}
    assert task.hidden_score(trained(task), 7).loss < task.hidden_score(task.start(), 7).loss / 5
