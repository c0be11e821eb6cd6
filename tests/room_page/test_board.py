"""The on-screen board, worked with mouse, wheel and keyboard."""

import re

from playwright.sync_api import expect

from tests.faults.proxy import Proxy
from tests.room_page.pages import drag, expect_lcd, expect_value, loss, middle, tag, wait_for_loss
from tests.support.waiting import wait_for

STEP, PIXELS_PER_STEP = 0.05, 6
XOR = {"w1.1.1": 1, "w1.1.2": 1, "w1.2.1": 1, "w1.2.2": 1, "b1.1": 0, "b1.2": -1, "w2.1.1": 1, "w2.1.2": -2, "b2.1": 0}


def value_of(knob):
    return float(knob.get_attribute("aria-valuenow"))


def test_dragging_a_knob_changes_the_loss_in_a_second_browser(make_room):
    room = make_room()
    player, viewer = room.play(), room.view()
    before = loss(viewer)

    drag(player, player.get_by_test_id("knob-weight"), up=20 * PIXELS_PER_STEP)

    expect_lcd(player, "w1.1.1 +1.00")
    expect_value(viewer, "w1.1.1", 1)
    assert loss(viewer) != before
    wait_for_loss(viewer, room.board().lcd["loss"])
    expect(viewer.get_by_test_id("live-loss")).to_have_count(1)
    expect(viewer.get_by_role("slider")).to_have_count(0)
    expect(viewer.get_by_role("button", name="Undo")).to_have_count(0)

    drag(viewer, tag(viewer, "w2.1.1"), up=60)
    expect(tag(viewer, "w2.1.1")).to_have_class(re.compile("has-cursor"))
    assert loss(viewer) == room.board().lcd["loss"]


def test_xor_is_solved_with_the_knobs(make_room):
    page = make_room().play()
    for label, wanted in XOR.items():
        tag(page, label).click()
        knob = page.get_by_test_id("knob-weight" if label[0] == "w" else "knob-bias")
        expect_lcd(page, f"{label} ")
        expect(knob).to_have_attribute("aria-valuetext", re.compile(f"^{label} "))
        drag(page, knob, right=round((wanted - value_of(knob)) / STEP) * PIXELS_PER_STEP)
        expect_value(page, label, wanted)

    wait_for_loss(page, 0)
    expect(page.get_by_test_id("solved")).to_be_visible()
    expect(page.locator(".room-case b")).to_have_text(["0.00", "1.00", "1.00", "0.00"])
    expect_lcd(page, "solved")


def test_every_way_of_turning_moves_by_whole_steps(make_room):
    page = make_room().play()
    knob = page.get_by_test_id("knob-weight")
    expect_value(page, "w1.1.1", 0)

    knob.press("ArrowUp")
    expect_value(page, "w1.1.1", 0.05)
    knob.press("PageDown")
    expect_value(page, "w1.1.1", -0.45)
    expect(knob).to_have_attribute("aria-valuenow", "-0.45")
    knob.hover()
    page.mouse.wheel(0, -120)
    expect_value(page, "w1.1.1", -0.4)
    page.get_by_role("button", name="Weight one step up").click()
    expect_value(page, "w1.1.1", -0.35)
    drag(page, tag(page, "w1.1.1"), up=7 * PIXELS_PER_STEP)
    expect_value(page, "w1.1.1", 0)

    network = page.get_by_role("application")
    network.press("ArrowLeft")
    expect_lcd(page, "b2.1 ")
    bias = page.get_by_test_id("knob-bias")
    expect(bias).to_have_class(re.compile("is-active"))
    before = value_of(bias)
    network.press("ArrowDown")
    expect_value(page, "b2.1", before - STEP)


def test_taking_hold_of_the_other_knob_turns_the_same_neuron(make_room):
    page = make_room().play()
    tag(page, "w1.2.2").click()
    bias = page.get_by_test_id("knob-bias")
    expect(bias).to_have_attribute("aria-valuetext", re.compile(r"^b1\.2 "))
    before = value_of(bias)

    drag(page, bias, up=10 * PIXELS_PER_STEP)
    expect_value(page, "b1.2", before + 0.5)
    expect_lcd(page, "b1.2 ")

    page.get_by_test_id("knob-mode").click()
    expect_lcd(page, "w1.2.2 ")


def test_buttons_press_short_and_long_and_repeat(make_room):
    page = make_room().play()
    page.get_by_test_id("button-param_next").click()
    expect_lcd(page, "w1.1.2 ")
    page.get_by_test_id("button-param_prev").press("Enter")
    expect_lcd(page, "w1.1.1 ")
    page.get_by_test_id("button-layer_next").click()
    expect_lcd(page, "w2.1.1 ")
    page.get_by_test_id("button-layer_prev").press("Space")
    expect_lcd(page, "w1.1.1 ")

    page.get_by_test_id("knob-weight").press("PageUp")
    expect_value(page, "w1.1.1", 0.5)
    page.mouse.move(*middle(page.get_by_test_id("button-action")))
    page.mouse.down()
    expect_value(page, "w1.1.1", 0)
    page.mouse.up()

    page.get_by_test_id("button-layer_next").focus()
    page.keyboard.down("Space")
    expect(page.get_by_text("Fine w1.1.1")).to_be_visible()
    page.keyboard.up("Space")

    page.mouse.move(*middle(page.get_by_test_id("button-param_next")))
    page.mouse.down()
    wait_for(lambda: "w1.2." in page.get_by_test_id("lcd").inner_text(), what="a second step from one press")
    page.mouse.up()


