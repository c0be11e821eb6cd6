"""Many small messages in one, between service and dashboard: a line for each, with tabs between its fields.

The fields are ids and compact JSON, so they hold neither.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from knobnet_shared.limits import LARGE_BYTES


class SeatMessage(NamedTuple):
    """What a wired board would send or get on a topic of its own."""

    board: str
    leaf: str
    payload: bytes

    def line(self) -> bytes:
        return b"%b\t%b\t%b" % (self.board.encode(), self.leaf.encode(), self.payload)

    @classmethod
    def of(cls, line: bytes) -> Self:
        board, leaf, payload = line.split(b"\t")
        return cls(board.decode(), leaf.decode(), payload)


class Update(NamedTuple):
    """A feed's next view: as a `patch` to the view numbered `base`, or `whole`, or both. The other is empty."""

    feed: str
    version: int
    base: int
    patch: bytes
    whole: bytes

    def line(self) -> bytes:
        return b"%b\t%d\t%d\t%b\t%b" % (self.feed.encode(), self.version, self.base, self.patch, self.whole)

    @classmethod
    def of(cls, line: bytes) -> Self:
        feed, version, base, patch, whole = line.split(b"\t")
        return cls(feed.decode(), int(version), int(base), patch, whole)


def batched(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Only a batch of one line is large enough to travel in chunks."""
    batch: list[bytes] = []
    size = 0
    for line in lines:
        if batch and size + len(line) > LARGE_BYTES:
            yield b"\n".join(batch)
            batch, size = [], 0
        batch.append(line)
        size += len(line) + 1
    if batch:
        yield b"\n".join(batch)
