"""Personal codes, one seat for each student, and the pages for both."""

import re

from playwright.sync_api import expect

from knobnet_dashboard.guessing import ADDRESS_GUESSES, BROWSER_GUESSES
from knobnet_shared.commands.classroom import GetLinks, NewClass, ReplaceCode
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.feeds import FEEDS
from tests.dashboard.host_page import choose, click, go
from tests.dashboard.test_join import at_address
from tests.support.browser import PHONE, on_classroom_network

CODE = r"\w{3}-\w{3}-\w{3}"


def code_of(student):
    return re.search(f'"personal-code">({CODE})<', student.get("/me").text)[1]


def status(student):
    return student.live("/play").seen["status"]


def test_a_code_works_as_a_link_and_in_both_forms_until_it_is_replaced(school, person, invitation, host):
    amira = person()
    amira.join(invitation()["code"], "Amira")
    code, board = code_of(amira), status(amira)["board"]
    for path in (f"/me/{code}", f"/me?code={code.lower()}", f"/join?code={code}"):
        device = person()
        device.open(school.links["play"])  # someone else had it before
        assert (device.get(path).url, status(device)["board"]) == (f"{school.url}/play", board)
    live = host.live("/host")
    assert code not in str([live.watch(name) for name in FEEDS if "*" not in name])
    assert (code in host.get("/host/cards").text, amira.get("/host/cards").status_code) == (True, 403)
    open_page = amira.live("/play")
    school.call(ReplaceCode(board))
    open_page.until("status", lambda status: status["link"] == "revoked")
    assert amira.get(f"/me/{code}").status_code == 404


def test_guessing_a_personal_code_is_limited_but_its_qr_code_is_not(school, person):
    amira = person()
    amira.open(school.links["play"])
    link = re.search(r'href="http://[^/]+(/me/[^"]+)"', amira.get("/me").text)[1]
    guesser = at_address(person(), "192.0.2.3")
    guesser.get("/me")
    statuses = [guesser.get("/me/000-000-000").status_code for _ in range(BROWSER_GUESSES + 1)]
    assert statuses == [404] * BROWSER_GUESSES + [429]
    for _ in range(2 * ADDRESS_GUESSES):
        guesser.http.cookies.clear()
        if (last := guesser.get("/me/000-000-000").status_code) == 429:
            break
    assert (last, guesser.get(link).url) == (429, f"{school.url}/play")


def test_neither_a_play_link_nor_a_doubled_form_gives_a_second_seat(school, person, invitation, class_view):
    amira, code = person(), invitation()["code"]
    form = dict(re.findall(r'name="(key|once)" value="(\w+)"', amira.get(f"/j/{code}").text), name="Amira")
    for _ in range(2):
        amira.http.cookies.clear()  # the first answer has not come yet
        amira.post("/join", data=form)
    assert amira.live(amira.open(school.links["play"])).seen["status"]["name"] == "Amira"
    assert [student["name"] for student in class_view()["students"].values()] == ["Amira"]


def test_a_device_is_shared_between_classes_and_signed_out(school, person, invitation):
    tablet, first = person(), invitation()["code"]
    tablet.join(first, "Amira")
    code = code_of(tablet)
    school.call(NewClass())
    second = invitation(lambda view: view["code"] != first)["code"]
    assert tablet.get(f"/p/{school.tokens['play']}").url.endswith("/play")
    assert (status(tablet)["name"], status(tablet)["room"]) == ("Amira", None)
    home, own = tablet.get("/"), tablet.get("/me").text
    assert (home.url, "Go on as" in home.text) == (f"{school.url}/", True)
    assert (code in own, "Sign out" in own) == (False, True)
    tablet.join(second, "Ben")
    assert status(tablet)["name"] == "Ben"
    tablet.post("/leave")
    assert tablet.live(tablet.open(f"/p/{school.call(GetLinks()).result['play']}")).seen["status"]["name"] == "Player 2"


def test_a_phone_waits_for_a_team_then_does_homework_while_another_class_is_on(school, open_page, invitation):
    school.call(CreateContest("Cup", ("xor", "and"), ("Owls",), 5))
    school.call(RunContest("Cup", "start"))
    phone = open_page(on_classroom_network(f"{school.url}/j/{invitation()['code']}"), **PHONE)
    phone.get_by_label("Your name").fill("Amira")
    click(phone, "Join")
    expect(phone.get_by_text("You get a team for the next round")).to_be_visible()
    school.call(RunContest("Cup", "stop"))
    expect(phone.get_by_test_id("live-loss")).to_be_visible()
    click(phone, "Work on my own")
    click(phone, "Back to the class")
    expect(phone.get_by_role("button", name="Work on my own")).to_be_visible()
    school.call(NewClass())
    expect(phone.get_by_text("Your class is not on now")).to_be_visible()
    click(phone, "Work on my own")
    expect(phone.get_by_test_id("knob-weight")).to_be_visible()
    phone.get_by_role("link", name="My code").click()
    expect(phone.get_by_text("Your personal code shows here only while")).to_be_visible()


def test_the_host_pastes_names_prints_codes_merges_twins_and_erases_the_class(page, person, invitation, class_view):
    page.on("dialog", accept := lambda dialog: dialog.accept())
    go(page, "Class")
    click(page, "People")
    click(page, "Add names")
    page.get_by_label("Names, one on each line").fill("1. Amira\n2. Ben\n\n3. Ben")
    click(page, "Add")
    expect(page.get_by_text("Added 2 students. Listed already: Ben")).to_be_visible()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Print personal codes").click()
    expect(opened.value.locator(".code-card")).to_have_count(2)
    assert not re.search(CODE, opened.value.locator("body").inner_text())
    opened.value.emulate_media(media="print")
    assert len(re.findall(CODE, opened.value.locator("body").inner_text())) == 2
    opened.value.close()

    twin = person()
    twin.join(invitation()["code"], "Amira")
    click(page, "Merge into Amira")
    twin.live("/play").until("status", lambda status: status["name"] == "Amira")
    view = class_view(lambda view: len(view["students"]) == 2)
    page.get_by_role("button", name="Classes:").click()
    click(page, "Erase a class")
    choose(page, "Class to erase", view["classes"][view["classroom"]])
    click(page, "Erase for good")
    class_view(lambda after: view["classroom"] not in after["classes"])
    page.remove_listener("dialog", accept)
