"""The guide and the panels, in Chromium, on a running system."""

import csv
import re

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import MoveBoard
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import StartLesson
from tests.dashboard.host_page import click, go
from tests.room_page.pages import expect_lcd, expect_value, region, tag, wait_for_loss
from tests.support.browser import PHONE, on_classroom_network


def open_panel(page, title):
    click(page, title)
    return region(page, title)


def test_a_phone_gets_the_lesson_the_hint_and_the_curve_and_goes_on_to_the_next_lesson(make_room):
    room = make_room()
    room.system.call(SetHints("full", room.id))
    page = room.play(on_classroom_network, **PHONE)
    open_panel(page, "Lessons").get_by_role("button", name="The gradient").click()
    lesson, coach = region(page, "Lesson"), region(page, "Coach")
    expect(lesson).to_contain_text("The slope where you stand is the gradient.")
    expect(region(page, "Outputs against targets")).to_be_hidden()
    expect(page.get_by_role("img", name="It is lowest, 3.6100, at 2.00.")).to_be_visible()
    assert (
        page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)") < 300_000
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    page.get_by_test_id("knob-weight").press("PageUp")
    expect(coach).to_contain_text("Turn w1.1.1 up to 2.00")
    for _ in range(3):
        page.get_by_test_id("knob-weight").press("PageUp")
    expect(coach).to_contain_text("Next: b1.1 to −1.00")
    coach.get_by_role("button", name="Go to that knob").click()
    expect_lcd(page, "to -1.00")
    expect(page.get_by_text("Loss as b1.1 turns")).to_be_visible()
    room.board().tune(0, "bias", [0], -1)
    click(page, "It turns it up a little")
    expect(lesson).to_contain_text("✓ Done")
    lesson.get_by_role("button", name="Next: Backpropagation").click()
    expect(region(page, "Backpropagation")).to_contain_text("Blame in layer 2")


def test_the_forward_pass_goes_by_keyboard_and_its_question_is_checked(make_room, open_page):
    room = make_room()
    room.system.call(StartLesson(room.id, "07-forward-pass"))
    page = open_page(room.link("player"))
    panel, lesson = region(page, "Forward pass"), region(page, "Lesson")
    expect(panel).to_contain_text("1 of 6")
    for stage in ["0.01 × 1 + 0.05 × 2 + 0.09 × 3 + 0.13 = 0.51", "tanh(0.72) = 0.616909", "0.691137", "0.507952"]:
        panel.get_by_role("button", name="Next").press("ArrowRight")
        expect(panel).to_contain_text(stage)
    for answer, verdict in [("0.58", "Not 0.58. Try again."), ("0,44", "✓ Goal reached")]:
        lesson.get_by_role("textbox").fill(answer)
        lesson.get_by_role("textbox").press("Enter")
        expect(lesson).to_contain_text(verdict)


def test_backpropagation_lights_its_path_and_leaves_with_the_hints(make_room):
    room = make_room("negation")
    room.system.call(SetHints("direction", room.id))
    board = room.board()
    for layer, weight in enumerate((0.5, 2)):
        board.tune(layer, "weight", [0, 0], weight)
        board.tune(layer, "bias", [0], 0)
    page = room.view()
    expect(open_panel(page, "Loss curve")).to_contain_text("Loss as w1.1.1 turns")
    panel = open_panel(page, "Backpropagation")
    panel.get_by_label("Case").select_option(index=2)
    lit = page.locator("[data-param].is-lit")
    for working, edges in [("2 × (2 − (−2)) = 8", 0), ("2 × 8 = 16", 1), ("16 × 2 = 32", 2)]:
        expect(panel).to_contain_text(working)
        expect(lit).to_have_count(edges)
        panel.get_by_role("button", name="Next").click()
    expect(panel).to_contain_text("turning w1.1.1 down lowers the loss")

    for layer in range(2):
        board.tune(layer, "bias", [0], -3 + 1.5 * layer)
    expect(region(page, "Coach")).to_contain_text("Turn b1.1 up until it wakes.")
    room.system.call(SetHints("off", room.id))
    for gone in (panel, region(page, "Coach"), page.get_by_role("button", name="Loss curve"), lit):
        expect(gone).to_be_hidden()


def test_only_the_worksheet_is_printed_and_its_key_only_with_hints(make_room):
    room = make_room("forward-pass")
    page = room.view()
    panel = open_panel(page, "Worksheet")
    expect(panel).to_contain_text("w1.2.3 = 0.1")
    expect(panel.get_by_label("Answer key")).to_be_hidden()
    expect(panel).not_to_contain_text("0.492048")
    room.system.call(SetHints("full", room.id))
    panel.get_by_label("Answer key").check()
    expect(panel).to_contain_text("0.492048")
    page.evaluate("() => { window.print = () => {}; }")  # there is no printer to wait for
    click(page, "Print")
    page.emulate_media(media="print")
    expect(page.get_by_role("heading", level=2)).to_have_text(
        ["The forward pass: by hand", "The forward pass: answer key"]
    )


