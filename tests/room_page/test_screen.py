"""The one screen: the network, the people, the loss, and what it says when things go wrong."""

import re

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.rooms import FreezeParams, SwitchChallenge
from knobnet_shared.commands.workshop import Race
from knobnet_shared.messages import Param
from tests.room_page.pages import Room, expect_lcd, expect_value, tag, wait_for_loss
from tests.support.waiting import wait_for

XOR = [(0, "weight", (unit, source), 1) for unit in (0, 1) for source in (0, 1)] + [
    (0, "bias", (0,), 0),
    (0, "bias", (1,), -1),
    (1, "bias", (0,), 0),
    (1, "weight", (0, 0), 1),
    (1, "weight", (0, 1), -2),
]


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_a_wired_board_shows_with_its_cursor_its_hold_and_its_success(make_room):
    room = make_room()
    page, board = room.view(), room.board()
    board.cursor(1, "weight", (0, 1))
    expect(tag(page, "w2.1.2")).to_contain_text(board.id)
    expect(page.get_by_role("heading", name="1 connected")).to_be_visible()

    def held():
        board.turn(0, 0.4 if board.seq % 2 else 0.6)
        return page.locator('[data-param="w2.1.2"].is-held').count()

    wait_for(held)
    expect(page.locator(".is-held")).to_have_count(0)

    for setting in XOR:
        board.tune(*setting)
    expect(page.get_by_test_id("celebration")).to_contain_text("Solved!")
    wait_for_loss(page, 0)
    expect_value(page, "w2.1.2", -2)
    one, minus_two = page.locator(".net-wire").nth(4), page.locator(".net-wire").nth(5)
    assert (style(one, "stroke"), style(minus_two, "stroke")) == ("rgb(11, 111, 194)", "rgb(224, 116, 0)")
    assert float(style(minus_two, "strokeWidth")[:-2]) > 1.5 * float(style(one, "strokeWidth")[:-2])
    expect(page.get_by_role("img", name=re.compile(r"The loss went from 0\.\d+ to 0\.0000"))).to_be_visible()

    room.system.call(FreezeParams(room.id, params=(Param(0, "bias", (1,)),)))
    expect(page.locator(".net-value.is-frozen")).to_have_attribute("data-param", "b1.2")
    room.system.call(Race(room.id))
    expect(page.locator(".room-legend .is-rival")).to_be_visible()
    board.close()
    expect(page.locator(f'[data-board="{board.id}"]')).to_contain_text("away")


def test_a_prediction_follows_the_knobs(make_room):
    room = make_room()
    page, board = room.view(), room.board()
    for setting in XOR:
        board.tune(*setting)
    page.get_by_label("a", exact=True).fill("0,25")
    page.get_by_label("b", exact=True).fill("0.5")
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_test_id("prediction")).to_contain_text("0.750")

    board.tune(1, "bias", (0,), 1)
    expect(page.get_by_test_id("prediction")).to_contain_text("1.750")

    page.get_by_label("b", exact=True).fill("")
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_test_id("toast")).to_contain_text("b needs a number")


def test_the_page_says_when_it_is_cut_off_and_recovers(system, open_page):
    page = Room(system, open_page, "xor").play()
    knob, banner = page.get_by_test_id("knob-weight"), page.get_by_test_id("banner")
    launcher = system.processes()[0]
    launcher.suspend()  # so that it cannot bring the service back yet
    try:
        system.kill("service", wait=False)
        expect(banner).to_contain_text("service is unreachable")
        expect(knob).to_have_attribute("aria-disabled", "true")
    finally:
        launcher.resume()
    expect(banner).to_be_hidden()
    expect(knob).to_have_attribute("aria-disabled", "false")
    before = float(knob.get_attribute("aria-valuenow"))
    knob.press("PageUp")
    expect_lcd(page, f"w1.1.1 {before + 0.5:+.2f}")


def test_the_theme_follows_the_system_until_it_is_switched(make_room):
    page = make_room().view(color_scheme="dark", reduced_motion="reduce")
    dark = style(page.locator(".room-network"), "backgroundColor")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator(".room-network")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert dark == "rgb(24, 29, 40)"
    assert style(page.get_by_test_id("solved"), "animationName") == "none"


def test_inside_streamlit_the_host_tunes_in_streamlits_theme(shared_system, open_page):
    page = open_page(shared_system.links["host"], color_scheme="dark")
    expect_lcd(page, "w1.1.1 ")
    knob = page.get_by_test_id("knob-weight")
    before = float(knob.get_attribute("aria-valuenow"))
    expect(page.locator(".room-network")).to_have_css("background-color", "rgb(24, 29, 40)")
    knob.press("PageUp")
    expect_value(page, "w1.1.1", before + 0.5)
    expect(page.get_by_test_id("live-loss")).to_have_count(1)
    page.emulate_media(color_scheme="light")
    expect(page.locator(".room-network")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_each_kind_of_challenge_fits_and_has_its_controls_labelled(make_room, size):
    room = make_room()
    page = room.play(viewport=dict(zip(("width", "height"), size, strict=True)))
    kinds = {"curve": 10, "spirals": 177, "car-wiring": 24, "digits-cnn": 610, "transformer": 71, "relu-neuron": 501}
    for challenge, parameters in kinds.items():
        room.system.call(SwitchChallenge(room.id, challenge))
        expect(page.locator(".room-network h2")).to_have_text(f"{parameters} parameters")
        expect(page.locator(".room-trial button").first).to_be_visible()
        width, height = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
        assert width <= size[0], challenge
        assert height <= size[1] or size[0] < size[1], challenge
        tree = page.locator(".room").aria_snapshot()
        assert re.search(r'- slider "', tree)
        assert not re.search(r"- (button|slider|textbox|combobox|img)(?! \")", tree), tree
