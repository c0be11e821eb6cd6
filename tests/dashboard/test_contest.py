"""Whole contests, from the host's page, with phones and wired boards."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from knobnet import challenge
from knobnet_shared.commands.classroom import MakeLink, RenameBoard, SendClass, SetClass
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.workshop import AddChallenge, RemoveChallenge
from tests.dashboard.host_page import choose_in_streamlit, click, go
from tests.dashboard.web_client import AWKWARD_NAMES
from tests.support.browser import PHONE, on_classroom_network
from tests.support.waiting import wait_for

ENCODERS = {"knobs": ["encoder", "encoder", "pot"], "layout": "classic"}
NEGATION = [(0, "weight", (0, 0), 1), (0, "bias", (0,), 0), (1, "weight", (0, 0), -1), (1, "bias", (0,), 0)]
XOR = [
    *((0, "weight", (unit, source), 1) for unit in (0, 1) for source in (0, 1)),
    *[(0, "bias", (0,), 0), (0, "bias", (1,), -1)],
    *[(1, "weight", (0, 0), 1), (1, "weight", (0, 1), -2), (1, "bias", (0,), 0)],
]


def dial(board, moves):
    for layer, kind, index, value in moves:
        lcd = board.cursor(layer, kind, index)
        if steps := round((value - lcd["value"]) / lcd["grid"][2]):
            assert board.step(int(kind == "bias"), steps)["value"] == pytest.approx(value)


def dial_on_phone(phone, start, moves):
    """For layers of one weight and one bias."""
    for before, (_, kind, _, value) in zip(start, moves, strict=True):
        knob, steps = phone.get_by_test_id(f"knob-{kind}"), round((value - before) / 0.05)
        for size, count in zip(("Shift+", ""), divmod(abs(steps), 10), strict=True):
            for _ in range(count):
                knob.press(size + ("ArrowUp" if steps > 0 else "ArrowDown"))
        phone.get_by_test_id("knob-mode").click()
        expect(phone.get_by_test_id("lcd")).to_have_text(re.compile("^b" if kind == "weight" else "^w"))
        if kind == "bias":
            phone.get_by_test_id("button-layer_next").click()


def leaders(page):
    """The leaderboard's teams, from the top of the screen down."""
    rows = page.locator("[data-testid=standing]").evaluate_all(
        "rows => rows.map((row) => [row.getBoundingClientRect().top, row.querySelector('.row-team').textContent])"
    )
    return [team for _, team in sorted(rows)]


