"""What the pages say about gradients and lap times, in Chromium."""

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from tests.dashboard.host_page import click
from tests.room_page.conftest import make_room, shared_system
from tests.room_page.pages import region
from tests.support.waiting import wait_for
from tests.worlds.support import BRISK, CAREFUL

__all__ = ["make_room", "shared_system"]


def test_the_gradients_panel_says_why_there_are_none(make_room):
    page = make_room("balance").view()
    click(page, "Gradients")
    expect(region(page, "Gradients")).to_contain_text("There is no gradient here.")


def test_the_leaderboard_shows_lap_times(shared_system, open_page):
    system, teams = shared_system, {"slow": CAREFUL, "fast": BRISK, "parked": {}}
    system.call(CreateContest("laps", ("track",), tuple(teams), 5, "lap"))
    page = open_page(f"{system.url}/v/{system.call(MakeLink('viewer', contest='laps')).result['token']}")
    boards = [system.board(f"pi-{team}", team) for team in teams]
    system.call(RunContest("laps", "start"))
    wait_for(lambda: system.call(ContestResults("laps")).result["phase"] == "running")
    rows = page.get_by_test_id("standing")
    expect(rows).to_have_count(3)
    for board, wires in zip(boards, teams.values(), strict=True):
        for param, value in wires.items():
            board.cursor(param.layer, param.kind, list(param.index))
            board.step(int(param.kind == "bias"), round(value / 0.05))
    for team, result in (("fast", "21.13 s"), ("slow", "36.51 s"), ("parked", "no lap")):
        expect(rows.filter(has_text=team)).to_contain_text(result)
