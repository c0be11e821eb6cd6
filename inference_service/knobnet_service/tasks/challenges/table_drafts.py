"""A challenge made of a table, with a network, a split, a goal and a recipe that suit it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from knobnet_service.tasks.challenges import baseline, spec_file
from knobnet_service.tasks.challenges.cases import ENOUGH_TO_SPLIT, Cases, deal
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.challenges.drafts import NO_FILE, Draft, given
from knobnet_service.tasks.challenges.rule import TRUTH_TABLE, are_bits
from knobnet_service.tasks.challenges.sets import sets_of
from knobnet_service.tasks.challenges.spec import NEWEST_VERSION
from knobnet_service.training.recipe import MAX_RATE

ENOUGH_TO_TEST = 40  # rows
SMALL_TEST_SHARE = 0.2
FEW_ROWS = 16
SPREAD = 0.1
PENALTY = 2  # L2, times the noise and divided by the rows


@dataclass(frozen=True)
class Plan:
    """None leaves a setting to the table."""

    hidden: Sequence[int] | None = None  # the sizes of the hidden layers
    activation: str | None = None
    test_share: float | None = None
    hidden_share: float | None = None
    seed: int | None = None


def draft(name: str, title: str, cases: Cases, plan: Plan) -> Draft:
    made = Draft(name, _document(title, cases, plan))
    made.keep_cases(cases)
    return made


def unsaved(name: str, cases: Cases, plan: Plan) -> Challenge:
    spec = spec_file.validate(_document(name, cases, plan))
    return Challenge(name, spec, cases, deal(cases, spec.data))


def _usual_layers(cases: Cases) -> list[int]:
    """A second layer bends better, but among many inputs it needs many rows."""
    rows, inputs = cases.inputs.shape
    if rows <= FEW_ROWS:
        return [4]
    return [16, 16] if not cases.classes and (inputs <= 3 or rows >= 1000) else [16]


def _document(title: str, cases: Cases, plan: Plan) -> dict[str, Any]:
    rows = len(cases.inputs)
    has_words = cases.table is not None and cases.table.encoding.has_words
    is_truth_table = rows <= TRUTH_TABLE and not has_words and are_bits(cases.inputs)
    test = plan.test_share
    if test is None and ENOUGH_TO_TEST <= rows < ENOUGH_TO_SPLIT and not is_truth_table:
        test = SMALL_TEST_SHARE
    hidden = list(_usual_layers(cases) if plan.hidden is None else plan.hidden)
    network = {"hidden": hidden, "activation": plan.activation or "relu"}
    document: dict[str, Any] = {
        "version": NEWEST_VERSION,
        "title": title,
        "goal": f"Predict {', '.join(cases.output_names)[:200]}.",
        "loss": "cross-entropy" if cases.classes else "mse",
        "data": given(source="stored", file=NO_FILE, test=test, hidden=plan.hidden_share, seed=plan.seed),
        "network": network | {"scale": True, "output": "softmax" if cases.classes else "linear"},
        "start": given(seed=plan.seed),
    }
    data = spec_file.validate(document).data
    sets = sets_of(cases, deal(cases, data), data)
    epochs = int(np.clip(320_000 // rows, 10, 2000))  # about 10,000 steps, but ten passes through a big table
    document["training"] = {"rate": 0.005, "epochs": epochs, "patience": int(np.clip(epochs // 5, 5, 200))}
    if is_truth_table:
        return document
    goal = baseline.goal(sets.train, sets.test, are_bits(cases.targets))
    document["solved"] = goal.model_dump(exclude_none=True)
    if rows > FEW_ROWS:
        # Small start weights, and a penalty that grows with the noise, keep it simple until the data ask for more.
        noise = 1 if cases.classes else (goal.loss or float(sets.train.targets.var(axis=0).mean()) / 2)
        document["training"]["l2"] = min(float(f"{PENALTY * noise / rows:.1g}"), MAX_RATE)
        document["start"] |= {"spread": SPREAD} if len(hidden) <= 2 else {}
    return document
