"""A challenge's cases, and how they are dealt into training, test and hidden sets."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Dataset
from knobnet_service.network.legend import encoding_from
from knobnet_service.tasks.array_file import Arrays
from knobnet_service.tasks.challenges.spec import Data
from knobnet_service.tasks.tables.encoding import fill, fitted
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import Decision, Encoding

ENOUGH_TO_SPLIT = 100  # cases
USUAL_SHARE = 0.15
MAX_CLASSES = 256
MAX_ONE_HOT = 20_000_000  # cases × classes

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Provenance:
    """How cases were made of a table."""

    encoding: Encoding
    decisions: Sequence[Decision]
    bits: Sequence[str] = ()  # how the table spells a target of 0 and 1

    def as_array(self) -> NDArray[np.uint8]:
        return np.frombuffer(json.dumps(asdict(self)).encode(), np.uint8)

    @classmethod
    def from_array(cls, array: NDArray[np.uint8]) -> Self:
        stored = json.loads(array.tobytes())
        return cls(encoding_from(stored["encoding"]), [Decision(**it) for it in stored["decisions"]], stored["bits"])


@dataclass(frozen=True, eq=False)
class Cases:
    inputs: Array  # NaN for a gap in a table
    targets: Array
    input_names: Sequence[str] = ()
    output_names: Sequence[str] = ()
    classes: Sequence[str] = ()
    tokens: Sequence[str] = ()
    image: Sequence[int] | None = None
    ranks: Array | None = None  # each case's place in the shuffle, from 0 to 1, if the source must fix it
    tested: int = 0  # how many of the last cases are a test set that came with the data
    divisor: int = 0  # if given, the inputs are bytes, which are to be divided by it
    recorded: int = 0  # how many of the first cases were recorded from a board
    table: Provenance | None = None

    @property
    def decisions(self) -> Sequence[Decision]:
        return self.table.decisions if self.table else ()

    def arrays(self) -> Arrays:
        """Without the ranks, which belong to the split."""
        numbers = {"tested": np.int64(self.tested), "divisor": np.int64(self.divisor)}
        numbers |= {"recorded": np.int64(self.recorded)} if self.recorded else {}
        table = {"table": self.table.as_array()} if self.table else {}
        return {"inputs": self.inputs, "targets": self.targets, **numbers, **table}

    @classmethod
    def from_arrays(cls, arrays: Arrays, *names: Any, **keywords: Any) -> Self:
        keywords |= {key: int(arrays[key]) for key in ("tested", "divisor", "recorded") if key in arrays}
        keywords["ranks"] = arrays.get("ranks")
        keywords["table"] = Provenance.from_array(arrays["table"]) if "table" in arrays else None
        return cls(arrays["inputs"], arrays["targets"], *names, **keywords)

    def filled(self, training: Rows) -> Self:
        """Without gaps. Only the training rows have a say in what fills them."""
        if not self.table:
            return self
        encoding = fitted(self.table.encoding, self.inputs[training])
        return replace(self, inputs=fill(encoding, self.inputs), table=replace(self.table, encoding=encoding))

    def dataset(self, rows: Rows, data: Data) -> Dataset:
        inputs = np.divide(self.inputs[rows], self.divisor, dtype=np.float32) if self.divisor else self.inputs[rows]
        scaled = inputs if (data.scale, data.shift) == (1, 0) else inputs * data.scale + data.shift
        return Dataset(scaled, self.targets[rows])


class Split(NamedTuple):
    """The rows of each set, and the shuffle that they were dealt from."""

    train: Rows
    test: Rows
    hidden: Rows
    ranks: Array


class Shares(NamedTuple):
    """Of the cases that are dealt. The rest is for training."""

    test: float
    hidden: float


def one_hot(labels: NDArray[np.integer], classes: int) -> Array:
    if classes > MAX_CLASSES or len(labels) * classes > MAX_ONE_HOT:
        most = min(MAX_CLASSES, MAX_ONE_HOT // len(labels))
        raise KnobnetError(f"there are {classes:,} classes, but {len(labels):,} cases may have at most {most}")
    rows: Array = np.eye(classes)[labels]
    return rows


def shuffle(groups: NDArray[np.integer], seed: int) -> Array:
    """A rank from 0 to 1 for each case, such that any stretch holds each group in proportion.

    Every group has a case at the very end, where the training set is, so a rare class is never only held out.
    """
    order = np.random.default_rng(seed).permutation(len(groups))
    progress = np.empty(len(groups))
    for group in np.unique(groups):
        members = groups[order] == group
        progress[members] = np.arange(1, members.sum() + 1) / members.sum()
    ranks = np.empty(len(groups))
    ranks[order[progress.argsort(kind="stable")]] = (np.arange(len(groups)) + 0.5) / len(groups)
    return ranks


def shares(cases: Cases, data: Data) -> Shares:
    usual = USUAL_SHARE if len(cases.inputs) - cases.tested >= ENOUGH_TO_SPLIT else 0
    test = (0 if cases.tested else usual) if data.test is None else data.test
    return Shares(test, usual if data.hidden is None else data.hidden)


def deal(cases: Cases, data: Data, ranks: Array | None = None) -> Split:
    """The hidden set is dealt first, so another test share from the same `ranks` never uncovers it."""
    count = len(cases.inputs) - cases.tested
    test, hidden = shares(cases, data)
    ranks = _ranks(cases, count, data.seed) if ranks is None else ranks
    order = ranks.argsort() if hidden or test else np.arange(count)
    parts = np.digitize(ranks[order], [hidden, hidden + test])
    unseen, tested, train = (order[parts == part] for part in range(3))
    if not len(train):
        raise KnobnetError(f"a test share of {test:g} and a hidden share of {hidden:g} leave nothing to learn from")
    if cases.tested and data.test is None:
        tested = np.arange(count, len(cases.inputs))
    return Split(train[: data.limit], tested[: data.limit], unseen[: data.limit], ranks)


def _ranks(cases: Cases, count: int, seed: int) -> Array:
    if cases.ranks is not None:
        return cases.ranks
    if not cases.classes:
        return shuffle(np.zeros(count, np.intp), seed)
    targets = cases.targets[:count]
    return shuffle((targets[:, 0] > 0.5).astype(np.intp) if targets.shape[1] == 1 else targets.argmax(axis=1), seed)
