"""What a room on the language model shows."""

from dataclasses import dataclass

Word = tuple[str, float]  # a token, with any space before it, and its chance


@dataclass(frozen=True)
class Reading:
    tokens: list[str]  # of the text
    words: list[Word]  # the likeliest next ones, likeliest first


@dataclass(frozen=True)
class Aim:
    """One of a puzzle's prompts, and how near its word's chance is to where it should be."""

    text: str
    reading: Reading
    word: Word
    at_least: float
    at_most: float
    met: bool


@dataclass(frozen=True)
class Words:
    """Every watcher of the room gets this, so it never holds a text that somebody has typed."""

    run: int
    aims: list[Aim]  # none while the model is missing
    problem: str | None


@dataclass(frozen=True)
class HeadAttention:
    pattern: str  # base64. For each token, a byte for each token up to itself: 255 is all of its attention
    seekers: list[int]  # for every head, the percentage that the looking token gives to the sought one and its like


@dataclass(frozen=True)
class Insight:
    reading: Reading
    attention: HeadAttention | None
    blocks: list[list[Word]] | None  # the likeliest next words, if the model stopped after each block


@dataclass(frozen=True)
class Continuation:
    written: list[int]  # its tokens
    text: str
    ended: bool


@dataclass(frozen=True)
class ModelState:
    ready: bool
    step: str | None  # what a fetch is doing, if one is under way
    share: float  # of that step that is done
    problem: str | None  # why the last fetch failed
