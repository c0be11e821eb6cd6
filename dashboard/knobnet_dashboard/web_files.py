"""The browser's files. They are read and compressed once, and their address names their version."""

import gzip
import hashlib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.packing import pack_modules, whole_sheet

WEB = Path(__file__).with_name("web")
_ROOM_PAGE = "classroom/guest.js"
_TYPES = {"js": "text/javascript", "css": "text/css"}
_KEPT_FOR_GOOD = {"cache-control": "public, max-age=31536000, immutable", "vary": "accept-encoding"}


class WebFiles:
    """One hash covers all files, and no other version's address is answered, so a page never mixes two versions."""

    def __init__(self, folder: Path = WEB) -> None:
        sheets = _read(folder, "css")
        texts = pack_modules(_read(folder, "js"), _ROOM_PAGE) | {path: whole_sheet(path, sheets) for path in sheets}
        self._plain = {path: text.encode() for path, text in texts.items()}
        self._zipped = {path: gzip.compress(body, mtime=0) for path, body in self._plain.items()}
        self.path = f"/web-{_version(texts)}"  # one level deep, as the modules expect
        self.icon = "data:image/svg+xml," + quote((folder / "classroom" / "icon.svg").read_text("utf-8").strip())
        self.route = Route(f"{self.path}/{{file:path}}", self._serve)

    async def _serve(self, request: Request) -> Response:
        path = request.path_params["file"]
        if path not in self._plain:
            return Response(status_code=404)
        media_type = _TYPES[path.rpartition(".")[2]]
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._zipped[path], 200, _KEPT_FOR_GOOD | {"content-encoding": "gzip"}, media_type)
        return Response(self._plain[path], 200, _KEPT_FOR_GOOD, media_type)


def _read(folder: Path, suffix: str) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in folder.rglob(f"*.{suffix}")}


def _version(texts: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:12]
