"""The play page on a phone, alone and in a contest."""

import re

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import ShareRoom
from knobnet_shared.commands.teaching import StartLesson
from tests.room_page.pages import expect_lcd, expect_value, middle, overlapping_values, region
from tests.service.rig import XOR
from tests.support.browser import PHONE, on_classroom_network
from tests.support.waiting import wait_for

ESSENTIALS = (".room-goal", "[data-testid=live-loss]", ".net-diagram", ".room-cases", ".board-lcd", ".board-buttons")


def swipe(page, locator, up):
    x, y = middle(locator)
    touch = page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up * share}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_one_screen(page):
    for essential in ESSENTIALS:
        expect(page.locator(essential)).to_be_in_viewport(ratio=0.99)


def test_a_phone_on_an_insecure_origin_plays_on_one_light_screen(make_room):
    page = make_room().play(on_classroom_network, **PHONE | {"viewport": {"width": 390, "height": 720}})
    assert not page.evaluate("isSecureContext")
    expect_one_screen(page)

    swipe(page, page.get_by_test_id("knob-weight"), up=60)
    expect_value(page, "w1.1.1", 0.5)
    page.get_by_test_id("button-param_next").tap()
    expect_lcd(page, "w1.1.2 ")
    assert page.evaluate("scrollY") == 0

    entries = "performance.getEntries().filter(entry => entry.decodedBodySize)"
    fetched = dict(page.evaluate(f"{entries}.map(entry => [entry.name, entry.decodedBodySize])"))
    assert 50_000 < sum(fetched.values()) < 300_000
    assert not [name for name in fetched if re.search("surface|heat-map|neuron-pictures", name)]

    page.locator(".room-picture").scroll_into_view_if_needed()
    expect(page.get_by_test_id("surface")).to_have_attribute("data-version", re.compile(r"\d"))


def test_names_stay_text_and_shares_and_contributions_show(make_room):
    room = make_room()
    page, board = room.play(**PHONE), room.board()
    name = "<img src=x onerror=alert(1)> Zoë 🎛"
    page.get_by_role("button", name="Change my name").click()
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Save").click()
    own = page.locator(".room-members li").first
    expect(own).to_contain_text(f"{name} (you)")
    expect(page.locator(".room img")).to_have_count(0)

    before = board.lcd["loss"]
    after = board.tune(1, "bias", (0,), 0.3)["loss"]
    expect(page.locator(f'[data-board="{board.id}"]')).to_contain_text(f"1 move · loss ▼ {before - after:.4f}")

    room.system.call(ShareRoom(room.id, "neurons"))
    expect(own).to_contain_text("Owns")
    expect(page.get_by_title(f"Belongs to {board.id}").first).to_be_visible()


def test_a_contest_from_the_lobby_to_the_result(make_room):
    room, rivals = make_room(), make_room()
    page, viewer = room.play(**PHONE), room.view(**PHONE)
    clock = page.get_by_test_id("clock")
    contest = room.system.call(CreateContest(f"cup-{room.id}", ("test-xor",), (rivals.id, room.id), 10)).result[
        "contest"
    ]
    expect(clock).to_have_text("Waiting for the start")
    expect(page.get_by_test_id("notice")).not_to_be_empty()
    expect(page.get_by_label("Type a value")).to_be_disabled()
    expect(page.get_by_label("Type a value")).to_have_attribute("placeholder", "No typing")

    room.system.call(RunContest(contest, "start"))
    expect(page.get_by_test_id("countdown")).to_have_text(re.compile("[1-5]"))
    expect(clock).to_have_text(re.compile(r"^9:\d\d$"))
    expect(viewer.get_by_test_id("curtain")).to_contain_text("sealed")
    expect(viewer.locator(".net-value")).to_have_count(0)
    expect_one_screen(page)

    page.locator('[data-param="b2.1"]').tap()
    expect_lcd(page, "b2.1")
    expect(page.get_by_test_id("knob-bias")).to_have_class(re.compile("is-active"))
    for _ in range(3):
        page.get_by_role("button", name="Bias one step up").tap()
    expect(page.get_by_test_id("rank")).to_have_text("1st of 2")

    room.system.call(RunContest(contest, "pause"))
    expect(clock).to_contain_text("Paused at")
    room.system.call(RunContest(contest, "stop"))
    viewer.get_by_role("button", name="Back to the room").click()
    expect(viewer.get_by_test_id("clock")).to_have_text("Final result")
    expect(viewer.get_by_test_id("rank")).to_have_text("🥇 1st of 2")
    expect(viewer.get_by_test_id("diagram")).to_be_visible()


@pytest.mark.parametrize("screen", [PHONE, {}], ids=["phone", "laptop"])
def test_among_many_wires_a_press_picks_the_one_that_it_is_on(make_room, screen):
    page = make_room("car-wiring-2").play(**screen)
    press = page.touchscreen.tap if screen else page.mouse.click
    for wire, share, name in [(1, 0.15, "w1.1.2"), (14, 0.3, "w1.3.5"), (5, 0.75, "w1.2.1"), (17, 0.75, "w1.4.3")]:
        script = """(wire, share) => {
            const {x, y} = wire.getPointAtLength(share * wire.getTotalLength()).matrixTransform(wire.getScreenCTM());
            return [x, y];
        }"""
        press(*page.locator(".net-wire").nth(wire).evaluate(script, share))
        expect_lcd(page, f"{name} ")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (360, 640), (390, 720), (390, 844), (430, 932)])
def test_the_widest_values_do_not_cover_each_other(make_room, width, height):
    room = make_room("xor")
    board = room.board()
    for param in XOR:
        board.tune(param.layer, param.kind, param.index, -1.85)
    board.close()
    page = room.play(**PHONE | {"viewport": {"width": width, "height": height}})
    expect_value(page, "b2.1", -1.85)
    wait_for(lambda: overlapping_values(page) == [])
    assert page.locator(".net-number:visible").count() >= 6


def test_a_lesson_sent_while_train_is_open_is_read_from_its_top(make_room):
    room = make_room()
    page = room.play(**PHONE)
    room.system.call(StartLesson(room.id, "13-learning-rate"))
    expect(page.get_by_test_id("epoch-chart")).to_be_visible()
    region(page, "Train").evaluate("panel => panel.scrollIntoView()")
    heading = region(page, "Lesson").get_by_role("heading")
    expect(heading).not_to_be_in_viewport()
    room.system.call(StartLesson(room.id, "14-overfitting"))
    expect(region(page, "Lesson")).to_contain_text("Lesson 14 of")
    expect(heading).to_be_in_viewport(ratio=0.99)
