"""Networks that drive: on a phone, on a laptop, and in a race on the projector."""

import re

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from tests.dashboard.test_contest import ENCODERS, dial
from tests.room_page.pages import expect_lcd, pixels, region, tag
from tests.service.test_episodes import driver
from tests.support.browser import PHONE
from tests.support.waiting import wait_for


def moves(values):
    return [(param.layer, param.kind, param.index, value) for param, value in values.items()]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_phone_drives_with_the_car_and_the_knob_in_view(make_room):
    room = make_room("track")
    phone, board = room.play(**PHONE | {"viewport": {"width": 390, "height": 660}}), room.board()
    world, outcome = phone.get_by_test_id("world"), phone.get_by_test_id("outcome")
    expect(outcome).to_have_text("Stands still")
    for move in moves(driver(0.2)):
        board.tune(*move)
    expect(outcome).to_have_text(re.compile(r"^Drove \d+ m$"))
    slow = outcome.inner_text()

    tag(phone, "b1.2").tap()
    expect_lcd(phone, "pedal")
    phone.get_by_role("button", name="Bias one step up").tap()
    expect(outcome).to_contain_text("Lap in")
    expect(phone.get_by_text(f"Before: {slow}")).to_be_visible()
    for top in (0, 10_000):
        phone.locator(".room-columns").evaluate("(cards, top) => cards.scrollTo(0, top)", top)
        expect(world).to_be_in_viewport(ratio=0.99)
        expect(phone.get_by_test_id("knob-weight")).to_be_in_viewport(ratio=0.99)
    before = pixels(world)
    wait_for(lambda: pixels(world) != before)


def test_the_moment_before_a_crash_lights_the_network_and_is_stepped_through_also_in_the_replay(make_room):
    room = make_room("balance")
    board = room.board()
    board.tune(0, "weight", (0, 2), 2)
    page = room.view(reduced_motion="reduce")
    outcome, angle = page.get_by_test_id("outcome"), page.locator('[data-neuron="0.3"] > b')
    expect(outcome).to_contain_text("Fell after")
    expect(page.get_by_role("button", name="Play the drive")).to_be_visible()
    steps = int(re.search(r"\d+", outcome.inner_text())[0])
    board.tune(0, "weight", (0, 3), 1)
    expect(outcome).to_have_text("Lasted all 500 steps")
    expect(page.get_by_role("button", name="Before the crash")).to_be_disabled()

    press(page, "Replay")
    page.get_by_text("2 moves so far").wait_for()
    region(page, "Replay").get_by_role("slider").press("ArrowLeft")
    expect(outcome).to_contain_text("Fell after")
    press(page, "Before the crash")
    expect(page.get_by_label("Moment", exact=True)).to_have_value(str(steps - 7))
    glows = page.locator(".net-currents path")
    expect(glows.nth(3)).to_have_attribute("opacity", "0.00")
    assert [float(glow.get_attribute("opacity")) > 0 for glow in glows.all()] == [False, False, True, False]
    lit = angle.inner_text()
    press(page, "Step through")
    moment = region(page, "This moment")
    moment.get_by_role("button", name="Next").click()
    worked = re.search(r"\+ 2 × \(?(−?[\d.]+)\)? \+ 0 ×", moment.inner_text())
    assert abs(float(worked[1].replace("−", "-")) - float(lit.replace("−", "-"))) < 0.011


def test_the_articles_car_counts_its_crashes_and_gives_the_neurons_to_a_picked_case(make_room):
    room = make_room("car-wiring")
    page, board = room.view(), room.board()
    expect(page.get_by_test_id("outcome")).to_have_text("4 crashes")
    board.tune(0, "weight", (0, 0), 0.8)
    expect(page.get_by_test_id("outcome")).to_have_text("3 crashes")
    page.locator(".room-case").nth(16).click()
    expect(page.get_by_role("button", name="Play the drive")).to_be_visible()
    expect(page.locator('[data-neuron="1.1"] > b')).to_have_text("0.80")


def test_the_projector_shows_every_car_and_then_a_final_that_ends_as_it_is_ranked(shared_system, open_page):
    system, teams = shared_system, ("hares", "moles", "snails")
    system.call(CreateContest("grand-prix", ("track",), teams, minutes=5))
    boards = [system.board(f"pi-{team}", team, **ENCODERS) for team in teams]
    token = system.call(MakeLink("viewer", contest="grand-prix")).result["token"]
    projector = open_page(f"{system.url}/v/{token}")
    system.call(RunContest("grand-prix", "start"))
    race = projector.get_by_test_id("race")
    expect(race).to_have_attribute("data-cars", "3")
    standing = pixels(race)
    # They cannot steer, so on any track the final is short.
    for board, pedal in zip(boards, (3, 0.5), strict=False):
        dial(board, [(0, "bias", (1,), pedal)])
    wait_for(lambda: pixels(race) != standing)
    expect(projector.get_by_test_id("standing")).to_have_count(3)

    system.call(RunContest("grand-prix", "stop"))
    expect(projector.get_by_text("The final, on a track that nobody has seen")).to_be_visible()
    expect(projector.get_by_test_id("podium-step")).to_have_count(0)
    expect(projector.get_by_text("Finish", exact=True)).to_be_visible(timeout=60_000)
    ranked = [each["team"] for each in system.call(ContestResults("grand-prix")).result["standings"]]
    for place, team in enumerate(ranked, 1):
        expect(projector.locator(f'[data-testid=position][aria-posinset="{place}"]')).to_contain_text(team)
    expect(projector.get_by_test_id("podium-step").first).to_contain_text(ranked[0], timeout=30_000)
    expect(projector.get_by_test_id("podium-step").first).to_contain_text(re.compile(r"[1-9]\d* m$"))
    press(projector, "Watch the race")
    expect(race).to_be_visible()

    host = open_page(system.links["host"])
    host.goto(f"{system.url}/host/reports/grand-prix")
    expect(host.locator("section").first).to_contain_text(re.compile(r"[1-9]\d* m in the final"))
