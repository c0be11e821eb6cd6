"""Large messages travel in chunks on a second connection, so that they never queue ahead of a knob."""

import itertools
import secrets
import struct
from collections.abc import Callable

from knobnet_shared import limits
from knobnet_shared.connection import Connection, Received
from knobnet_shared.limits import LARGE_BYTES
from knobnet_shared.settings import BrokerSettings, Part

_HEADER = struct.Struct(">8sII")  # transfer, chunk number, chunk count
_MOST_CHUNKS = limits.FILE_BYTES // LARGE_BYTES + 8
_MOST_TRANSFERS = 4


class Bulk:
    """Hands a message to another part, where `on_message` gets it whole, as if it had come on its own topic."""

    def __init__(self, settings: BrokerSettings, part: Part, on_message: Callable[[Received], None]) -> None:
        login = settings.login(f"{part}-bulk")
        self.connection = Connection(login, [login.topics.bulk(part)], self._collect)
        self._on_message = on_message
        self._transfers: dict[bytes, dict[int, bytes]] = {}

    def send(self, recipient: str, topic: str, payload: bytes) -> bool:
        whole = topic.encode() + b"\n" + payload
        transfer, starts = secrets.token_bytes(8), range(0, len(whole), LARGE_BYTES)
        return all(
            self.connection.publish(
                self.connection.login.topics.bulk(recipient),
                _HEADER.pack(transfer, number, len(starts)) + whole[start : start + LARGE_BYTES],
                qos=1,
            )
            for number, start in enumerate(starts)
        )

    def _collect(self, received: Received) -> None:
        if received.retained or len(received.payload) < _HEADER.size:
            return
        transfer, number, count = _HEADER.unpack_from(received.payload)
        if not number < count <= _MOST_CHUNKS:
            return
        chunks = self._transfers.setdefault(transfer, {})
        chunks[number] = received.payload[_HEADER.size :]
        if len(chunks) == count:
            del self._transfers[transfer]
            topic, _, payload = b"".join(chunks[number] for number in range(count)).partition(b"\n")
            self._on_message(Received(topic.decode(), payload, retained=False))
        for abandoned in list(itertools.islice(self._transfers, max(0, len(self._transfers) - _MOST_TRANSFERS))):
            del self._transfers[abandoned]
