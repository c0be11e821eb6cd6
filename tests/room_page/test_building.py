"""Building from a phone."""

from playwright.sync_api import expect

from knobnet_shared.allowance import Budget
from knobnet_shared.commands.classroom import SetPermits
from knobnet_shared.commands.workshop import BuildNetwork
from tests.room_page.pages import loss, region, wait_for_loss
from tests.support.browser import PHONE, on_classroom_network

SMALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 720}}


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def expect_neurons(page, *counts):
    for layer, count in enumerate([*counts, 0]):
        expect(page.locator(f'[data-neuron^="{layer}."]')).to_have_count(count)


def test_a_phone_builds_in_the_diagram_within_its_budget(make_room):
    room = make_room("circle")
    room.system.call(BuildNetwork(room.id, hidden=(2,), drop=True))
    page = room.play(on_classroom_network, **SMALL_PHONE)
    for name in ("Build", "Train", "Mistakes"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_hidden()

    room.system.call(SetPermits(("build", "train"), room.id, Budget(parameters=50)))
    tap(page, "Build")
    for _ in range(3):
        tap(page, "Add a neuron to layer 1")
    expect_neurons(page, 2, 5, 1)
    expect(page.get_by_text("21 of 50 parameters")).to_be_visible()
    tap(page, "Add a hidden layer")
    expect(page.get_by_test_id("toast")).to_have_text("That takes 51 parameters, and the budget is 50.")
    expect(page.get_by_label("Neurons in layer 2")).to_have_count(0)

    before, question = loss(page), page.get_by_role("alertdialog")
    tap(page, "Remove a neuron from layer 1")
    expect(question).to_contain_text("This drops 4 of the 21")
    tap(page, "Cancel")
    expect(page.get_by_label("Neurons in layer 1")).to_have_text("5")
    for _ in range(2):
        tap(page, "Remove a neuron from layer 1")
    expect(question).to_contain_text("This drops 8 of the 21")
    tap(page, "Go ahead")
    expect_neurons(page, 2, 3, 1)
    tap(page, "Undo change")
    expect_neurons(page, 2, 5, 1)
    wait_for_loss(page, before)

    tap(page, "x²")
    page.get_by_role("combobox", name="Activation").select_option("sigmoid")
    page.get_by_role("slider", name="Training data").fill("20")
    expect(page.get_by_text("80 training cases")).to_be_visible()
    expect_neurons(page, 3, 5, 1)
    expect(page.get_by_role("combobox", name="Activation")).to_have_value("sigmoid")

    tap(page, "Train")
    page.get_by_text("Freeze neurons").tap()
    tap(page, "Freeze neuron 1.2")
    expect(page.locator(".net-value.is-frozen")).to_have_count(4)

    room.system.call(SetPermits((), room.id))
    expect(region(page, "Train")).to_have_count(0)
    expect(page.get_by_test_id("knob-weight")).to_be_visible()


def test_a_click_on_the_confusion_matrix_leads_to_a_case_in_the_forward_pass(make_room):
    page = make_room("digits").view()
    region(page, "Outputs against targets").get_by_role("button", name="Confusion").click()
    cell = page.locator(".room-confusion button[aria-label]:enabled").first
    count, words = cell.get_attribute("aria-label").split(" ", 1)
    cell.click()
    panel = region(page, "Mistakes")
    expect(panel.get_by_role("status")).to_contain_text(f"{count} of ")
    expect(panel.get_by_role("status")).to_contain_text(f"training cases: {words}")
    panel.get_by_role("button", name="All mistakes").click()
    panel.get_by_role("button", name="Test", exact=True).click()
    expect(panel.get_by_role("status")).to_contain_text("test cases, the worst first")
    expect(panel.locator("canvas")).to_have_count(12)

    worst = panel.locator("[data-case]").first
    name = f"Test case {int(worst.get_attribute('data-case')) + 1}"
    worst.click()
    expect(region(page, "Forward pass")).to_contain_text(name)
    expect(region(page, "Forward pass")).to_contain_text("1 of ")
    page.get_by_role("button", name="Back to the mistakes").click()
    expect(panel.get_by_role("status")).to_contain_text("test cases")
