"""Just enough of a WebSocket for one process to play hundreds of phones. A library costs as much as the server."""

import asyncio
from collections.abc import Callable
from urllib.parse import urlsplit

_TEXT, _PING, _PONG = 0x81, 0x89, 0x8A
_HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nCookie: {cookies}\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Socket(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, on_text: Callable[[bytes], None]) -> None:
        self.received = 0  # bytes
        self._on_text, self._unread = on_text, b""
        self._opened = asyncio.get_running_loop().create_future()

    async def open(self, url: str, cookies: str) -> None:
        address = urlsplit(url)
        self.transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: self, address.hostname, address.port
        )
        self.transport.write(_HANDSHAKE.format(path=address.path, host=address.netloc, cookies=cookies).encode())
        answer = await self._opened
        assert answer.startswith(b"HTTP/1.1 101"), answer

    def send(self, short: bytes, kind: int = _TEXT) -> None:
        self.transport.write(bytes([kind, 128 | len(short), 0, 0, 0, 0]) + short)

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        data = self._unread + data
        if not self._opened.done():
            head, _, data = data.partition(b"\r\n\r\n")
            self._opened.set_result(head)
        while len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            if data[0] == _TEXT:
                self._on_text(data[start:end])
            elif data[0] == _PING:
                self.send(data[start:end], _PONG)
            data = data[end:]
        self._unread = data
