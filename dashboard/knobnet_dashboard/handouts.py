"""What the host prints or saves: reports, knob labels, results and networks."""

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.pages import page
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import host_actor
from knobnet_shared.commands import Command
from knobnet_shared.commands.contests import ContestResults, ExportResults
from knobnet_shared.commands.workshop import ExportRoom
from knobnet_shared.control import Answer
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.views import ContestView, Curve, Frame


class Handouts:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self.for_host = [
            Route("/reports/{contest}", self._reports),
            Route("/labels/{board}", self._labels),
            Route("/results/{contest}.{format}", self._results),
            Route("/networks/{room}.{format}", self._network),
        ]

    async def _reports(self, request: Request) -> Response:
        answer = await self._ask(ContestResults(request.path_params["contest"]))
        contest = TypeAdapter(ContestView).validate_python(answer.result)
        return page(request, "reports.html", contest=contest, steps=_steps)

    async def _labels(self, request: Request) -> Response:
        board = self._uplink.known().boards.get(request.path_params["board"])
        if board is None:
            raise KnobnetError("There is no such board.")
        frame = await self._uplink.peek(f"rooms/{board.room}/frame", Frame)
        knobs = next((member.knobs for member in frame.members if member.id == board.id), [])
        return page(request, "labels.html", board=board, knobs=knobs)

    async def _results(self, request: Request) -> Response:
        contest, extension = check_id(request.path_params["contest"], "contest"), request.path_params["format"]
        return await self._download(ExportResults(contest, extension), f"{contest}.{extension}")

    async def _network(self, request: Request) -> Response:
        room, extension = check_id(request.path_params["room"], "room"), request.path_params["format"]
        return await self._download(ExportRoom(room, f".{extension}"), f"{room}.{extension}")

    async def _download(self, command: Command, filename: str) -> Response:
        """The service refuses an extension that it does not write, so only a plain name reaches the header."""
        file = (await self._ask(command)).file
        headers = {"content-disposition": f'attachment; filename="{filename}"'}
        return Response(file, headers=headers, media_type="application/octet-stream")

    async def _ask(self, command: Command) -> Answer:
        return await self._uplink.submit(type(command).__name__, vars(command), host_actor(self._uplink.known()))


def _steps(curve: Curve, seconds: float, highest: float) -> str:
    """An SVG path in a box of 100 by 100: the loss stays level until the next move, and to the round's end."""
    points = [(100 * min(1, at / (seconds or 1)), 100 - 100 * min(1, loss / (highest or 1))) for at, loss in curve]
    return f"M0 {points[0][1]:.1f}" + "".join(f"H{x:.1f}V{y:.1f}" for x, y in points) + "H100" if points else ""
