"""Words, gaps, ids and units: what is decided, what is reported, and how it is overridden."""

from pathlib import Path

import numpy as np
import pytest

from knobnet_service.tasks.challenges import Library, table_drafts, variant
from knobnet_service.tasks.challenges.sources.table import choose
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.tables import read_table
from knobnet_shared.tables import TableChoices
from tests.challenges.support import csv_file, refusal

HERE = Path(__file__).parent
ROWS = range(30)


def cases_of(content, target, **choices):
    return choose(read_table(content, "t.csv", choices.get("header_rows")), [target], TableChoices(**choices))


def with_column(name, cells, **choices):
    rows = [(f'"{cell}"', row * 7 % 5 + 0.5, row * 3 % 7 + 0.5) for row, cell in enumerate(cells)]
    return cases_of(csv_file(f"{name},size,y", rows), "y", **choices)


def counts(added):
    return {(each["kind"], each["column"]): each["count"] for each in added["decisions"]}


def test_each_decision_is_reported_with_its_count(run, birds):
    added = run("challenge", "add", "birds", "--csv", birds, "--targets", "Kind")
    assert added["rows"] == 118
    assert added["inputs"] == [
        *("Shore = East", "Shore = North", "Shore = South", "Wing mm", "Mass g"),
        *("Sex = F", "Sex = M", "Ringed = no", "Ringed = yes"),
    ]
    assert counts(added) == {
        ("no target", None): 2,
        **{("left out", name): 1 for name in ("Id", "Tag", "Seen")},
        **{("category", "Shore"): 3, ("category", "Sex"): 2, ("category", "Ringed"): 2},
        **{("gaps", "Wing mm"): 14, ("gaps", "Mass g"): 2, ("gaps", "Sex"): 9},
    }


def test_each_decision_can_be_overridden(run, birds):
    options = "--targets", "Kind", "--keep", "Id", "--ignore", "Shore,Ringed,Sex", "--drop-gaps"
    added = run("challenge", "add", "birds", "--csv", birds, *options)
    assert (added["inputs"], added["rows"]) == (["Id", "Wing mm", "Mass g"], 118 - counts(added)["incomplete", None])
    assert ("gaps", "Wing mm") not in counts(added)
    assert with_column("deck", [1, 2, 3] * 5, categories=("deck",)).input_names[:2] == ["deck = 1", "deck = 2"]
    assert with_column("part", ["NA", "EU", "?"] * 5, gaps=("?",)).input_names[:2] == ["part = EU", "part = NA"]
    assert np.isnan(with_column("age", [30, -999, 40], gaps=("-999",)).inputs[:, 0]).tolist() == [False, True, False]
    assert np.isnan(with_column("age", [30, "old", 40], numbers=("age",)).inputs[1, 0])
    units = (HERE / "units-row.csv").read_bytes()
    assert "line 2, column 3 (sag): 'mm' is not a number" in refusal(cases_of, units, "sag", header_rows=1)
    assert len(cases_of(b"10,20\n1,2\n3,4\n", "20", header_rows=1).inputs) == 2


def test_a_first_row_with_words_is_a_case_and_a_row_of_units_is_not():
    headless = cases_of((HERE / "no-header.csv").read_bytes(), "5")
    assert (len(headless.inputs), [len(column.words) for column in headless.table.encoding.columns]) == (
        60,
        [3, 0, 0, 3],
    )
    beams = cases_of((HERE / "units-row.csv").read_bytes(), "sag")
    assert (len(beams.inputs), [each.text for each in beams.decisions]) == (30, ["Skipped 1 row of units, in line 2."])


@pytest.mark.parametrize("header", ["", "party,water,budget\n", ",water,budget\n"])
def test_a_table_of_nothing_but_words(header):
    rows = [f"{['left', 'right'][n % 2]},{'yn?'[n % 3]},{'yn'[n // 6 % 2]}\n" for n in range(24)]
    assert cases_of((header + "".join(rows)).encode(), "1").inputs.shape == (24, 4)


@pytest.mark.parametrize(
    "content",
    [
        "size,y,note\nm,kg,\n" + "".join(f"{n}.5,{n},{'see 4 5 6' * (n == 3)}\n" for n in ROWS),
        "size;y;a;b\n" + "".join(f"{n},5;{'pq'[n % 2]};x;z\n" for n in ROWS),
        "".join(f'{n}.5   {n % 4}.\t"ford pinto {n}"\n' for n in ROWS),
    ],
    ids=["a last column that is mostly empty", "decimal commas among words", "lined up with spaces"],
)
def test_the_layout_is_found_among_words(content):
    assert cases_of(content.encode(), "2").inputs.tolist() == [[n + 0.5] for n in ROWS]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Lfd", [n + 1 for n in ROWS]),
        ("PassengerId", [f"{n * 17 % 101}.0" for n in ROWS]),
        ("when", [f"{n % 3 + 1}/1/2024" for n in ROWS]),
        ("when", [f"{n % 3 + 1} Jan 2024" for n in ROWS]),
        ("when", [f"2024-01-0{n % 3 + 1}T10:00:00" for n in ROWS]),
        ("when", [45700 + n * 7 % 90 for n in ROWS]),
        ("when", [20240101 + n % 28 for n in ROWS]),
        ("who", [f"Pupil {chr(65 + n % 26)}{n // 26}" for n in ROWS]),
        ("ticket", [f"PC {n}" if n % 4 == 0 else 17000 + 3 * n for n in ROWS]),
        ("said", [f"it was really quite good, {chr(97 + n)}" if n < 4 else "" for n in ROWS]),
        ("checked", ["yes"] * 30),
        ("nothing", ["NA"] * 30),
    ],
)
def test_what_says_nothing_about_other_rows_is_left_out(name, cells):
    cases = with_column(name, cells)
    assert (cases.input_names, cases.decisions[0].kind, cases.decisions[0].column) == (["size"], "left out", name)


