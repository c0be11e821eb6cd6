"""What must hold while the data folder takes no writes, whatever the cause."""

import time
from contextlib import ExitStack, closing

from knobnet_shared.commands.contests import CreateContest, RunContest
from tests.dashboard.web_client import WebClient
from tests.faults.pages import Page
from tests.faults.stored import StoredRoom
from tests.support.waiting import wait_for

REFUSAL = "Nothing can be saved in the data folder"
_WEIGHT = (0, "weight", [0, 0])
_HELD_SECONDS = 2.5  # spans two of the service's attempts to recover


class Outage(ExitStack):
    """A board and a page in room main, the host, and a contest that is running elsewhere."""

    def __init__(self, system):
        super().__init__()
        self.system = system
        self.board = system.board("pi", knobs=["encoder"])
        self.room = StoredRoom(system.data, "main")
        self.page = self.enter_context(closing(Page(system, "view", self.room)))
        self.host = self.enter_context(closing(WebClient(system)))
        self.host.open(system.links["host"])
        self.confirmed = []
        system.call(CreateContest("cup", ("xor",), ("red", "blue"), minutes=30))
        system.call(RunContest("cup", "start"))
        wait_for(lambda: self._contest()["phase"] == "running")

    def tune(self):
        value = len(self.confirmed) / 10_000
        reply = self.board.tune(*_WEIGHT, value, boot=self.board.boot)
        if reply["ok"]:
            self.confirmed.append(value)
        return reply

    def check_refusing(self):
        """Tunes until it is refused: while its log has room, SQLite can go on storing."""
        assert REFUSAL in wait_for(lambda: self.tune().get("error"), what="a refusal")
        wait_for(lambda: REFUSAL in (self._seen("status").get("problem") or ""), what=lambda: self.page.seen)
        wait_for(lambda: REFUSAL in (self._seen("frame").get("notice") or ""), what=lambda: self.page.seen)
        assert REFUSAL in self.host.call("/host", "MakeRoom", name="Owls")[1]["error"]
        seconds, until = self._contest()["seconds"], time.monotonic() + _HELD_SECONDS
        while time.monotonic() < until:
            lcd = self.board.step(0, 1)
            assert "Cannot save" in lcd["lines"][1]
            assert lcd["value"] == self._seen("frame")["weights"][0] == self.confirmed[-1]
            assert REFUSAL in self.tune()["error"]
        assert self._contest()["seconds"] == seconds
        self._held_at = seconds
        self._check_stored()

    def check_recovered(self):
        """Nobody touches anything until the warnings have gone."""
        self.board.wait_lcd(lambda lcd: "Cannot save" not in lcd["lines"][1])
        wait_for(
            lambda: self._seen("status").get("link") == "ready" and not self._seen("status")["problem"],
            what=lambda: self.page.seen,
        )
        wait_for(lambda: not self._seen("frame")["notice"], what=lambda: self.page.seen)
        assert self.tune()["ok"]
        wait_for(lambda: self._contest()["seconds"] < self._held_at)
        self._check_stored()
        assert "Traceback" not in self.system.output

    def kill_service(self):
        """Return once the next one has answered the board."""
        self.system.kill("service", wait=False)
        self.board.lcds.clear()
        wait_for(lambda: self._seen("status").get("link") == "no-service")
        wait_for(lambda: self._seen("status").get("link") == "ready", what=lambda: self.system.output)
        self.board.wait_lcd()

    def _check_stored(self):
        assert [move.after for move in self.room.moves()] == self.confirmed

    def _seen(self, kind):
        return self.page.seen.get(kind) or {}

    def _contest(self):
        return self.host.live("/host").watch("contests/cup")
