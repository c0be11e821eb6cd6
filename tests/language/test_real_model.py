"""distilgpt2 itself: `make check-language`. KNOBNET_LANGUAGE_DATA names another data folder that has it."""

import os
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Tokenizer

from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.language import gpt, model_file
from knobnet_service.tasks.language.reader import Question, Reader
from knobnet_shared.messages import Param
from knobnet_shared.settings import DataFolder
from tests.language.support import assert_same_words, gains, reference

pytestmark = pytest.mark.real_model

DATA = DataFolder(Path(os.environ.get("KNOBNET_LANGUAGE_DATA", ".language")).resolve())
MUTED = {
    "language": [(1, 8), (1, 2), (2, 11)],
    "language-copying": [(3, 2), (3, 7), (5, 6)],
    "language-days": [(0, 7), (0, 0), (0, 2)],
}


@pytest.fixture(scope="module")
def reader():
    return Reader(model_file.present(DATA.models))


@pytest.mark.parametrize("case", reference("distilgpt2.json"), ids=lambda case: case["text"])
def test_the_chances_are_those_of_transformers(reader, case):
    (answer,) = reader.answer([Question(case["text"], case["gains"])])
    assert_same_words(answer.insight.reading.words, case["tokens"], within=0.001)
    model, tokenizer = model_file.load(model_file.present(DATA.models))
    tokens = Tokenizer.from_str(tokenizer).compile().encode(case["text"]).ids
    plain = np.sort(gpt.next_token_chances(model, tokens, np.array(case["gains"], np.float32)))[::-1]
    assert plain[:5] == pytest.approx([chance for _, chance in case["tokens"]], abs=0.001)


@pytest.mark.parametrize("name", [each.name for each in Library(DATA.challenges).list() if each.kind == "language"])
def test_each_puzzle_is_solved_in_par_moves_and_not_before(name):
    puzzle = Library(DATA.challenges).load(name)
    network, verdicts = puzzle.start(), []
    for block, head in MUTED[name]:
        verdicts.append(puzzle.scoring(network).first_score().solved)
        network.set(Param(block, "weight", (head,)), 0)
    score = puzzle.scoring(network).first_score()
    assert [*verdicts, score.solved] == [False] * puzzle.par + [True]
    assert [aim.word[0] for aim in score.aims] == [prompt.word for prompt in puzzle.prompts]


def test_what_the_lesson_on_attention_says(reader):
    text = Library(DATA.challenges).load("language-copying").prompts[0].text
    insight = reader.answer([Question(text, gains(), head=(3, 2), sought=4, blocks=True)])[0].insight
    assert [words[0][0] == " qu" for words in insight.blocks] == [False] * 3 + [True] * 3
    lit = [insight.attention.seekers[12 * block + head] >= 10 for block, head in MUTED["language-copying"]]
    assert all(lit)
