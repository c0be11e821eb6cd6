"""A table's own rows, put to the network that has learnt from it."""

import runpy
from pathlib import Path

import numpy as np
import onnx
import pytest

import knobnet
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import imported
from tests.challenges.support import refusal, trained, workbook

HEADER = "Id,Tag,Seen,Shore,Wing mm,Mass g,Sex,Ringed,Kind\n"
TERN = [0, 0, 1, 260.5, 119, 0, 1, 1, 0]


@pytest.fixture(scope="module")
def network():
    return trained(knobnet.read_table(Path(__file__).with_name("words-and-gaps.csv"), "Kind"))


@pytest.fixture
def ask(network, tmp_path):
    def ask(content, of=network):
        (tmp_path / "rows.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return knobnet.predict_table(of, tmp_path / "rows.csv")

    return ask


@pytest.mark.parametrize("extension", [".safetensors", ".onnx"])
def test_predict_answers_every_row_and_names_the_classes(run, birds, network, extension):
    knobnet.save(network, f"birds{extension}")
    answers = run("predict", f"birds{extension}", birds)
    kinds = [line.rpartition(",")[2] for line in birds.read_text().splitlines()[1:]]
    assert len(answers["outputs"]) == 120
    assert np.mean([label == kind for label, kind in zip(answers["labels"], kinds, strict=True)]) > 0.85


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "1,a,b,South,260.5,119,M,no,\n",
        "ringed;SEX;mass_g;Wing mm;Shore\n;;g;mm;\nno;m;119;260,5;south\n",
        "1,a,b,South,260.5,119,M,no,tern",
        "1,a,b,South,260.5,119,M,no",
        ",,,South,260.5,119,M,no,",
        "My bird\n\nSouth,260.5,119,M,no",
        workbook([["South", 260.5, 119, "M", "no"]]),
        ",".join(map(str, TERN)),
        "Ringed = yes,Ringed = no,Sex = M,Sex = F,Mass g,Wing mm,Shore = South,Shore = North,Shore = East\n"
        + ",".join(map(str, TERN[::-1])),
    ],
    ids=range(9),
)
def test_a_row_may_be_given_in_many_forms(ask, content):
    answers = ask(content)
    assert (answers.inputs.tolist(), answers.labels) == ([TERN], ["tern"])


@pytest.mark.parametrize("header", ["", HEADER])
@pytest.mark.parametrize("row", [",,,Mars,,,,,", "7,,,,,,,,", "?,?,?,?,NA,null,NaN,n/a,?", ",x,,,,,,,tern"])
def test_a_row_of_nearly_all_gaps_is_answered_in_its_place(ask, network, header, row):
    averages = [value for column in network.encoding.columns for value in column.gap]
    assert ask(header + row).inputs.tolist() == [averages]
    assert ask(f"{header}{row}\n1,a,b,South,260.5,119,M,no,\n{row}").inputs.tolist() == [averages, TERN, averages]


def test_unseen_words_and_gaps_are_reported(ask):
    unseen, gap = ask("Mars,260,,M,no\nMars,260,119,M,no\n").decisions
    assert (unseen.kind, unseen.column, unseen.count, "'Mars'" in unseen.text) == ("unseen", "Shore", 2, True)
    assert (gap.kind, gap.column, gap.count) == ("gaps", "Mass g", 1)


def test_mistakes_are_named(ask):
    assert "line 2, column 5 (Wing mm): 'long'" in refusal(ask, HEADER + "1,a,b,South,long,119,M,no,\n")
    assert "needs one column 'Sex'" in refusal(ask, "Shore,Wing mm,Mass g,Ringed,Kind\nSouth,260,119,no,tern\n")
    assert "under a header with: Shore, Wing mm" in refusal(ask, "South,260\n")


def test_a_target_of_two_numbers_or_truths_is_spelt_as_in_the_table(ask, tmp_path):
    (tmp_path / "t.csv").write_text("x,big\n" + "".join(f"{n},{str(n > 9).upper()}\n" for n in range(20)))
    answers = ask("0\n19\n", trained(knobnet.read_table(tmp_path / "t.csv", "big")))
    assert (answers.outputs.shape, answers.labels) == ((2, 1), ["FALSE", "TRUE"])


def test_exports_say_how_to_encode_their_inputs(ask, network, tmp_path):
    knobnet.save(network, tmp_path / "birds.py")
    script = runpy.run_path(str(tmp_path / "birds.py"))
    inputs = script["encode"]({"Shore": "Mars", "Wing mm": "NA", "Mass g": 119, "Sex": "m"})
    answers = ask("Mars,,119,M,")
    assert [inputs] == answers.inputs.tolist()
    assert [script["CLASSES"][script["predict"]([inputs]).argmax()]] == answers.labels
    notes = {entry.key: entry.value for entry in onnx.load_from_string(formats.encode(network, ".onnx")).metadata_props}
    assert notes["inputs"].startswith("input 1: 1 if Shore is East, else 0; 0.")


def test_the_encoding_outlasts_an_import(network):
    challenge = imported(network, "birds", knobnet.challenge("xor"))
    assert (challenge.start().encoding, challenge.output_names) == (network.encoding, ["gull", "skua", "tern"])
