"""On any phone the loss, the knob, Undo and some of the network are on the screen together."""

from playwright.sync_api import expect

from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from tests.screens.school import NAMES, phone

SIZES = [(390, 720), (320, 520), (740, 340)]
UNCOVERED = """element => {
    const box = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


def expect_playable(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".room.is-sideways")).to_have_count(int(width > height))
        undo = page.get_by_role("button", name="Undo", exact=True)
        for part in (page.get_by_test_id("live-loss"), page.get_by_test_id("knob-weight"), undo):
            expect(part).to_be_in_viewport(ratio=0.99)
            assert part.evaluate(UNCOVERED), (part, width, height)
        expect(page.locator(".net-stage")).to_be_in_viewport(ratio=0.9)
        assert page.locator(".net-stage").evaluate(UNCOVERED)
        extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert page.evaluate(extent) == [width, height]
        assert page.locator(".room-columns").evaluate("cards => cards.scrollTop") == 0


def test_at_a_first_visit_with_a_hint_and_in_a_long_lesson(school):
    page = school.play(**phone())
    expect(page.get_by_role("button", name="Start lesson 1")).to_be_in_viewport(ratio=0.99)
    expect_playable(page)

    school.call(SetHints("full", "main"))
    expect(page.get_by_role("region", name="Coach")).to_be_visible()
    expect_playable(page)

    school.call(SwitchChallenge("main", "digits"))
    expect(page.locator(".net-maps")).to_be_visible()
    expect_playable(page)

    school.teach(page)
    expect_playable(page)
    page.locator(".guide-goal").scroll_into_view_if_needed()
    expect(page.get_by_test_id("knob-weight")).to_be_in_viewport(ratio=0.99)

    school.teach(page, "01-neuron")
    expect(page.locator(".net-value")).to_have_count(2)
    expect_playable(page)


def test_for_a_student_in_class_and_at_homework(school):
    page = school.student(f"{NAMES[0]} {NAMES[1]}", **phone())
    expect(page.get_by_role("link", name="My code")).to_be_in_viewport(ratio=0.99)
    expect_playable(page)

    page.get_by_role("button", name="Work on my own").click()
    expect(page.get_by_role("button", name="Back to the class")).to_be_in_viewport(ratio=0.99)
    expect_playable(page)


def test_no_field_makes_ios_zoom_in_a_phone_that_is_held_sideways(school):
    page = school.play(**phone(932, 430))
    page.get_by_role("button", name="Change my name").click()
    expect(page.get_by_label("Your name")).to_be_visible()
    sizes = page.locator("input, select").evaluate_all("all => all.map(field => getComputedStyle(field).fontSize)")
    assert min(float(size.removesuffix("px")) for size in sizes) >= 16


def test_in_a_contest(school):
    page = school.play(**phone())
    contest = school.call(CreateContest("Cup", ("xor",), ("main", NAMES[0]), 10, hints="full"))["contest"]
    expect(page.get_by_test_id("notice")).not_to_be_empty()
    expect_playable(page)

    school.call(RunContest(contest, "start"))
    expect(page.locator("[data-phase=running]")).to_be_in_viewport(ratio=0.99)
    expect_playable(page)

    school.call(RunContest(contest, "end"))
    page.get_by_role("button", name="Back to the room").click()
    expect_playable(page)
