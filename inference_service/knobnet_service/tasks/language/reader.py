"""From texts to words: the tokenizer before the model, and what is read off after it. This runs in the worker."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.language import gpt, model_file
from knobnet_service.tasks.language.cache import CachedModel, Stage, Text
from knobnet_service.tasks.language.model_file import MOST_TOKENS, MOST_WRITTEN
from knobnet_shared.errors import KnobnetError
from knobnet_shared.language_views import Continuation, HeadAttention, Insight, Reading, Word

WORDS = 8
_WORDS_PER_BLOCK = 4
_END = "<|endoftext|>"

Gains = tuple[tuple[float, ...], ...]  # [block][head]


@dataclass(frozen=True)
class Question:
    text: str
    gains: Gains
    word: str = ""  # give its chance: that of its first token, if it has several
    head: tuple[int, int] | None = None  # give this one's attention, and how much each gives from `looking` to `sought`
    looking: int = -1
    sought: int = -1
    blocks: bool = False
    written: tuple[int, ...] = ()  # tokens that follow the text
    temperature: float | None = None  # write one more


@dataclass(frozen=True)
class Answer:
    insight: Insight
    word: Word | None
    continuation: Continuation | None


class Reader:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer  # the service's own process never needs it

        model, tokenizer = model_file.load(path)
        self._model, self._tokenizer = CachedModel(model), Tokenizer.from_str(tokenizer).compile()
        self._rng = np.random.default_rng()

    def answer(self, questions: Sequence[Question]) -> list[Answer | KnobnetError]:
        """All in one pass. A question that is refused does not keep the others from their answers."""
        encoded = [self._encode(question) for question in questions]
        asked = [(question, text) for question, text in zip(questions, encoded, strict=True) if isinstance(text, Text)]
        paths = self._model.stages([text for _, text in asked])
        wanted = [
            (text.before(block + 1), path)
            for (question, text), path in zip(asked, paths, strict=True)
            for block in (range(len(path)) if question.blocks else [len(path) - 1])
        ]
        chances = dict(zip((text for text, _ in wanted), self._model.chances(wanted), strict=True))
        answers = (self._read(*each, path, chances) for each, path in zip(asked, paths, strict=True))
        return [next(answers) if isinstance(text, Text) else text for text in encoded]

    def _encode(self, question: Question) -> Text | KnobnetError:
        tokens, vocabulary = self._tokens(question.text), len(self._model.model.meanings)
        if not 1 <= len(tokens) <= MOST_TOKENS:
            return KnobnetError(f"A text has from 1 to {MOST_TOKENS} tokens. This one has {len(tokens)}.")
        if len(question.written) >= MOST_WRITTEN or not all(0 <= token < vocabulary for token in question.written):
            return KnobnetError(f"A continuation is up to {MOST_WRITTEN} tokens, each from 0 to {vocabulary - 1}.")
        return Text((*tokens, *question.written), question.gains)

    def _read(self, question: Question, text: Text, path: list[Stage], chances: dict[Text, Array]) -> Answer:
        shares, word, blocks, continuation = chances[text], None, None, None
        reading = Reading([self._spell([token]) for token in text.tokens], self._likeliest(shares, WORDS))
        for token in self._tokens(question.word)[:1]:
            word = self._spell([token]), float(shares[token])
        if question.blocks:
            blocks = [self._likeliest(chances[text.before(block + 1)], _WORDS_PER_BLOCK) for block in range(len(path))]
        if question.temperature is not None:
            drawn = gpt.draw(shares, question.temperature, self._rng)
            at_end = self._spell([drawn]) == _END
            written = [*question.written, *[drawn] * (not at_end)]
            continuation = Continuation(written, self._spell(written), at_end or len(written) == MOST_WRITTEN)
        attention = _attention(question, question.head, text, path) if question.head else None
        return Answer(Insight(reading, attention, blocks), word, continuation)

    def _likeliest(self, shares: Array, count: int) -> list[Word]:
        tokens = sorted(np.argpartition(-shares, count)[:count].tolist(), key=lambda token: -shares[token])
        return [(self._spell([token]), round(float(shares[token]), 5)) for token in tokens]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _spell(self, tokens: list[int]) -> str:
        return self._tokenizer.decode(tokens, skip_special_tokens=False)


def _attention(question: Question, head: tuple[int, int], text: Text, path: list[Stage]) -> HeadAttention:
    count, (block, number) = len(text.tokens), head
    queries, keys, _ = path[block].queries_keys_values[:, number : number + 1]
    pattern = np.round(255 * gpt.attention(queries, keys)[0][np.tril_indices(count)]).astype(np.uint8)
    looking, seekers = question.looking % count, []
    if 0 <= question.sought < count:
        alike = np.array(text.tokens[: looking + 1]) == text.tokens[question.sought]
        for queries, keys, _ in (stage.queries_keys_values[:, :, : looking + 1] for stage in path):
            seekers += np.round(100 * gpt.attention(queries[:, -1:], keys)[:, 0] @ alike).astype(int).tolist()
    return HeadAttention(base64.b64encode(pattern.tobytes()).decode(), seekers)
