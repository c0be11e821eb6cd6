"""Challenge files, IDX files and tables, damaged in seeded ways."""

import gzip
import re

import numpy as np
import pytest

from knobnet_service.network import Scorer
from knobnet_service.tasks.challenges import Challenge, spec_file, table_drafts
from knobnet_service.tasks.challenges.library import BUILT_IN
from knobnet_service.tasks.challenges.sources import idx, table
from knobnet_service.tasks.tables import read_table
from knobnet_service.tasks.tables.asking import read_questions
from knobnet_shared.tables import TableChoices
from tests.challenges.support import idx_file, workbook
from tests.support.fuzzing import damage, fuzz

SLOW = ("car", "relu-neuron", "mnist")
TEXTS = [path.read_text("utf-8") for path in sorted(BUILT_IN.glob("*.toml")) if path.stem not in SLOW]
LINES = sorted({line for text in TEXTS for line in text.splitlines()})
VALUES = ["0", "-1", "1", "3", "0.9", "1e6", "1e-300", "1e300", "nan", "9" * 30, "0x" + "f" * 5000, "true", "[]", "{}"]
VALUES += ["[0]", "[[]]", "[100000, 100000]", '""', '"a"', '["a"]', '["a", "a"]', '"step"', '"softmax"', "1979-05-27"]
CELLS = ["?", "$5", "3 m", "2025-01-02", "\n", " "]
CELLS += [
    "",
    "1",
    "2,5",
    "1.234",
    "1,234",
    "-",
    "cat",
    "Cat",
    '"',
    "1e999",
    "nan",
    "TRUE",
    "5%",
    "²",
    "\x1b",
    "\n",
    " ",
]
BOOK = workbook([["a", "b"], [1, 2], [3, 4]])


def challenge_file(rng):
    text = rng.choice(TEXTS)
    for _ in range(rng.randint(1, 2)):
        lines = text.splitlines()
        place, value = rng.randrange(len(lines)), rng.choice(VALUES)
        match rng.randrange(5):
            case 0:
                lines.insert(place, rng.choice(LINES))
            case 1:
                del lines[place]
            case 2:
                lines[place] = re.sub(r"= .*", f"= {value}", lines[place])
            case _:
                lines[place] = re.sub(r"-?[\d.]+(?=[,\]]|$)", value, lines[place], count=1)
        text = "\n".join(lines)
    content = damage(text.encode(), rng) if rng.random() < 0.1 else text.encode()
    challenge = Challenge.read("fuzz", spec_file.parse(spec_file.decode(content)), BUILT_IN)
    network = challenge.start()
    scorer = Scorer(network, challenge.train, challenge.loss)
    challenge.solved(scorer)
    assert np.isfinite([scorer.loss, *challenge.grid(network, 0, "weight")]).all()


def idx_bytes(rng):
    content = idx_file(np.arange(24).reshape(2, 3, 4))
    content = damage(gzip.compress(content, mtime=0) if rng.random() < 0.3 else content, rng)
    assert idx.parse(gzip.compress(content) if rng.random() < 0.3 else content, 3).ndim == 3


def table_file(rng):
    separator, width = rng.choice(",;\t"), rng.randint(1, 4)
    rows = [
        separator.join(rng.choice(CELLS) if rng.random() < 0.25 else "7" for _ in range(width + (rng.random() < 0.1)))
        for _ in range(rng.randint(0, 6))
    ]
    content = damage(BOOK, rng) if rng.random() < 0.03 else "\n".join(rows).encode()
    cases = table.choose(read_table(content, "fuzz"), [rng.choice("12")], TableChoices(labels=rng.random() < 0.2))
    challenge = table_drafts.unsaved("fuzz", cases, table_drafts.Plan())
    assert np.isfinite(challenge.train.inputs).all()
    assert np.isfinite(read_questions(content, "fuzz", challenge.start()).inputs).all()


@pytest.mark.parametrize(("attempt", "rounds"), [(challenge_file, 1500), (idx_bytes, 5000), (table_file, 1500)])
def test_each_input_gives_a_result_or_a_refusal_within_the_caps(attempt, rounds):
    assert min(fuzz(attempt, rounds)) > rounds / 20
