"""What a phone with an empty cache does over HTTP, to join by the code and load its room page in lesson 6."""

import asyncio
import gzip
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode, urljoin, urlsplit

CONNECTIONS = 6
# What the page loads as it finds out what to show. A browser test holds this equal to what Chromium fetches.
LAZY_FILES = ("room/predict/predict.js", "room/pictures/surface.js")


class JoinError(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    body: bytes


class Browser:
    """Cookies, a cache, and at most six connections that are kept alive. `requests` lists each method and path."""

    def __init__(self, url: str) -> None:
        self.requests: list[tuple[str, str]] = []
        self._address = urlsplit(url)
        self._cookies: dict[str, str] = {}
        self._fetched: set[str] = set()
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._free = asyncio.Semaphore(CONNECTIONS)

    @property
    def cookies(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self._cookies.items())

    async def join(self, code: str, name: str) -> None:
        base = self._address.path.rstrip("/")
        try:
            form = await self._open(f"{base}/j/{code}")
            hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w*)"', form))
            seated = await self._request("POST", f"{base}/join", 303, urlencode(hidden | {"name": name}))
            if seated.headers["location"] != f"{base}/play":
                raise JoinError(f"{name} was sent to {seated.headers['location']}")
            page = await self._open(f"{base}/play")
            pack = next(path for path in _files_of(page) if path.endswith("/pack.js"))
            await self._load(urljoin(pack, path) for path in LAZY_FILES)
        finally:
            for _, writer in self._idle:
                writer.close()

    async def _open(self, path: str) -> str:
        page = (await self._request("GET", path, 200)).body.decode()
        await self._load(_files_of(page))
        return page

    async def _load(self, paths: Iterable[str]) -> None:
        new = [path for path in dict.fromkeys(paths) if path not in self._fetched]
        self._fetched.update(new)
        await asyncio.gather(*map(self._load_with_imports, new))

    async def _load_with_imports(self, path: str) -> None:
        await self._load(_imports_of(path, (await self._request("GET", path, 200)).body))

    async def _request(self, method: str, path: str, expected: int, form: str = "") -> Answer:
        self.requests.append((method, path))
        head = f"{method} {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\nAccept-Encoding: gzip, deflate\r\n"
        if self._cookies:
            head += f"Cookie: {self.cookies}\r\n"
        if form:
            head += f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(form)}\r\n"
        async with self._free:
            answer = await self._exchange(f"{head}\r\n{form}".encode())
        if answer.status != expected:
            problem = re.search(rb'role="alert">([^<]*)', answer.body)
            raise JoinError(f"{method} {path} gave {answer.status}. {problem[1].decode() if problem else ''}")
        return answer

    async def _exchange(self, request: bytes) -> Answer:
        """As a browser does, it sends again if the server has just closed a connection that was idle."""
        while True:
            reused = bool(self._idle)
            reader, writer = self._idle.pop() if reused else await self._connect()
            try:
                writer.write(request)
                answer = await self._read(reader)
            except (asyncio.IncompleteReadError, ConnectionError):
                writer.close()
                if not reused:
                    raise
            else:
                self._idle.append((reader, writer))
                return answer

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection(self._address.hostname, self._address.port)

    async def _read(self, reader: asyncio.StreamReader) -> Answer:
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {}
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                self._cookies[cookie] = content
        return Answer(int(status.split()[1]), headers, await reader.readexactly(int(headers["content-length"])))


async def join(url: str, code: str, name: str) -> str:
    """Gives the Cookie header for the WebSocket at /play/live. A refusal raises JoinError."""
    browser = Browser(url)
    await browser.join(code, name)
    return browser.cookies


def _files_of(page: str) -> list[str]:
    return re.findall(r'<(?:link|script|img) [^>]*(?:href|src)="(/[^"]+)"', page)


@cache
def _imports_of(path: str, zipped: bytes) -> list[str]:
    """Cached, so that the generator unpacks each file once."""
    specifiers = re.findall(r'\bimport \{[^}]*\} from "(\.[^"]+)";', gzip.decompress(zipped).decode())
    return [urljoin(path, specifier) for specifier in specifiers]
