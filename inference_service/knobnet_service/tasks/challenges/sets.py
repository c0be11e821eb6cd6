"""A challenge's training, test and hidden sets. All the networks that are built on the same cases share them."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

from knobnet_service.network import Dataset
from knobnet_service.tasks.array_file import content_hash
from knobnet_service.tasks.challenges.cases import Cases, Provenance, Split
from knobnet_service.tasks.challenges.spec import Data


@dataclass(frozen=True)
class Sets:
    train: Dataset
    test: Dataset | None
    hidden: Dataset | None
    table: Provenance | None  # with what the training rows say about gaps
    source: Cases  # held, so that no other arrays get the ids by which these sets are found


_made: WeakValueDictionary[tuple[object, ...], Sets] = WeakValueDictionary()


def sets_of(cases: Cases, split: Split, data: Data) -> Sets:
    """They are shared for as long as anybody holds the result."""
    rows = content_hash({"train": split.train, "test": split.test, "hidden": split.hidden})
    key = id(cases.inputs), id(cases.targets), cases.divisor, rows, data.scale, data.shift
    if (known := _made.get(key)) and known.source.table == cases.table:
        return known
    filled = cases.filled(split.train)
    train = filled.dataset(split.train, data)
    test, hidden = (filled.dataset(part, data) if len(part) else None for part in (split.test, split.hidden))
    sets = _made[key] = Sets(train, test, hidden, filled.table, cases)
    return sets
