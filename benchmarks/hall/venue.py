"""A real `knobnet up` with a contest running in it, ready for a crowd."""

import multiprocessing
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import psutil

from benchmarks.hall import audience, crowd
from benchmarks.hall.audience import PROBE_TEAM, Page
from benchmarks.hall.crowd import ROOM_SIZE, Outcome
from knobnet.launcher.run_state import run_folder
from knobnet_shared.commands.classroom import AddBoard, MakeLink
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.settings import Login
from tests.dashboard.web_client import WebClient
from tests.support.system import System
from tests.support.waiting import wait_for


class Venue:
    def __init__(self, system: System, helpers: ProcessPoolExecutor, boards: int) -> None:
        self.system, self.helpers = system, helpers
        self.teams = [f"t{number}" for number in range(-(-boards // ROOM_SIZE))]
        system.call(CreateContest("hall", ("xor",), (*self.teams, PROBE_TEAM), 120))
        self.logins = [self.account(f"b{number}", self.teams[number // ROOM_SIZE]) for number in range(boards)]
        self.probe = system.account(PROBE_TEAM, PROBE_TEAM)
        self.leaderboard = self.page(MakeLink("viewer", contest="hall"), "contests/hall")

    def page(self, link: MakeLink, *feeds: str) -> Page:
        client, token = WebClient(self.system), self.system.call(link).result["token"]
        path = f"/{'v' if link.role == 'viewer' else 'p'}/{token}"
        wait_for(lambda: client.get(path).status_code == 200)
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in client.http.cookies)
        return Page(self.system.url.replace("http", "ws", 1) + f"{path}/live", cookies, feeds)

    def phone(self, room: str) -> Page:
        return self.page(MakeLink("player", room), *(f"rooms/{room}/{feed}" for feed in ("layout", "frame", "history")))

    def start(self, viewers: int) -> None:
        """Half of the viewers have the leaderboard open, and half a team's room."""
        rooms = [self.phone(self.teams[number % len(self.teams)]) for number in range(viewers // 2)]
        self.pages = [self.leaderboard] * (viewers - len(rooms)) + rooms
        self.system.call(RunContest("hall", "start"))
        wait_for(lambda: self.system.call(ContestResults("hall")).result["phase"] == "running")

    def play(self, seconds: float) -> tuple[Future[Outcome], Future[Outcome]]:
        """The knobs' waits, and the leaderboard's."""
        return (
            self.helpers.submit(crowd.turn_knobs, self.logins, seconds),
            self.helpers.submit(audience.watch, self.pages, self.probe, seconds),
        )

    def usage(self) -> dict[str, tuple[float, float]]:
        """Each part's CPU seconds so far, and its memory in MB."""
        parts: dict[str, psutil.Process] = {name: self.system.part(name) for name in ("broker", "service", "dashboard")}
        return {name: (sum(part.cpu_times()[:2]), part.memory_info().rss / 1e6) for name, part in parts.items()}

    def account(self, board: str, room: str) -> Login:
        password = self.system.call(AddBoard(board, room)).result["password"]
        return replace(self.system.settings.login("cli"), username=board, password=password)


@contextmanager
def venue(boards: int) -> Iterator[Venue]:
    with (
        tempfile.TemporaryDirectory() as folder,
        System(folder) as system,
        ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as helpers,
    ):
        with (run_folder(system.data) / "acl").open("a") as acl:  # read again with the new accounts
            acl.write("pattern readwrite echo/#\n")
        yield Venue(system, helpers, boards)
