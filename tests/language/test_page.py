"""The page, on the tiny model, from the host's fetch to a student's own text."""

from playwright.sync_api import expect

from tests.room_page.pages import expect_lcd
from tests.screens.audit import findings
from tests.support.browser import PHONE


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_host_fetches_the_model_and_a_student_mutes_looks_and_may_type_only_when_allowed(
    system, open_page, hub_files
):
    host = open_page(system.links["host"])
    host.get_by_label("Challenge", exact=True).select_option("language")
    host.get_by_text("I have its files").click()
    host.get_by_label("Folder with").fill(str(hub_files.parent / "missing"))
    press(host, "Take it from there")
    expect(host.get_by_role("dialog")).to_contain_text("There is no folder")
    host.get_by_label("Folder with").fill(str(hub_files))
    press(host, "Take it from there")
    expect(host.get_by_test_id("tokens")).to_contain_text("Once·upon·a")

    phone = open_page(system.links["play"], **PHONE)
    words, head = phone.get_by_test_id("next-words"), phone.locator('[data-param="w4.3"]')
    expect(words).to_contain_text("%")
    live_loss = phone.get_by_test_id("live-loss")
    before, first_loss = words.text_content(), live_loss.get_attribute("data-value")
    head.tap()
    press(phone, "Mute w4.3")
    expect(head).to_have_text("0")
    expect(words).not_to_have_text(before)
    expect_lcd(phone, "%")
    expect(live_loss).not_to_have_attribute("data-value", first_loss)
    phone.get_by_role("application").press("Enter")
    expect(words).to_have_text(before)
    press(phone, "Undo")
    expect(head).to_have_text("0")

    press(phone, "Attention")
    expect(phone.get_by_test_id("attention")).to_contain_text("From “·a”, head w4.3 looks most at")
    press(phone, "O")
    expect(phone.locator(".language-head.is-lit").first).to_contain_text("%")
    assert findings(phone) == []
    press(phone, "Blocks")
    expect(phone.get_by_role("row")).to_have_count(6)

    field = phone.get_by_label("Your own text")
    press(phone, "Write")
    expect(phone.get_by_text("off until the host allows them")).to_be_visible()
    expect(field).to_be_hidden()
    host.get_by_label("Players may type", exact=True).check()
    field.fill("<b>Hi</b>")
    phone.get_by_label("Temperature").fill("0")
    press(phone, "Write on")
    expect(phone.get_by_role("button", name="Write again")).to_be_visible()
    expect(phone.get_by_test_id("continuation")).to_contain_text("<b>Hi</b>")
    press(phone, "Next word")
    expect(phone.get_by_test_id("tokens")).to_contain_text("<b>Hi</b>")
    field.fill("x" * 300)
    expect(phone.get_by_text("This one has 300")).to_be_visible()
    host.get_by_label("Players may type", exact=True).uncheck()
    expect(phone.get_by_test_id("tokens")).to_contain_text("Once·upon·a")

    press(host, "Replay")
    expect(host.get_by_role("region", name="Replay")).to_contain_text("3 moves")
    expect(host.get_by_test_id("next-words")).not_to_have_text(before)
    host.get_by_role("region", name="Replay").get_by_role("slider").press("Home")
    expect(host.get_by_test_id("next-words")).to_have_text(before)
