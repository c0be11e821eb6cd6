"""From a turn of a knob to the car's new path, in one room and in 25.

Each room of a real `knobnet up` is on `track`, with a driver that lasts all 400 steps from each start. One board in it
turns a steering weight to and fro, 20 clicks a second, and one page's socket watches the room's episode, frame and
history. A click has arrived when a path that includes it has. Each click also waits for an LCD message with its value.
The yardstick for that is the same crowd on `xor`. The room that is alone is also measured at three clicks a second,
where a phone's share of bytes never holds a path back.
"""

import asyncio
import json
import tempfile
import time
from collections import deque
from dataclasses import dataclass, field, replace

from benchmarks.hall.audience import Page
from benchmarks.hall.crowd import EVENTS_PER_SECOND, Outcome, Turner
from benchmarks.report import Row, show
from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.rooms import SwitchChallenge
from tests.dashboard.web_client import WebClient
from tests.support.patches import take_in
from tests.support.system import System
from tests.support.waiting import wait_for

TEAMS = 25
SECONDS = 6
SINGLE_CLICKS = 3  # a second
LCD_SLACK_MS = 10  # over the yardstick's p99
_DRIVER = ("bias", [1], 6), ("weight", [0, 3], -20), ("weight", [0, 1], 20)  # clicks; the last one goes on turning
_PATIENCE_SECONDS = 20


@dataclass
class _Team:
    room: str
    turner: Turner
    page: Page
    edits: int = 0
    unseen: deque[tuple[int, float]] = field(default_factory=deque)  # an edit's number, and when it was made

    def click(self, count: int, knob: int = 0) -> None:
        self.edits += 1
        self.unseen.append((self.edits, time.monotonic()))
        self.turner.send("knob", f'"knob":{knob},"delta":{count}')


def _team(system: System, number: int) -> _Team:
    room, client = f"t{number}", WebClient(system)
    password = system.account(room, room).password
    path = f"/p/{system.call(MakeLink('player', room)).result['token']}"
    wait_for(lambda: client.get(path).status_code == 200)
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in client.http.cookies)
    feeds = tuple(f"rooms/{room}/{feed}" for feed in ("episode", "frame", "history"))
    page = Page(system.url.replace("http", "ws", 1) + f"{path}/live", cookies, feeds)
    return _Team(room, Turner(replace(system.settings.login("cli"), username=room, password=password), 0), page)


async def _watch(team: _Team, paths: Outcome) -> None:
    async with await team.page.open() as socket:
        seen: dict[str, dict[str, int]] = {}
        async for text in socket:
            take_in(seen, text)
            while (episode := seen.get(team.page.feeds[0])) and team.unseen and team.unseen[0][0] <= episode["edits"]:
                made = team.unseen.popleft()[1]
                paths.waits.append((made, time.monotonic() - made))


async def _play(system: System, teams: list[_Team], challenge: str, clicks_per_second: int) -> tuple[Outcome, Outcome]:
    """The waits for paths, and for LCD messages."""
    paths, lcds, loop, driving = Outcome(), Outcome(), asyncio.get_running_loop(), challenge == "track"

    async def catch_up() -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while any(team.turner.unanswered or (driving and team.unseen) for team in teams):
                await asyncio.sleep(0.05)

    for team in teams:
        system.call(SwitchChallenge(team.room, challenge))
        team.edits, team.unseen = 0, deque()
        loop.add_reader(team.turner.wire.socket, team.turner.listen, lcds.waits)
        for kind, index, clicks in _DRIVER if driving else ():
            team.turner.send("cursor", '"param":' + json.dumps({"layer": 0, "kind": kind, "index": index}))
            team.click(clicks, knob=int(kind == "bias"))
    watchers = [asyncio.create_task(_watch(team, paths)) for team in teams]
    await catch_up()
    await asyncio.sleep(1)
    paths.waits.clear()
    lcds.waits.clear()
    began = time.monotonic()
    for number in range(SECONDS * clicks_per_second * len(teams)):
        await asyncio.sleep(began + number / clicks_per_second / len(teams) - time.monotonic())
        beat, turn = divmod(number, len(teams))
        teams[turn].click(-1 if beat // 10 % 2 else 1)
    await catch_up()
    for watcher in watchers:
        watcher.cancel()
    await asyncio.gather(*watchers, return_exceptions=True)
    return paths, lcds


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system:
        teams = [_team(system, 0)]
        paces = {"single clicks": SINGLE_CLICKS, "steady turning": EVENTS_PER_SECOND}
        alone = {
            how: asyncio.run(_play(system, teams, "track", pace))[0].percentile(0.5) for how, pace in paces.items()
        }
        teams += [_team(system, number) for number in range(1, TEAMS)]
        usual = asyncio.run(_play(system, teams, "xor", EVENTS_PER_SECOND))[1]
        paths, lcds = asyncio.run(_play(system, teams, "track", EVENTS_PER_SECOND))
        for team in teams:
            team.turner.wire.socket.close()
    return [
        *(
            Row(f"Knob to new path, one room, {how}, median", f"{wait:.0f} ms", "", "at most 100 ms", wait <= 100)
            for how, wait in alone.items()
        ),
        Row(
            f"Knob to new path, {TEAMS} teams that all turn, p99",
            f"{paths.percentile(0.99):.0f} ms",
            f"median: {paths.percentile(0.5):.0f} ms",
            "at most 500 ms",
            paths.percentile(0.99) <= 500,
        ),
        Row(
            "Knob to LCD message meanwhile, median and p99",
            f"{lcds.percentile(0.5):.1f} and {lcds.percentile(0.99):.1f} ms",
            f"on xor: {usual.percentile(0.5):.1f} and {usual.percentile(0.99):.1f} ms",
            f"p99 at most {LCD_SLACK_MS} ms more",
            lcds.percentile(0.99) <= usual.percentile(0.99) + LCD_SLACK_MS,
        ),
    ]


if __name__ == "__main__":
    show(run())
