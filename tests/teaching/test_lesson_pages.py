"""A first visit, a teacher's lesson and a class's progress, in Chromium, on a running system."""

import csv

from openpyxl import load_workbook
from PIL import Image
from playwright.sync_api import expect

from knobnet_shared.commands.classroom import NewClass
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.commands.teaching import StartLesson
from tests.dashboard.host_page import click, go
from tests.room_page.pages import region
from tests.support.browser import PHONE
from tests.teaching.learning import NEURON

RULE = "Solved when every output is within 0.15 of its target."


def fit_the_line(board):
    board.tune(0, "weight", [0, 0], 2)
    board.tune(0, "bias", [0], -1)


def test_a_learner_with_no_class_goes_from_the_first_card_to_a_tick_and_the_next_lesson(system, open_page):
    page = open_page(system.links["host"], viewport={"width": 1280, "height": 720})
    for part in (page.get_by_text(RULE), region(page, "First steps"), region(page, "Coach")):
        expect(part).to_be_in_viewport(ratio=0.99)
    click(page, "Start lesson 1")
    lesson = region(page, "Lesson")
    expect(lesson).to_contain_text(RULE)
    expect(region(page, "First steps")).to_be_hidden()
    board = system.board("pi")
    fit_the_line(board)
    click(page, "Turn the bias up")
    expect(lesson).to_contain_text("✓ Done")
    board.close()
    go(page, "Lessons")
    expect(page.get_by_role("button", name="A neuron, finished")).to_be_visible()
    click(page, "Negation")
    expect(lesson).to_contain_text("Lesson 2 of")
    expect(region(page, "Coach")).to_be_in_viewport(ratio=0.99)


def test_a_phone_declines_the_card_for_good_gets_stuck_and_is_led_out(system, open_page):
    page = open_page(system.links["play"], **PHONE)
    click(page, "Not now")
    page.reload()
    coach = region(page, "Coach")
    expect(coach).to_contain_text("Turn a knob")
    expect(region(page, "First steps")).to_be_hidden()
    board = system.board("pi")
    for unit in range(2):
        board.tune(0, "bias", [unit], -3)
        board.tune(1, "weight", [0, unit], 0)
    board.tune(1, "bias", [0], 0.5)
    expect(coach).to_contain_text("You are stuck")
    click(page, "Show the way out")
    expect(coach).to_contain_text("moves to go")


def test_a_teachers_lesson_shows_its_picture_and_asks_nothing_of_other_sites(make_room):
    room = make_room()
    folder = room.system.data.lessons
    folder.mkdir(exist_ok=True)
    Image.new("RGB", (30, 20)).save(folder / "line.png")
    text = "![A line](line.png) <u>HTML</u> ![Far away](http://elsewhere.test/a.png)"
    (folder / "zz-mine.toml").write_text(NEURON.replace("That is all it does.", text), "utf-8")
    page, asked = room.play(**PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    room.system.call(StartLesson(room.id, "zz-mine"))
    lesson = region(page, "Lesson")
    expect(lesson.get_by_role("img", name="A line")).to_have_js_property("naturalWidth", 30)
    expect(lesson).to_contain_text("<u>HTML</u> Far away")
    expect(lesson.locator("strong")).to_have_text(["weight", "bias", "loss"])
    assert all(url.startswith((room.system.url, "data:", "blob:")) for url in asked)


def test_with_no_hints_the_lesson_on_backpropagation_has_the_panel_that_it_names(make_room):
    room = make_room()
    room.system.call(SetHints("off", room.id))
    page = room.play(**PHONE)
    room.system.call(StartLesson(room.id, "11-backpropagation"))
    expect(region(page, "Lesson")).to_contain_text("read case 3 under Forward pass")
    click(page, "Forward pass")
    expect(region(page, "Forward pass").get_by_label("Case")).to_be_visible()


def test_an_answer_goes_from_a_phone_to_the_chart_the_downloads_and_the_command_line(system, open_page, tmp_path):
    host, phone = open_page(system.links["host"]), open_page(system.links["play"], **PHONE)
    system.call(StartLesson("main", "01-neuron"))
    lesson = region(phone, "Lesson")
    expect(lesson).to_be_visible()
    fit_the_line(system.board("pi"))
    click(phone, "Turn the weight up")
    expect(lesson).to_contain_text("No. That tilts the line")
    click(phone, "Turn the bias up")
    expect(lesson).to_contain_text("Right. The bias is added")

    go(host, "Lessons")
    bars, row = region(host, "Answers").get_by_role("listitem"), host.get_by_role("row").filter(has_text="Player 1")
    expect(bars).to_have_text(["Turn the weight up1", "Turn the bias up0", "Turn the bias down0"])
    host.get_by_label("Show what is right").check()
    expect(bars.nth(1)).to_contain_text("✓")
    expect(row.get_by_role("img")).to_have_accessible_name("finished")
    click(host, "Answers")
    expect(row.get_by_role("cell").first).to_have_text("0/1")
    for label, name in [("Download CSV", "page.csv"), ("Download for Excel", "page.xlsx")]:
        with host.expect_download() as download:
            click(host, label)
        download.value.save_as(tmp_path / name)
    assert load_workbook(tmp_path / "page.xlsx")["Answers"]["D2"].value == "Turn the weight up"

    system.call(NewClass("7b"))
    assert [each["name"] for each in system.cli_json("class", "progress")["students"]] == ["pi"]
    report = system.cli_json("class", "progress", "--class", "class 1", "--csv", tmp_path / "command.csv")
    work = {each["name"]: each["lessons"]["01-neuron"] for each in report["students"]}
    assert (work["Player 1"]["finished"], work["Player 1"]["answers"][0]["tries"], work["pi"]["moves"]) == (True, 2, 2)
    table = (tmp_path / "command.csv").read_text("utf-8-sig")
    assert table == (tmp_path / "page.csv").read_text("utf-8-sig")
    assert [each["1. A neuron"] for each in csv.DictReader(table.splitlines())] == ["finished"] * 2
    assert "There is no class '9c'" in system.cli("class", "progress", "--class", "9c", check=False).stderr
