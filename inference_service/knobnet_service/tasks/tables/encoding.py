"""From a table's cells to a network's inputs. A gap is NaN until it is filled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.tables.gaps import Gaps
from knobnet_service.tasks.tables.table import Table, word_key
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import counted
from knobnet_shared.tables import Decision, Encoding, InputColumn

MAX_NUMBERS = 20_000_000  # rows × inputs, once each word is an input
WORDS_NAMED = 5


def some_of(words: Sequence[str]) -> str:
    return ", ".join(word[:40] for word in words[:WORDS_NAMED]) + (" …" if len(words) > WORDS_NAMED else "")


def encode(table: Table, encoding: Encoding, places: Sequence[int]) -> Array:
    """`places` are the encoding's columns in this table."""
    size = len(encoding.input_names)
    if encoding.has_words and len(table) * size > MAX_NUMBERS:
        raise KnobnetError(
            f"{table.filename}: {len(table):,} rows of {size:,} inputs, with one for each word of a category, are "
            f"more than {MAX_NUMBERS:,} numbers. Use fewer rows, or leave out a category with many words."
        )
    gaps, inputs = Gaps(encoding.gaps), np.zeros((len(table), size))
    for (column, part), place in zip(parts(encoding), places, strict=True):
        if column.words:
            chosen = table.word_numbers(place, column.words)
            inputs[chosen < 0, part] = np.nan
            inputs[chosen >= 0, part.start + chosen[chosen >= 0]] = 1
        else:
            inputs[:, part.start] = table.numbers_with_gaps(place, gaps, column.unit, column.lenient)
    return inputs


def parts(encoding: Encoding) -> Iterator[tuple[InputColumn, slice]]:
    """Each column, and where its inputs are."""
    start = 0
    for column in encoding.columns:
        yield column, slice(start, start := start + (len(column.words) or 1))


def fitted(encoding: Encoding, training: Array) -> Encoding:
    """With the values for gaps: each input's average over the training rows that have it."""
    known = ~np.isnan(training)
    averages = training.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    return replace(encoding, columns=[replace(column, gap=averages[part].tolist()) for column, part in parts(encoding)])


def fill(encoding: Encoding, inputs: Array) -> Array:
    """A word that no training row has is a gap too: its weights have learnt nothing."""
    averages = np.concatenate([column.gap for column in encoding.columns])
    missing = np.isnan(inputs)
    for column, part in parts(encoding):
        if column.words:
            missing[(inputs[:, part][:, averages[part] == 0] == 1).any(axis=1), part] = True
    return np.where(missing, averages, inputs) if missing.any() else inputs


def gaps_in(encoding: Encoding, inputs: Array) -> list[Decision]:
    counts = np.isnan(inputs).sum(axis=0)
    return [_gaps(column, count) for column, part in parts(encoding) if (count := int(counts[part.start]))]


def gaps_and_unseen_words(table: Table, encoding: Encoding, places: Sequence[int], inputs: Array) -> list[Decision]:
    """For rows that a finished network is asked about."""
    gaps, decisions = Gaps(encoding.gaps), []
    for (column, part), place in zip(parts(encoding), places, strict=True):
        count, unseen = int(np.isnan(inputs[:, part.start]).sum()), Counter[str]()
        if column.words:
            seen = {word_key(word) for word, share in zip(column.words, column.gap, strict=True) if share}
            cells = Counter(table.cells(place))
            count = sum(n for cell, n in cells.items() if gaps.among_words(cell))
            unseen.update({c: n for c, n in cells.items() if not gaps.among_words(c) and word_key(c) not in seen})
        if count:
            decisions.append(_gaps(column, count))
        if unseen:
            words, rows = some_of([repr(word[:30]) for word in unseen]), counted(unseen.total(), "row")
            text = f"{column.name}: not seen in training, so taken as a gap in {rows}: {words}."
            decisions.append(Decision("unseen", column.name, unseen.total(), text))
    return decisions


def _gaps(column: InputColumn, count: int) -> Decision:
    text = f"{column.name}: {counted(count, 'gap')}, filled with the average of the training rows."
    return Decision("gaps", column.name, count, text)
