"""What the host prints or saves: reports, knob labels, QR codes, results and networks."""

import io

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.pages import page
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import host_actor
from knobnet_shared.commands import Actor, Command
from knobnet_shared.commands.contests import ContestResults, ExportResults
from knobnet_shared.commands.workshop import ExportRoom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.views import Curve

_LONGEST_URL = 1000


class Handouts:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self.for_host = [
            Route("/reports/{contest}", self._reports),
            Route("/labels/{board}", self._labels),
            Route("/qr", _qr_code),
            Route("/results/{contest}.{format}", self._results),
            Route("/networks/{room}.{format}", self._network),
        ]

    async def _reports(self, request: Request) -> Response:
        contest = await self._uplink.ask(ContestResults(request.path_params["contest"]), self._host())
        return page(request, "reports.html", contest=contest, steps=_steps)

    async def _labels(self, request: Request) -> Response:
        board = self._uplink.known().boards.get(request.path_params["board"])
        if board is None:
            raise KnobnetError("There is no such board.")
        return page(request, "labels.html", board=board, knobs=request.query_params.getlist("knob"))

    async def _results(self, request: Request) -> Response:
        contest, extension = check_id(request.path_params["contest"], "contest"), request.path_params["format"]
        return await self._download(ExportResults(contest, extension), f"{contest}.{extension}")

    async def _network(self, request: Request) -> Response:
        room, extension = check_id(request.path_params["room"], "room"), request.path_params["format"]
        command = ExportRoom(room, f".{extension}", as_imported="as-imported" in request.query_params)
        return await self._download(command, f"{room}.{extension}")

    async def _download(self, command: Command[bytes], filename: str) -> Response:
        """The service refuses an extension that it does not write, so only a plain name reaches the header."""
        file = await self._uplink.ask(command, self._host())
        headers = {"content-disposition": f'attachment; filename="{filename}"'}
        return Response(file, headers=headers, media_type="application/octet-stream")

    def _host(self) -> Actor:
        return host_actor(self._uplink.known())


async def _qr_code(request: Request) -> Response:
    code = segno.make_qr(request.query_params.get("url", "")[:_LONGEST_URL])
    picture = io.BytesIO()
    code.save(picture, "svg", scale=8, border=2, light="white")
    return Response(picture.getvalue(), media_type="image/svg+xml")


def _steps(curve: Curve, seconds: float, highest: float) -> str:
    """An SVG path in a box of 100 by 100: the loss stays level until the next move, and to the round's end."""
    points = [(100 * min(1, at / (seconds or 1)), 100 - 100 * min(1, loss / (highest or 1))) for at, loss in curve]
    return f"M0 {points[0][1]:.1f}" + "".join(f"H{x:.1f}V{y:.1f}" for x, y in points) + "H100" if points else ""
