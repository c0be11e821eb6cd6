"""A challenge's cases, and how they are dealt into training, test and hidden sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Dataset
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError

ENOUGH_TO_SPLIT = 100  # cases
USUAL_SHARE = 0.15
MAX_CLASSES = 256
MAX_ONE_HOT = 20_000_000  # cases × classes


@dataclass(frozen=True, eq=False)
class Cases:
    inputs: Array
    targets: Array
    input_names: Sequence[str] = ()
    output_names: Sequence[str] = ()
    classes: Sequence[str] = ()
    tokens: Sequence[str] = ()
    image: Sequence[int] | None = None
    places: Array | None = None  # each case's place in the deal, if the source must fix it
    test: Dataset | None = None  # a test set that came with the data


def one_hot(labels: NDArray[np.integer], classes: int) -> Array:
    if classes > MAX_CLASSES or len(labels) * classes > MAX_ONE_HOT:
        most = min(MAX_CLASSES, MAX_ONE_HOT // len(labels))
        raise KnobnetError(f"there are {classes:,} classes, but {len(labels):,} cases may have at most {most}")
    rows: Array = np.eye(classes)[labels]
    return rows


def shuffle(groups: NDArray[np.integer], seed: int) -> Array:
    """A place from 0 to 1 for each case, such that any stretch holds each group in proportion.

    Every group has a case at the very end, where the training set is, so a rare class is never only held out.
    """
    order = np.random.default_rng(seed).permutation(len(groups))
    progress = np.empty(len(groups))
    for group in np.unique(groups):
        members = groups[order] == group
        progress[members] = np.arange(1, members.sum() + 1) / members.sum()
    places = np.empty(len(groups))
    places[order[progress.argsort(kind="stable")]] = (np.arange(len(groups)) + 0.5) / len(groups)
    return places


def deal(cases: Cases, data: Data) -> tuple[Dataset, Dataset | None, Dataset | None]:
    """Training, test and hidden sets. The hidden one is dealt first, so another test share never uncovers it."""
    count = len(cases.inputs)
    usual = USUAL_SHARE if count >= ENOUGH_TO_SPLIT else 0
    hidden = usual if data.hidden is None else data.hidden
    test = (0 if cases.test else usual) if data.test is None else data.test

    def prepared(inputs: Array, targets: Array, rows: NDArray[np.intp]) -> Dataset | None:
        rows = rows[: data.limit]
        if not len(rows):
            return None
        chosen = inputs[rows]
        return Dataset(
            chosen if (data.scale, data.shift) == (1, 0) else chosen * data.scale + data.shift, targets[rows]
        )

    places = _places(cases, data.seed)
    order = places.argsort() if hidden or test else np.arange(count)
    parts = np.digitize(places[order], [hidden, hidden + test])
    unseen, tested, train = (prepared(cases.inputs, cases.targets, order[parts == part]) for part in range(3))
    if train is None:
        raise KnobnetError(f"a test share of {test:g} and a hidden share of {hidden:g} leave nothing to learn from")
    if cases.test and data.test is None:
        tested = prepared(cases.test.inputs, cases.test.targets, np.arange(len(cases.test)))
    return train, tested, unseen


def _places(cases: Cases, seed: int) -> Array:
    if cases.places is not None:
        return cases.places
    if not cases.classes:
        return shuffle(np.zeros(len(cases.inputs), np.intp), seed)
    yes_or_no = cases.targets.shape[1] == 1
    return shuffle((cases.targets[:, 0] > 0.5).astype(np.intp) if yes_or_no else cases.targets.argmax(axis=1), seed)
