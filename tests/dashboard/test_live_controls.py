"""The host's controls show what the service has, and send only what a person has asked for."""

import itertools

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.rooms import MakeRoom, SetHints, SwitchChallenge
from knobnet_shared.commands.workshop import BuildNetwork, ListMoves, Train
from tests.dashboard.host_page import choose, chosen, click, go
from tests.dashboard.web_client import AWKWARD_NAMES

TITLES = {"nand": "NAND", "negation": "Negation", "xor": "XOR"}


@pytest.fixture
def sent(page):
    """The page's commands from now on, each with its "id", "op" and "args"."""
    page.evaluate("""() => {
        const fetch = window.fetch;
        window.sent = [];
        window.fetch = async (url, options) => {
            if (String(url).endsWith("/call")) window.sent.push(JSON.parse(await options.body.text()));
            return fetch(url, options);
        };
    }""")
    return lambda: page.evaluate("window.sent")


def runs(school):
    return {entry["run"] for entry in school.call(ListMoves("main")).result["runs"]}


def test_fifty_changes_from_elsewhere_make_no_run_that_nobody_asked_for(page, school, sent):
    asked = runs(school)
    slowing = page.context.new_cdp_session(page)
    slowing.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    try:
        for number, challenge in zip(range(1, 51), itertools.cycle(TITLES)):
            seen = max(asked)  # so that any run in between has this refused
            asked.add(school.call(SwitchChallenge("main", challenge, seen=seen)).result["run"])
            if number % 5 == 0:
                expect(chosen(page, "Challenge")).to_have_text(TITLES[challenge])
        expect(page.get_by_role("heading", name=TITLES[challenge], exact=True)).to_be_visible()
        choose(page, "Hints", "Hints: warmer or colder")  # all that the page had to send has gone before this
        expect(page.get_by_role("region", name="Coach")).to_be_visible()
    finally:
        slowing.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert [command["op"] for command in sent() if command["op"] != "TraceCase"] == ["SetHints"]
    assert max(runs(school)) == max(asked)
    assert runs(school) <= asked


def test_a_choice_for_a_run_that_has_ended_is_refused_and_the_box_goes_back(page, school):
    def after_another_change(route):
        school.call(SwitchChallenge("main", "negation"))
        route.continue_()

    page.route("**/call", after_another_change, times=1)
    before = runs(school)
    choose(page, "Challenge", "NAND")
    expect(page.get_by_test_id("toast")).to_be_visible()
    expect(chosen(page, "Challenge")).to_have_text("Negation")
    assert len(runs(school) - before) == 1


def test_a_command_whose_answer_was_lost_is_sent_again_and_applied_once(page, school, sent):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/call", lose_the_answer, times=1)
    before = runs(school)
    with page.expect_response("**/call") as answer:
        click(page, "Start over")
    assert answer.value.ok
    first, again = sent()
    assert first == again
    assert len(runs(school) - before) == 1


def test_trains_fields_show_the_running_trainers_recipe_after_a_visit_to_another_tool(page, school, main, sent):
    school.call(SwitchChallenge("main", "spirals"))
    school.call(Train("main", "set", {"epochs": 1_000_000, "target": None}))
    go(page, "Workshop")
    click(page, "Train")
    page.get_by_text("More settings").click()
    rate = page.get_by_role("spinbutton", name="Learning rate")
    expect(page.get_by_role("spinbutton", name="Epochs")).to_have_value("1000000")
    rate.fill("0.001")
    click(page, "Play")
    main("training", lambda training: training["playing"] and training["recipe"]["rate"] == 0.001)
    click(page, "Snapshots")
    click(page, "Train")
    expect(rate).to_have_value("0.001")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert [command["args"]["recipe"] for command in sent() if command["op"] == "Train"] == [{"rate": 0.001}, {}]

    rate.fill("-1")
    rate.press("Enter")
    expect(page.get_by_test_id("toast")).to_contain_text("rate")
    expect(rate).to_have_value("0.001")
    click(page, "Snapshots")
    page.get_by_label("Name these weights").fill("Midway")
    click(page, "Keep a snapshot")
    click(page, "Restore")
    notice = main("training", lambda training: not training["playing"])["notice"]["text"]
    expect(page.get_by_test_id("toast")).to_contain_text(notice)
    click(page, "Train")
    expect(page.locator(".host-workshop").get_by_role("status").filter(has_text=notice)).to_be_visible()


def test_a_view_leaves_what_is_being_typed_and_an_open_menu_alone(page, school, main):
    click(page, "New room")
    name = page.get_by_role("textbox", name="Name of the room")
    name.fill("Half a na")
    school.call(MakeRoom("Other"))
    school.call(SetHints("full", "main"))
    expect(chosen(page, "Hints")).to_have_text("Hints: which knob, how far")
    expect(name).to_be_focused()
    expect(name).to_have_value("Half a na")

    page.keyboard.press("Escape")
    go(page, "Workshop")
    units = page.get_by_label("Units in each hidden layer")
    units.fill("5, ")
    school.call(BuildNetwork("main", hidden=(3,), activation="tanh"))
    expect(page.get_by_role("combobox", name="Activation")).to_have_value("tanh")
    expect(units).to_have_value("5, ")

    click(page, "Train")
    page.get_by_text("More settings").click()
    page.get_by_role("spinbutton", name="Epochs").fill("77")
    school.call(Train("main", "set", {"epochs": 5, "batch": 3}))
    expect(page.get_by_role("spinbutton", name="Batch size")).to_have_value("3")
    expect(page.get_by_role("spinbutton", name="Epochs")).to_have_value("77")


def test_a_built_network_is_kept_edited_retitled_and_removed(page, school, main, class_view):
    title = AWKWARD_NAMES[0]
    school.call(BuildNetwork("main", hidden=(3,)))
    built = class_view(lambda view: view["rooms"]["main"]["challenge"] is None)["rooms"]["main"]
    expect(chosen(page, "Challenge")).to_have_text(built["title"])
    click(page, "Keep as a challenge")
    page.get_by_label("Title of the challenge").fill(title)
    click(page, "Keep it")
    choose(page, "Challenge", title)
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    name = main("layout", lambda layout: layout["title"] == title)["challenge"]

    file = school.data.challenges / f"{name}.toml"
    file.write_text(file.read_text("utf-8").replace('goal = "', 'goal = "Edited. '), "utf-8")
    expect(page.get_by_text("file has changed")).to_be_visible()
    choose(page, "Challenge", title)
    expect(page.locator(".room-goal")).to_contain_text("Edited.")
    file.write_text(file.read_text("utf-8").replace("Edited.", "Twice."), "utf-8")
    click(page, "Choose it again")
    expect(page.locator(".room-goal")).to_contain_text("Twice.")
    expect(page.get_by_text("file has changed")).to_be_hidden()

    go(page, "Workshop")
    click(page, "Challenges")
    page.get_by_label(f"Title of {title}").fill("my OWN net")
    page.keyboard.press("Enter")
    page.once("dialog", lambda dialog: dialog.accept())
    click(page, "Remove my OWN net")
    expect(page.get_by_text("file is gone")).to_be_visible()
    go(page, "Room")
    run = max(runs(school))
    click(page, "Start over")
    assert main("layout", lambda layout: layout["run"] > run)["size"] == 13
    assert page.locator("img[src=x]").count() == 0