@pytest.mark.parametrize(
    ("name", "cells", "inputs"),
    [
        ("x", list(ROWS), 1),
        ("Day", [n + 1 for n in ROWS], 1),
        ("built", [1990 + n for n in ROWS], 1),
        ("wage", [40_000 + 311 * n for n in ROWS], 1),
        ("acid", [n * 17 % 101 for n in ROWS], 1),
        ("doors", [2, 3, 4, "5more"] * 6, 4),
        ("age", ["10-19", "20-29", "30-39"] * 6, 3),
        ("sign", ["+", "-"] * 6, 2),
        ("metal", ["Na", "K", "NA"] * 6, 2),
        ("shore", ["Süd", "Su\u0308d", "SÜD.", "Nord"] * 3, 2),
    ],
)
def test_what_only_looks_like_that_is_kept(name, cells, inputs):
    assert with_column(name, cells).inputs.shape == (len(cells), inputs + 1)


@pytest.mark.parametrize("form", ["{} cm", "${}", "{}kg"])
def test_a_unit_beside_every_number_is_dropped(form):
    cases = with_column("length", [form.format(n + 0.25) for n in ROWS])
    assert (cases.inputs[:, 0].tolist(), cases.decisions[0].count) == ([n + 0.25 for n in ROWS], 30)


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (["oops", *ROWS], 2),
        ([1, 2, 1, 2, "two", 1], 6),
        ([*ROWS, "#DIV/0!", "inf", "about 3"], 32),
        ([f"({n}.5)" if n % 3 == 1 else n for n in ROWS], 3),
        ([f"{n} {'cm' if n % 2 else 'mm'}" for n in ROWS], 2),
    ],
)
def test_a_stray_word_among_numbers_is_a_typo(cells, line):
    assert f"line {line}, column 1 (load)" in refusal(with_column, "load", cells)


def test_a_row_of_totals_is_no_case(run):
    Path("t.csv").write_bytes(csv_file("fuel,size,y", [*(("gas", n % 7, n) for n in ROWS), ("Total", 85, 435)]))
    added = run("challenge", "add", "one", "--csv", "t.csv", "--targets", "y")
    assert (added["rows"], counts(added)["totals row", None]) == (30, 1)
    assert run("challenge", "add", "two", "--csv", "t.csv", "--targets", "y", "--keep-totals")["rows"] == 31


def test_the_sample_with_a_typo():
    assert "line 8, column 2 (load)" in refusal(cases_of, (HERE / "typo.csv").read_bytes(), "sag")


def test_gaps_are_filled_from_the_training_rows_only():
    cases = with_column("mass", ["?" if n % 10 == 0 else n**2 for n in range(200)])
    first = table_drafts.unsaved("t", cases, table_drafts.Plan())
    for challenge in (first, variant(first, split=0.6)):
        average = np.mean([n**2 for n in challenge.split.train if n % 10])
        for rows, dataset in zip(challenge.split, (challenge.train, challenge.test, challenge.hidden), strict=False):
            assert dataset.inputs[:, 0] == pytest.approx(np.where(rows % 10, rows**2, average))
        assert challenge.start().encoding.columns[0].gap == pytest.approx([average])


def test_gaps_and_words_outlast_storing_and_keeping(tmp_path, birds):
    library = Library(tmp_path / "challenges")
    added = library.add_table("birds", birds.read_bytes(), birds.name, ["Kind"])
    store = TaskStore(tmp_path / "tasks")
    key = store.keep(added).key
    store.sweep([key])
    for twin in (store.open(key), library.keep("Twin", added)):
        assert (twin.test.inputs == added.test.inputs).all()
        assert (twin.start().encoding, twin.start().classes) == (added.encoding, ["gull", "skua", "tern"])


def test_a_challenge_file_keeps_every_column_of_a_table_of_numbers(tmp_path):
    (tmp_path / "t.csv").write_bytes(csv_file("Id,size,y", [(n + 1, n % 7, n % 5) for n in range(60)]))
    (tmp_path / "t.toml").write_text(
        'version = 1\ntitle = "T"\n[data]\nsource = "table"\nfile = "t.csv"\noutputs = ["y"]'
    )
    challenge = Library(tmp_path).load("t")
    assert (challenge.input_names, len(challenge.train), challenge.recipe.patience) == (["Id", "size"], 60, None)