def test_two_rounds_with_a_phone_and_boards_survive_the_service_being_killed(
    school, wired, open_page, host, class_view
):
    phones, makers, idle = teams = AWKWARD_NAMES[:3]
    projector = open_page(school.links["host"])
    go(projector, "Contests")
    projector.get_by_role("button", name="Clear all").click()
    for title in ("Negation", "XOR"):
        choose_in_streamlit(projector, "Rounds, in order", title)
        projector.keyboard.press("Escape")
    projector.get_by_label("Teams, one on each line").fill("\n".join(teams))
    click(projector, "Open the lobby")
    code = projector.get_by_test_id("join-code").inner_text()

    school.call(SetClass(joining="pick"))
    rooms = {room["name"]: room["id"] for room in class_view(lambda view: view["joining"] == "pick")["rooms"].values()}
    phone = open_page(on_classroom_network(f"{school.url}/j/{code}"), **PHONE)
    phone.get_by_label("Your name").fill("Zoë 🎛")
    phone.get_by_text(phones, exact=True).click()
    click(phone, "Join")
    board, slow = wired("pi-1", rooms[makers], **ENCODERS), wired("pi-2", rooms[idle], **ENCODERS)
    expect(projector.locator(".name-chip")).to_have_text(["Zoë 🎛", "pi-1", "pi-2"])
    remote = open_page(f"{school.url}/v/{school.call(MakeLink('viewer', contest='contest-1')).result['token']}")
    expect(remote.get_by_test_id("contest-phase")).to_have_text("Lobby")
    assert code not in remote.content()
    assert remote.get_by_role("button", name="Start").count() == 0
    assert board.step(0, 5)["value"] == slow.lcd["value"]  # the same start, and nothing moves yet

    click(projector, "Start")
    expect(projector.get_by_role("button", name="Pause")).to_be_visible()
    dial_on_phone(phone, host.live("/host").watch(f"rooms/{rooms[phones]}/frame")["weights"], NEGATION)
    expect(remote.locator(".solved")).to_have_count(1)
    dial(board, NEGATION)
    expect(remote.locator(".solved")).to_have_count(2)
    wait_for(lambda: leaders(remote) == teams)
    click(projector, "End round")
    click(projector, "Yes")

    click(projector, "Next round")
    click(projector, "Pause")
    expect(remote.get_by_test_id("contest-phase")).to_have_text("Paused")
    click(projector, "+1 minute")
    expect(remote.get_by_role("timer")).to_have_text(re.compile("5:(?!00)|6:00"))
    click(projector, "Resume")
    expect(projector.get_by_role("button", name="Pause")).to_be_visible()
    dial(board, XOR[:5])
    seen = [len(board.lcds), len(slow.lcds)]
    school.kill("service")
    wait_for(lambda: len(board.lcds) > seen[0] and len(slow.lcds) > seen[1])
    dial(board, XOR[5:])
    expect(remote.locator(".solved")).to_have_count(1)
    dial(slow, XOR)
    expect(remote.locator(".solved")).to_have_count(2)
    wait_for(lambda: leaders(projector) == [makers, idle, phones])
    click(projector, "Stop contest")
    click(projector, "Yes")

    for screen in (projector, remote, phone):
        expect(screen.get_by_test_id("podium-step")).to_contain_text([makers, phones, idle])
        assert screen.locator("img[src=x]").count() == 0
    expect(phone.get_by_test_id("own-team")).to_have_text(f"{phones}: you are 2nd of 3")
    kept, recomputed = (school.call(ContestResults("contest-1", recompute)).result for recompute in (False, True))
    assert kept == recomputed
    assert [team["team"] for team in host.get("/host/results/contest-1.json").json()["standings"]] == [
        makers,
        phones,
        idle,
    ]
    table = list(csv.DictReader(io.StringIO(host.get("/host/results/contest-1.csv").content.decode("utf-8-sig"))))
    assert [row["team"] for row in table[:3]] == [f"'{makers}", phones, idle]
    projector.goto(f"{school.url}/host/reports/contest-1")
    expect(projector.get_by_role("heading", level=1)).to_have_text([makers, phones, idle])
    moves_by_round = projector.get_by_role("row", name="Zoë 🎛").locator("td:nth-child(2)")
    expect(moves_by_round).to_have_text([re.compile(r"^[1-9]\d*$"), "0"])  # she sat out the second round


def test_a_frozen_leaderboard_says_so_and_hides_the_winner_until_the_reveal(school, wired, open_page):
    board = wired("pi", "b", **ENCODERS)
    school.call(CreateContest("Cup", ("negation",), ("a", "b"), minutes=10, freeze_minutes=9.999))
    remote = open_page(f"{school.url}/v/{school.call(MakeLink('viewer', contest='cup')).result['token']}")
    school.call(RunContest("Cup", "start"))
    expect(remote.get_by_text("Leaderboard frozen")).to_be_visible()
    dial(board, NEGATION)
    school.call(RunContest("Cup", "end"))
    expect(remote.get_by_test_id("contest-phase")).to_have_text("Round over")
    assert remote.locator(".solved").count() == 0
    school.call(RunContest("Cup", "reveal"))
    expect(remote.get_by_test_id("podium-step").first).to_contain_text(re.compile(r"\sb.*solved in"))


def test_teams_that_tie_share_a_step_of_the_podium(school, wired, open_page):
    board, *_ = (wired(f"pi-{team}", team, **ENCODERS) for team in "dabc")
    school.call(CreateContest("Cup", ("negation",), ("a", "b", "c", "d", "e"), minutes=10))
    remote = open_page(f"{school.url}/v/{school.call(MakeLink('viewer', contest='cup')).result['token']}")
    school.call(RunContest("Cup", "start"))
    expect(remote.get_by_test_id("standing")).to_have_count(5)
    dial(board, NEGATION)
    school.call(RunContest("Cup", "end"))
    expect(remote.get_by_test_id("podium-step")).to_have_text(
        [re.compile(r"\sd.*1solved in"), re.compile(r"\sa.*\sb.*\sc3 teams tied2loss")]
    )
    expect(remote.locator(".also-ran li")).to_have_text([re.compile(r"5\.\senobody joined")])


