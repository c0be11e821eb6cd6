"""GPT-2 in numpy, with a gain on each attention head. `next_token_chances`, at the end, is the whole model.

A text is a list of tokens: numbers that stand for words, or pieces of words. Each token has a row of numbers, `x`, to
which every block adds what it has found out. The last token's row then says which token comes next.

Shapes are in brackets. In distilgpt2 the width is 768, and each of 6 blocks has 12 heads of size 64.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Array


class Weights(NamedTuple):
    weight: Array
    bias: Array


class Block(NamedTuple):
    attention_norm: Weights
    query_key_value: Weights  # [width, 3 × width]
    projection: Weights  # [width, width]
    network_norm: Weights
    widen: Weights  # [width, 4 × width]
    narrow: Weights  # [4 × width, width]


class Model(NamedTuple):
    meanings: Array  # [vocabulary, width]: a row for each token
    places: Array  # [place, width]: a row for being first, second, …
    blocks: list[Block]
    final_norm: Weights


def linear(x: Array, weights: Weights) -> Array:
    return x @ weights.weight + weights.bias


def gelu(x: Array) -> Array:
    """A ReLU with a rounded corner."""
    rounded: Array = 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
    return rounded


def softmax(scores: Array) -> Array:
    """Each row becomes shares that add up to 1. The higher the score, the larger the share."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def layer_norm(x: Array, weights: Weights) -> Array:
    """Bring each row to a mean of 0 and a spread of 1, then scale and shift it."""
    centred = x - x.mean(axis=-1, keepdims=True)
    spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-5)
    normed: Array = centred / spread * weights.weight + weights.bias
    return normed


def embed(model: Model, tokens: Sequence[int]) -> Array:
    """[token, width]: which token it is, plus where it stands."""
    return model.meanings[list(tokens)] + model.places[: len(tokens)]


def queries_keys_values(x: Array, block: Block, heads: int) -> Array:
    """[3, head, token, size]: for each head, what a token looks for, what it can be found by, and what it passes on."""
    together = linear(layer_norm(x, block.attention_norm), block.query_key_value)
    return together.reshape(len(x), 3, heads, -1).transpose(1, 2, 0, 3)


def attention(queries: Array, keys: Array) -> Array:
    """[head, looking token, seen token]: how each of the last tokens shares its attention. None may look ahead."""
    (_, looking, size), seen = queries.shape, keys.shape[1]
    fit = queries @ keys.transpose(0, 2, 1) / size**0.5
    visible = np.tri(looking, seen, seen - looking, dtype=bool)
    return softmax(np.where(visible, fit, -np.inf))


def add_heads(x: Array, found: Array, gains: Array, block: Block) -> Array:
    """Add what the heads have `found`, [head, token, size]. Here are the knobs: a gain of 0 mutes its head."""
    side_by_side = (found * gains).transpose(1, 0, 2).reshape(x.shape)
    return x + linear(side_by_side, block.projection)


def add_network(x: Array, block: Block) -> Array:
    """Add what an ordinary network with one hidden layer makes of each token by itself."""
    return x + linear(gelu(linear(layer_norm(x, block.network_norm), block.widen)), block.narrow)


def chances(model: Model, x: Array) -> Array:
    """[row, vocabulary]: the more a token's meaning is like the row, the likelier it comes next."""
    return softmax(layer_norm(x, model.final_norm) @ model.meanings.T)


def draw(shares: Array, temperature: float, rng: np.random.Generator) -> int:
    """Pick a token by its chance. A temperature below 1 favours the likely ones, and 0 always takes the likeliest."""
    if temperature == 0:
        return int(shares.argmax())
    sharpened = (shares.astype(np.float64) / shares.max()) ** (1 / temperature)
    return int(rng.choice(len(shares), p=sharpened / sharpened.sum()))


def next_token_chances(model: Model, tokens: Sequence[int], gains: Array) -> Array:
    """[vocabulary]. The gains are [block, head]."""
    x = embed(model, tokens)
    for block, its_gains in zip(model.blocks, gains, strict=True):
        queries, keys, values = queries_keys_values(x, block, len(its_gains))
        found = attention(queries, keys) @ values
        x = add_heads(x, found, its_gains[:, None, None], block)
        x = add_network(x, block)
    last: Array = chances(model, x[-1])
    return last