def test_the_worksheet_follows_the_selected_weight_and_nine_weights_fit_on_one_page(shared_system, open_page):
    shared_system.call(SwitchChallenge("main", "nand"))
    page = open_page(shared_system.links["host"])
    panel = open_panel(page, "Worksheet")
    for label in ("w2.1.2", "w1.2.1"):
        tag(page, label).click()
        expect(panel).to_contain_text(f"Gradient of {label}")
    page.evaluate("() => { window.print = () => {}; }")
    for paper in ("A4", "Letter"):
        click(page, "Print")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_replay_shows_who_moved_marks_the_breakthrough_and_downloads(make_room):
    room = make_room("neuron")
    page, board = room.play(), room.board()
    losses = [board.tune(0, *move)["loss"] for move in [("weight", [0, 0], 0.1), ("bias", [0], -1), ("bias", [0], 3)]]
    panel = open_panel(page, "Replay")
    expect(panel).to_contain_text("3 moves so far")
    panel.get_by_role("button", name="Breakthrough").click()
    expect(panel).to_contain_text(f"Move 2 of 3. {board.id} set b1.1 from 0.90 to −1.00.")
    wait_for_loss(page, losses[1])
    panel.get_by_role("slider").press("ArrowLeft")
    wait_for_loss(page, losses[0])
    expect(page.get_by_role("img", name="The loss went")).to_have_accessible_name(
        re.compile(rf"to {losses[0]:.4f} in 0:0")
    )
    lcd, members = page.get_by_test_id("lcd"), page.get_by_role("list", name="Boards").get_by_role("listitem")
    expect(lcd).to_have_text(re.compile(rf"w1.1.1 \+0.10\s+Loss {losses[0]:.4f}"))
    expect(page.get_by_test_id("knob-weight")).to_have_attribute("aria-valuenow", "0.1")
    expect(members).to_have_text([re.compile(f"{board.id}w1.1.1 0.101 move ")])
    expect(panel.get_by_role("button", name="Continue from here")).to_be_hidden()
    click(page, "Back to live")
    wait_for_loss(page, losses[2])
    expect(lcd).to_contain_text(f"Loss {losses[2]:.3f}")
    expect(members).to_have_text([re.compile("you"), re.compile("3 moves")])
    with page.expect_download() as download:
        click(page, "Download CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["parameter"] for row in rows] == ["w1.1.1", "b1.1", "b1.1"]


def test_the_first_lesson_shows_a_phone_its_line_and_its_knob_at_once(system, open_page):
    system.call(StartLesson("main", "01-neuron"))
    phone = open_page(system.links["play"], **PHONE)
    expect(region(phone, "Lesson")).to_be_visible()
    for part in (region(phone, "Picture"), phone.get_by_test_id("knob-weight")):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_host_sends_the_class_sees_who_finished_races_and_continues_from_a_move(system, open_page):
    quick, _ = system.board("quick"), system.board("slow")
    page = open_page(system.links["host"])
    go(page, "Lessons")
    click(page, "Send the class")
    marks = {name: page.get_by_role("row").filter(has_text=name).get_by_role("img") for name in ("quick", "slow")}
    expect(marks["quick"]).to_have_accessible_name("working on it")
    quick.tune(0, "weight", [0, 0], 2)
    quick.tune(0, "bias", [0], -1)
    expect(marks["quick"]).to_have_accessible_name("finished")
    expect(marks["slow"]).to_have_accessible_name("working on it")

    system.call(MoveBoard("quick", "main"))
    go(page, "Room")
    open_panel(page, "Lessons").get_by_role("button", name="Leave the lessons").click()
    for value in (1, -3):
        quick.tune(0, "weight", [0, 0], value)
    race = open_panel(page, "Race")
    click(page, "Start the race")
    expect(race).to_contain_text("Gradient descent is ahead.")
    expect(region(page, "Loss over time").get_by_text("gradient descent")).to_be_visible()

    replay = open_panel(page, "Replay")
    expect(replay).to_contain_text("2 moves so far")
    replay.get_by_role("slider").press("ArrowLeft")
    click(page, "Continue from here")
    expect(replay).to_contain_text("1 move so far")
    expect(replay.get_by_label("Run").locator("option:checked")).to_contain_text("from move 1 of run")
    expect_value(page, "w1.1.1", 1)


def test_the_host_finds_backpropagation_behind_the_hints(system, open_page):
    page = open_page(system.links["host"])
    open_panel(page, "Gradients").get_by_role("button", name="Show them").click()
    expect(region(page, "Backpropagation")).to_be_visible()