def test_the_podium_shows_long_names_whole_survives_a_reload_and_is_renamed_and_deleted(school, wired, open_page):
    teams = ("W" * 40, "神経回路網" * 8, "فريق الشبكات العصبية الاصطناعية المتميزة", "Ж" * 40)
    school.call(CreateContest("Cup", ("negation",), teams, minutes=10))
    rooms = {each["team"]: each["room"] for each in school.call(ContestResults("Cup")).result["standings"]}
    for number, team in enumerate(teams[1:3]):
        wired(f"pi-{number}", rooms[team])
        school.call(RenameBoard(rooms[team], f"pi-{number}", team))
    link = school.call(MakeLink("player", rooms[teams[0]])).result["token"]
    phone, projector = open_page(f"{school.url}/p/{link}", **PHONE), open_page(school.links["host"])
    expect(phone.get_by_test_id("lcd")).to_be_visible()
    go(projector, "Contests")
    for name in ("Start", "End round", "Yes"):
        click(projector, name)
    for screen in (phone, projector):
        expect(screen.get_by_test_id("podium-step")).to_be_visible()
        screen.reload()
        expect(screen.get_by_test_id("podium-step")).to_contain_text("3 teams tied")
        screen.wait_for_function("""() => [...document.querySelectorAll(".podium header, .finale b")].every(
            (box) => box.scrollHeight <= box.clientHeight + 2 && box.scrollWidth <= box.clientWidth + 1)""")

    click(projector, "Rename or delete")
    projector.get_by_label("Name of the contest").fill("The Final")
    click(projector, "Rename")
    expect(phone.get_by_role("heading", level=1)).to_have_text("The Final")
    projector.once("dialog", lambda question: question.accept())
    click(projector, "Rename or delete")
    click(projector, "Delete contest")
    expect(projector.get_by_role("button", name="Open the lobby")).to_be_visible()
    expect(phone.get_by_test_id("lcd")).to_be_visible()


def test_a_contest_stopped_in_its_lobby_has_no_podium(school, wired, open_page):
    wired("pi", "a")
    school.call(CreateContest("Cup", ("negation",), ("a", "b"), minutes=10))
    remote = open_page(f"{school.url}/v/{school.call(MakeLink('viewer', contest='cup')).result['token']}")
    school.call(RunContest("Cup", "stop"))
    expect(remote.get_by_text("There are no winners.")).to_be_visible()
    expect(remote.get_by_test_id("podium-step")).to_have_count(0)


def test_after_working_alone_the_class_is_offered_teams(school, wired, open_page, class_view):
    for number in range(3):
        wired(f"pi-{number}")
    school.call(SendClass("xor", "alone"))
    class_view(lambda view: len({board["room"] for board in view["boards"].values()} - {"main"}) == 3)
    page = open_page(school.links["host"])
    go(page, "Contests")
    expect(page.get_by_label("Teams, one on each line")).to_have_value("Foxes\nOwls")


LUCKY = f"""
version = 1
title = "Lucky split"
data = {{ inputs = ["x"], outputs = ["y"], cases = {[[0, step / 4] for step in range(10)]}, test = 0.1, hidden = 0.1 }}
knobs = {{ step = 0.25 }}
"""


def test_the_podium_of_a_training_contest_shows_who_fitted_the_leaderboard(school, wired, open_page):
    name = school.call(AddChallenge("", "lucky.toml"), LUCKY.encode()).result["challenge"]
    cases = challenge(name, school.data.root)
    projector = open_page(school.links["host"], viewport={"width": 1280, "height": 720})
    go(projector, "Contests")
    projector.get_by_role("button", name="Clear all").click()
    choose_in_streamlit(projector, "Rounds, in order", "Lucky split")
    projector.keyboard.press("Escape")
    choose_in_streamlit(projector, "Winner", "Best trained network")
    projector.get_by_label("Teams, one on each line").fill("public\nhidden")
    click(projector, "Open the lobby")
    expect(projector.get_by_test_id("contest-phase")).to_have_text("Lobby")
    boards = [wired(f"pi-{team}", team, **ENCODERS) for team in ("public", "hidden")]
    click(projector, "Start")
    expect(projector.get_by_role("button", name="Pause")).to_be_visible()
    for board, fitted in zip(boards, (cases.test, cases.hidden), strict=True):
        dial(board, [(0, "bias", (0,), fitted.targets.item())])
    expect(projector.locator(".row-result").filter(has_text=re.compile(r"^0(\.0+)?$"))).to_have_count(1)
    wait_for(lambda: leaders(projector) == ["public", "hidden"])
    click(projector, "Stop contest")
    click(projector, "Yes")
    expect(projector.get_by_test_id("podium-step")).to_contain_text(["hiddenup from 2nd", "publicdown from 1st"])
    school.call(RemoveChallenge(name))
