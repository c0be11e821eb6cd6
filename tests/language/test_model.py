"""The plain model against transformers, and the cached one against the plain one."""

import base64

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file

from knobnet_service.tasks.language import gpt, model_file
from knobnet_service.tasks.language.cache import CachedModel, Text
from knobnet_service.tasks.language.puzzle import caption
from knobnet_service.tasks.language.reader import Question, Reader
from tests.language.support import assert_same_words, gains, reference


@pytest.fixture(scope="module")
def model(tiny_model):
    return model_file.load(tiny_model)[0]


def chances(cached, texts):
    return cached.chances(list(zip(texts, cached.stages(texts), strict=True)))


@pytest.mark.parametrize("case", reference("tiny.json"), ids=lambda case: case["text"])
def test_words_blocks_and_attention_are_those_of_transformers(tiny_model, case):
    (answer,) = Reader(tiny_model).answer([Question(case["text"], case["gains"], head=(4, 7), sought=0, blocks=True)])
    insight, row = answer.insight, case["last row of head 4, 7"]
    assert_same_words(insight.reading.words, case["tokens"])
    assert_same_words(insight.blocks[2], case["after block 2"])
    assert_same_words(insight.blocks[5], case["tokens"])
    assert np.array(list(base64.b64decode(insight.attention.pattern))[-len(row) :]) / 255 == pytest.approx(
        row, abs=0.003
    )
    assert insight.attention.seekers[4 * 12 + 7] == round(100 * row[0])


TEXTS = st.builds(
    lambda first, length, changes: Text((first, *range(1, length)), gains(changes)),
    st.integers(0, 1),
    st.integers(1, 5),
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 1), st.sampled_from([0, 2.5])), max_size=2),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(TEXTS, min_size=1, max_size=4), max_size=5), st.sampled_from([0, 12_000, 10**8]))
def test_the_cache_never_changes_an_answer(model, batches, most_bytes):
    cached = CachedModel(model, most_bytes)
    for texts in batches:
        for text, quick in zip(texts, chances(cached, texts), strict=True):
            assert quick == pytest.approx(gpt.next_token_chances(model, text.tokens, np.array(text.gains)), abs=1e-4)


def test_a_turn_recomputes_only_from_its_block_on_and_a_new_token_only_itself(model, monkeypatch):
    cached, tokens, rows, add_network = CachedModel(model), tuple(range(10)), [], gpt.add_network
    chances(cached, [Text(tokens, gains())])
    monkeypatch.setattr(gpt, "add_network", lambda x, block: rows.append(len(x)) or add_network(x, block))
    chances(cached, [Text(tokens, gains([(3, 2, 0)]))])
    assert rows == [10, 10, 1]  # in the last block, only the last token matters
    rows.clear()
    chances(cached, [Text(tokens, gains()), Text((*tokens, 7), gains())])
    assert rows == [1] * 6


def test_the_weights_are_aligned_views_of_an_ordinary_safetensors_file(tiny_model, model):
    assert model.meanings.flags.aligned
    assert not model.meanings.flags.owndata
    assert np.array_equal(load_file(tiny_model)["wte.weight"], model.meanings)


def test_the_largest_gains_still_give_chances(model):
    extreme = gains((block, head, 1e6 * (-1) ** head) for block in range(6) for head in range(12))
    assert chances(CachedModel(model), [Text((1, 2, 3), extreme)])[0].sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(("temperature", "share"), [(0, 1), (1e-9, 1), (0.5, 16 / 17), (1, 0.8), (2, 2 / 3)])
def test_a_temperature_sharpens_or_flattens_the_draw(temperature, share):
    rng, shares = np.random.default_rng(1), np.array([0.2, 0.8, 0], np.float32)
    assert np.mean([gpt.draw(shares, temperature, rng) for _ in range(1500)]) == pytest.approx(share, abs=0.03)


def test_a_refused_question_leaves_the_others_their_answers(tiny_model):
    questions = [Question("a" * 257, gains()), Question("a", gains(), written=(9999,)), Question("a" * 256, gains())]
    long, foreign, fine = Reader(tiny_model).answer(questions)
    assert "This one has 257" in str(long)
    assert "each from 0 to" in str(foreign)
    assert len(fine.insight.reading.tokens) == 256


@pytest.mark.parametrize(
    ("word", "text"),
    [((" qu", 0.956), "qu 96%"), (("\n", 0.03), "(new line) 3%"), ((" responsibilities", 1), "responsibil 100%")],
)
def test_a_word_and_its_chance_fit_an_lcd(word, text):
    assert caption(word)[-1] == text