def test_typing_undo_and_redo(make_room):
    page = make_room().play()
    field = page.get_by_label("Type a value")

    for typed, complaint in [("two", "needs a number"), ("1,000", "as 1000 or as 1.000"), ("1e9", "within")]:
        field.fill(typed)
        field.press("Enter")
        expect(page.get_by_test_id("toast")).to_contain_text(complaint)
    expect_value(page, "w1.1.1", 0)

    field.fill(" −1,23 ")
    field.press("Enter")
    expect_value(page, "w1.1.1", -1.23)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect_value(page, "w1.1.1", 0)
    page.get_by_role("button", name="Redo").click()
    expect_value(page, "w1.1.1", -1.23)


def test_a_double_click_on_undo_takes_back_two_moves_and_an_error_goes_when_it_is_seen_to(make_room):
    page = make_room().play()
    knob, toast = page.get_by_test_id("knob-weight"), page.get_by_test_id("toast")
    for _ in range(3):
        drag(page, knob, up=10 * PIXELS_PER_STEP)
    expect_value(page, "w1.1.1", 1.5)
    page.get_by_role("button", name="Undo", exact=True).dblclick()
    expect_value(page, "w1.1.1", 0.5)
    answers = []
    page.on("requestfinished", answers.append)
    page.get_by_role("button", name="Undo", exact=True).evaluate("button => [button.click(), button.click()]")
    expect_value(page, "w1.1.1", 0)
    wait_for(lambda: page.evaluate("new Promise(requestAnimationFrame)") and len(answers) == 2)
    assert toast.is_hidden()  # though the second click found nothing to undo

    field = page.get_by_label("Type a value")
    for correct in (lambda: field.press("Backspace"), lambda: knob.press("ArrowUp")):
        field.fill("1.5x")
        field.press("Enter")
        field.press("End")
        expect(toast).to_be_visible()
        correct()
        assert toast.is_hidden()


def test_a_drag_holds_its_value_through_a_pause_until_the_finger_lifts(make_room):
    room = make_room()
    page, teammate = room.play(), room.board()
    x, y = middle(page.get_by_test_id("knob-weight"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 5 * PIXELS_PER_STEP)
    expect_value(page, "w1.1.1", 0.25)
    teammate.cursor(1, "weight", (0, 0))
    teammate.step(0, 1)
    for held in (expect(tag(page, "w2.1.1")).to_have_class, expect(tag(page, "w2.1.1")).not_to_have_class):
        held(re.compile("is-held"))  # so a wired board's hold, which began later, has run out
    expect(tag(page, "w1.1.1")).to_have_class(re.compile("is-held"))
    page.mouse.move(x, y - 10 * PIXELS_PER_STEP)
    page.mouse.up()
    expect_value(page, "w1.1.1", 0.5)
    expect(tag(page, "w1.1.1")).not_to_have_class(re.compile("is-held"))
    page.get_by_role("button", name="Undo", exact=True).click()
    expect_value(page, "w1.1.1", 0)


def test_keys_and_knobs_do_not_wait_for_a_slow_link(make_room):
    room = make_room()
    port = room.system.web_port
    with Proxy(port) as proxy:
        page = room.play(lambda link: link.replace(f":{port}/", f":{proxy.port}/"))
        page.get_by_role("application").focus()
        before = {label: tag(page, label).locator(".net-number").inner_text() for label in XOR}
        with proxy.weather(delay=0.15):
            for key in ["ArrowRight"] * 3:
                page.keyboard.press(key)
            expect_lcd(page, "w1.2.2 ")
            for key in ("ArrowRight", "ArrowUp"):
                page.keyboard.press(key)
            expect_value(page, "b1.1", float(before["b1.1"].replace("−", "-")) + STEP)
            page.keyboard.press("ArrowRight")
            page.get_by_test_id("knob-weight").press("ArrowUp")
            expect_value(page, "w1.2.2", float(before["w1.2.2"].replace("−", "-")) + STEP)
        page.close()


def test_a_fine_step_shows_in_the_network(make_room):
    page = make_room().play()
    field = page.get_by_label("Type a value")
    up = page.get_by_role("button", name="Weight one step up")
    place = middle(up)
    field.fill("12.505")
    field.press("Enter")
    expect(tag(page, "w1.1.1").locator(".net-number")).to_have_text("12.505")
    expect(page.locator(".board-steps b").first).to_have_text("12.505")
    assert middle(up)[0] == place[0]
    page.get_by_test_id("knob-weight").press("ArrowUp")
    expect_value(page, "w1.1.1", 12.55)
