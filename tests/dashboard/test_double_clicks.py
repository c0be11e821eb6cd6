"""A double click is one press, whatever the first click puts under the pointer."""

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from tests.dashboard.host_page import click, go
from tests.room_page.pages import middle
from tests.support.browser import PHONE, on_classroom_network

# The second click comes when the page has changed, so this keeps the half second from passing on a busy computer.
WITH_TIME_STOPPED = """() => {
    const later = window.setTimeout;
    window.setTimeout = (act, ms, ...rest) => (ms === 500 ? (window.goOn = act, 0) : later(act, ms, ...rest));
}"""


def named(page, name):
    return page.get_by_role("button", name=name, exact=True).filter(visible=True)


def wait_for_contest_form(page):
    """Streamlit loads each kind of field on demand, and the button moves as they arrive."""
    for label in ("Name", "Rounds, in order", "Minutes per round", "Winner", "Teams, one on each line"):
        expect(page.get_by_label(label, exact=True)).to_be_visible()
    expect(page.get_by_text("Deal everyone who is here into the teams")).to_be_visible()
    expect(named(page, "Open the lobby")).to_be_enabled()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


@pytest.fixture
def asked(page):
    """How many commands the page has sent."""
    calls = []

    def note(request):
        if request.url.endswith("/call"):
            calls.append(request)

    page.on("request", note)
    yield lambda: len(calls)
    page.remove_listener("request", note)


@pytest.mark.parametrize("counted_as", [2, 1], ids=["mouse", "phone"])
def test_the_second_click_does_not_press_the_button_that_has_come(page, school, asked, counted_as):
    school.call(CreateContest("Cup", ("xor", "nand"), ("Red", "Blue"), 5, freeze_minutes=4.999))
    school.call(RunContest("Cup", "start"))
    go(page, "Contests")
    click(page, "Pause")

    def twice(name, following):
        named(page, name).hover()
        page.evaluate(WITH_TIME_STOPPED)
        before, spot = asked(), middle(named(page, name))
        page.mouse.click(*spot)
        expect(named(page, following)).to_be_visible()
        if counted_as == 2:
            page.evaluate("goOn()")
        page.mouse.down(click_count=counted_as)
        page.mouse.up(click_count=counted_as)
        page.evaluate("goOn()")
        assert asked() == before + 1

    twice("Resume", "Pause")
    school.call(RunContest("Cup", "end"))
    twice("Reveal", "Next round")
    assert school.call(ContestResults("Cup")).result["phase"] == "ended"
    school.call(RunContest("Cup", "stop"))


def test_forms_menus_and_lists_take_a_double_click_as_one(page, school, asked, class_view):
    school.call(MakeLink("viewer", "main"))
    named(page, "New room").dblclick(delay=40)
    expect(page.get_by_role("textbox", name="Name of the room")).to_be_visible()
    page.keyboard.press("Escape")

    go(page, "Links")
    expect(named(page, "Revoke")).to_have_count(3)
    page.evaluate(WITH_TIME_STOPPED)
    spot = middle(named(page, "QR code").last)
    page.mouse.click(*spot)
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.wait_for_function("([x, y]) => document.elementFromPoint(x, y).ariaHidden", arg=spot)
    page.mouse.click(*spot)
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.reload()
    before = asked()
    named(page, "Revoke").last.dblclick(delay=40)
    expect(page.get_by_test_id("toast")).to_have_text("The link is revoked.")
    expect(named(page, "Revoke")).to_have_count(2)
    assert asked() == before + 1

    go(page, "Workshop")
    click(page, "Snapshots")
    page.get_by_label("Name these weights").fill("Once")
    named(page, "Keep a snapshot").dblclick(delay=40)
    expect(named(page, "Restore")).to_have_count(1)
    expect(page.get_by_label("Name these weights")).not_to_be_focused()  # as it would be, to say that it is empty

    go(page, "Contests")
    wait_for_contest_form(page)
    named(page, "Open the lobby").dblclick(delay=40)
    expect(named(page, "Start")).to_be_visible()
    expect(page.locator(".form-outcome")).to_have_count(0)
    assert [contest["phase"] for contest in class_view()["contests"].values() if not contest["archived"]] == ["lobby"]


def test_a_streamlit_form_that_is_pressed_again_before_its_answer_acts_once(page, school, class_view):
    go(page, "Contests")
    app, service = page.get_by_test_id("stApp"), school.part("service")
    wait_for_contest_form(page)
    service.suspend()
    try:
        for _ in range(2):
            named(page, "Open the lobby").press("Enter")
            expect(app).not_to_have_attribute("data-test-script-state", "notRunning")
    finally:
        service.resume()
    expect(named(page, "Start")).to_be_visible()
    expect(app).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator(".form-outcome")).to_have_count(0)
    assert [contest["phase"] for contest in class_view()["contests"].values() if not contest["archived"]] == ["lobby"]


def test_a_double_tap_joins_once_and_does_not_undo_its_own_first_tap(school, open_page, invitation, class_view):
    phone = open_page(on_classroom_network(f"{school.url}/j/{invitation()['code']}"), **PHONE)
    phone.get_by_label("Your name").fill("Amira")
    named(phone, "Join").dblclick()
    named(phone, "Work on my own").scroll_into_view_if_needed()
    phone.evaluate(WITH_TIME_STOPPED)
    phone.evaluate("window.presses = []; addEventListener('click', ({target}) => presses.push(target.textContent))")
    spot = middle(named(phone, "Work on my own"))
    phone.touchscreen.tap(*spot)
    expect(named(phone, "Back to the class")).to_be_visible()
    phone.touchscreen.tap(*spot)
    assert phone.evaluate("presses") == ["Work on my own"]
    assert [student["name"] for student in class_view()["students"].values()] == ["Amira"]
