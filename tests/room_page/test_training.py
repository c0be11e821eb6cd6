"""The trainer's controls on a phone."""

import re

from playwright.sync_api import expect

from knobnet_shared.allowance import Budget
from knobnet_shared.commands.classroom import SetPermits
from knobnet_shared.commands.rooms import SwitchChallenge
from tests.room_page.pages import loss
from tests.screens.audit import findings
from tests.support.browser import PHONE
from tests.support.waiting import wait_for

_LAST_HEIGHTS = """(canvas, names) => names.map((name) => {
    const colour = getComputedStyle(canvas).getPropertyValue(name).trim();
    const wanted = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    for (let x = width - 1; x >= 0; x--)
        for (let y = 0; y < height; y++) {
            const pixel = data.subarray(4 * (y * width + x));
            if (pixel[3] > 200 && wanted.every((value, at) => Math.abs(pixel[at] - value) < 8)) return 1 - y / height;
        }
})"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def open_train(room, budget=None):
    room.system.call(SetPermits(("train",), room.id, budget))
    page = room.play(**PHONE)
    press(page, "Train")
    return page


def test_a_phone_overfits_sees_the_curves_part_and_returns_to_the_best_epoch(make_room):
    page = open_train(make_room("noisy-circle"))
    chart, verdict = page.get_by_test_id("epoch-chart"), page.get_by_test_id("train-verdict")
    press(page, "Play")
    expect(page.get_by_test_id("epoch")).to_have_text("Epoch 500", timeout=120_000)
    expect(verdict).to_contain_text("Overfitting")
    expect(page.get_by_test_id("solved")).to_be_hidden()
    expect(chart).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_test_id("surface")).to_be_in_viewport(ratio=0.9)
    training_height, test_height = chart.evaluate(_LAST_HEIGHTS, ["--accent", "--negative"])
    assert test_height - training_height > 0.5
    best_epoch, overfitted = int(re.search(r"\d+", verdict.inner_text())[0]), loss(page)
    assert 10 < best_epoch < 150

    press(page, "Return to the best epoch")
    expect(verdict).to_contain_text(f"Back at epoch {best_epoch},")
    expect(page.get_by_test_id("solved")).to_be_visible()
    assert loss(page) > 2 * overfitted  # worse on what it had learnt by heart


def test_a_phone_compares_two_runs_until_its_work_is_spent(make_room):
    page = open_train(make_room("noisy-circle"), Budget(seconds=None, work=105 * (32 + 1000)))
    start = loss(page)
    press(page, "One step")
    expect(page.get_by_text("96.8% of the work left")).to_be_visible()
    press(page, "Undo training")
    wait_for(lambda: loss(page) == start)
    press(page, "Raise learning rate")
    expect(page.get_by_role("spinbutton", name="Learning rate")).to_have_value("0.03")
    press(page, "Play")
    expect(page.get_by_text("work for training is used up")).to_be_visible()
    page.get_by_text("Compare runs (2)").tap()
    rows = page.get_by_role("table", name="Training runs").get_by_role("row")
    expect(rows.nth(1).get_by_role("cell")).to_contain_text(["2", "2-8-8-1 Tanh", "0.03", "10"])
    expect(rows.nth(2).get_by_role("cell")).to_contain_text(["1", "2-8-8-1 Tanh", "0.01", "0"])
    page.get_by_text("More settings").tap()
    assert findings(page) == []
    press(page, "Train")
    expect(page.get_by_text("The training budget is used up")).to_be_visible()


def test_a_world_is_trained_in_generations(make_room):
    room = make_room("balance")
    page = open_train(room)
    expect(page.get_by_role("button", name="Raise mutation")).to_be_in_viewport(ratio=0.99)
    press(page, "One step")
    expect(page.get_by_test_id("epoch")).to_have_text("Generation 1")
    expect(page.locator(".train-settings .field:visible > span")).to_have_text(["Population", "Mutation"])
    page.get_by_text("More settings").tap()
    page.get_by_text("Compare runs (1)").tap()
    expect(page.get_by_role("spinbutton", name="Generations")).to_be_visible()
    expect(page.get_by_role("columnheader")).to_have_text(["Run", "Network", "Generations", "Loss"])

    room.system.call(SwitchChallenge(room.id, "circle"))
    expect(page.get_by_test_id("epoch")).to_have_text("Epoch 0")


def test_on_a_phone_the_trainer_and_the_builder_take_the_place_of_the_knobs(make_room):
    room = make_room("noisy-circle")
    room.system.call(SetPermits(("build", "train"), room.id))
    page = room.play(**PHONE)
    knob = page.get_by_test_id("knob-weight")
    press(page, "Train")
    for part in (page.get_by_test_id("surface"), page.get_by_test_id("epoch-chart"), page.get_by_text("More settings")):
        expect(part).to_be_in_viewport(ratio=0.9)
    expect(knob).to_be_hidden()
    press(page, "Show the knobs")
    expect(knob).to_be_in_viewport(ratio=0.99)
    press(page, "Hide the knobs")
    expect(knob).to_be_hidden()

    press(page, "Build")
    for name in ("Add a hidden layer", "x²"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=0.99)
    press(page, "Build")
    expect(knob).to_be_in_viewport(ratio=0.99)
