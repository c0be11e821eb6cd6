"""Default training and default goals."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knobnet
from knobnet_service.network import Dataset, measure
from knobnet_service.tasks.challenges import baseline
from tests.challenges.support import refusal, trained


def test_the_baselines_are_those_of_scikit_learn():
    x, y = datasets.load_diabetes(return_X_y=True, scaled=False)
    expected = make_pipeline(StandardScaler(), Ridge()).fit(x, y).predict(x)
    assert baseline.fit(Dataset(x, y), classifies=False).predict(x)[:, 0] == pytest.approx(expected)
    x, y = datasets.load_iris(return_X_y=True)
    expected = make_pipeline(StandardScaler(), LogisticRegression()).fit(x, y).predict_proba(x)
    odds = np.exp(baseline.fit(Dataset(x, np.eye(3)[y]), classifies=True).predict(x))
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=0.01)


def test_a_noisy_table_gets_a_goal_that_training_reaches():
    challenge = knobnet.read_table(datasets.load_diabetes(as_frame=True).frame, "target")
    line = baseline.fit(challenge.train, classifies=False)
    reached = max(measure(line, cases, "mse").loss for cases in (challenge.train, challenge.test))
    assert reached < challenge.resolved.rule.loss < 1.2 * reached
    assert not challenge.solves(challenge.start())
    assert challenge.solves(trained(challenge))


def test_always_giving_one_answer_never_solves():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(
        {"a": rng.random(400), "y": rng.random(400), "kind": np.where(rng.random(400) < 0.9, "p", "q")}
    )
    numbers, classes = knobnet.read_table(noise, "y"), knobnet.read_table(noise, "kind")
    assert numbers.resolved.rule.loss < max(numbers.train.targets.var(), numbers.test.targets.var())
    assert classes.resolved.rule.accuracy > classes.train.targets[:, 0].mean()


def test_train_stops_early_and_saves_its_best_epoch(run, birds):
    run("challenge", "add", "birds", "--csv", birds, "--targets", "Kind")
    result = run("train", "birds", "--l2", 0)
    challenge = knobnet.challenge("birds", "data")
    assert result["epochs"] == result["best_epoch"] + challenge.recipe.patience < challenge.recipe.epochs
    assert measure(knobnet.load(result["file"]), challenge.test, challenge.loss).loss == result["test"]["loss"]
    last = run("train", "birds", "--l2", 0, "--patience", 0, "--epochs", result["epochs"])
    assert last["test"]["loss"] > result["test"]["loss"]
    assert (result["solved"], "best_epoch" in last) == (True, False)


def test_a_dataframe_is_read_like_its_file(birds):
    frame = pd.read_csv(birds, parse_dates=["Seen"], dtype={"Ringed": "category"})
    ours, theirs = knobnet.read_table(birds, "Kind", test=0.25), knobnet.read_table(frame, "Kind", test=0.25)
    assert (theirs.input_names, theirs.classes, theirs.hidden) == (ours.input_names, ["gull", "skua", "tern"], None)
    assert (len(theirs.train), len(theirs.test)) == (89, 29)
    assert (theirs.test.inputs == ours.test.inputs).all()
    answers = knobnet.predict_table(trained(theirs), frame.drop(columns="Kind"))
    assert (answers.labels == frame["Kind"]).mean() > 0.85
    assert "not a dict" in refusal(knobnet.read_table, {"a": [1]}, "a")
