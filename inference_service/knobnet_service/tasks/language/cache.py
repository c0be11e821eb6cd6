"""The model of gpt.py, without doing anything twice.

What goes into a block depends only on the text and on the gains of the blocks before it, so it is kept under just
those. A turn therefore recomputes only from its own block on, rooms share all that they have not turned, and a text
that has grown by a token computes only that token. Texts that are asked together go through each matrix as one.
"""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.language import gpt

MOST_BYTES = 96 * 1024**2  # of stages. Chances get a quarter as much again

Kept = TypeVar("Kept", bound=tuple[Array, ...])


class Text(NamedTuple):
    tokens: tuple[int, ...]
    gains: tuple[tuple[float, ...], ...]  # [block][head]

    def before(self, block: int) -> "Text":
        """All that matters up to there."""
        return Text(self.tokens, self.gains[:block])


class Stage(NamedTuple):
    """A block, up to where its own gains come in."""

    x: Array  # [token, width]
    queries_keys_values: Array  # [3, head, token, size]
    found: Array  # [head, token, size]


class _Recent(OrderedDict[Text, Kept]):
    """Forgets what was used longest ago."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self._space = most_bytes

    def recall(self, text: Text) -> Kept | None:
        if text in self:
            self.move_to_end(text)
        return self.get(text)

    def keep(self, text: Text, arrays: Kept) -> Kept:
        self[text] = arrays
        self._space -= sum(each.nbytes for each in arrays)
        while self._space < 0:
            self._space += sum(each.nbytes for each in self.popitem(last=False)[1])
        return arrays


class CachedModel:
    def __init__(self, model: gpt.Model, most_bytes: int = MOST_BYTES) -> None:
        self.model = model
        self._stages: _Recent[Stage] = _Recent(most_bytes)
        self._chances: _Recent[tuple[Array]] = _Recent(most_bytes // 4)

    def stages(self, texts: Sequence[Text]) -> list[list[Stage]]:
        """[text][block]."""
        paths: dict[Text, list[Stage]] = {text: [] for text in texts}
        for block in range(len(self.model.blocks)):
            known = {text.before(block): self._stages.recall(text.before(block)) for text in paths}
            missing = {text.before(block): path for text, path in paths.items() if not known[text.before(block)]}
            computed = self._compute(block, missing, len(texts[0].gains[0])) if missing else {}
            for text, path in paths.items():
                path.append(known[text.before(block)] or computed[text.before(block)])
        return [paths[text] for text in texts]

    def chances(self, wanted: Sequence[tuple[Text, list[Stage]]]) -> list[Array]:
        """Of the next token. A text that has gains for only the first blocks is read off after those."""
        known = {text: self._chances.recall(text) for text, _ in wanted}
        missing = {text: path for text, path in wanted if not known[text]}
        rows = {text: path[len(text.gains)].x[-1] for text, path in missing.items() if len(text.gains) < len(path)}
        if whole := [text for text in missing if text not in rows]:  # of the last block, only the last token matters
            parts = [(missing[text][-1], len(text.tokens) - 1, text.gains[-1]) for text in whole]
            rows.update(zip(whole, _through(self.model.blocks[-1], parts), strict=True))
        shares = gpt.chances(self.model, np.stack(list(rows.values()))) if rows else ()
        computed = {text: self._chances.keep(text, (row.copy(),)) for text, row in zip(rows, shares, strict=True)}
        return [(known[text] or computed[text])[0] for text, _ in wanted]

    def _compute(self, block: int, missing: dict[Text, list[Stage]], heads: int) -> dict[Text, Stage]:
        shorter = {text: self._stages.recall(Text(text.tokens[:-1], text.gains)) for text in missing}
        first = {text: len(stage.x) if stage else 0 for text, stage in shorter.items()}  # of the tokens to compute
        if block == 0:
            x = np.concatenate([gpt.embed(self.model, text.tokens)[first[text] :] for text in missing])
        else:
            parts = [(path[-1], first[text], text.gains[-1]) for text, path in missing.items()]
            x = _through(self.model.blocks[block - 1], parts)
        triples = gpt.queries_keys_values(x, self.model.blocks[block], heads)
        computed, end = {}, 0
        for text, earlier in shorter.items():
            rows = slice(end, end := end + len(text.tokens) - first[text])
            triple = _joined(earlier and earlier.queries_keys_values, triples[:, :, rows])
            found = gpt.attention(triples[0, :, rows], triple[1]) @ triple[2]
            stage = Stage(_joined(earlier and earlier.x, x[rows]), triple, _joined(earlier and earlier.found, found))
            computed[text] = self._stages.keep(text, stage)
        return computed


def _through(block: gpt.Block, parts: list[tuple[Stage, int, tuple[float, ...]]]) -> Array:
    """The rest of a block: for each stage, from which token on, and with which gains."""
    x = np.concatenate([stage.x[first:] for stage, first, _ in parts])
    found = np.concatenate([stage.found[:, first:] for stage, first, _ in parts], axis=1)
    counts = [len(stage.x) - first for stage, first, _ in parts]
    gains = np.repeat(np.array([gains for _, _, gains in parts], x.dtype), counts, axis=0)  # [token, head]
    return gpt.add_network(gpt.add_heads(x, found, gains.T[:, :, None], block), block)


def _joined(earlier: Array | None, later: Array) -> Array:
    """Along the tokens. Always a copy, so that one text does not keep a whole batch in memory."""
    return later.copy() if earlier is None else np.concatenate([earlier, later], axis=-2)
