"""Ways through all the pages. Each stops at a page, and gives its name and the page."""

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import NewClass, RenameBoard, SetClass, SetPermits
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom, SetHints, SwitchChallenge
from knobnet_shared.commands.workshop import AddChallenge
from tests.dashboard.host_page import click, go, upload_data, upload_model
from tests.dashboard.test_contest import ENCODERS, XOR, dial
from tests.formats.support import FIXTURES
from tests.screens.school import ARABIC, HEBREW, LAPTOP, NAMES, phone

TABLE = "الطول (m),משקל,النوع\n" + "".join(f"{n % 7},{n % 5},{'قطة' if n % 7 > 3 else 'כלב'}\n" for n in range(60))


def settled(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_visible()
    return page


def main_pages(school):
    yield "join", school.open(f"{school.system.url}/join", **phone())
    page = school.play(name=ARABIC, **phone(320, 520))
    yield "phone", settled(page, ".net-number", ".guide-hint")
    school.teach(page)
    yield "phone-lesson", page
    yield "host-room", settled(school.host(), ".guide-lesson", ".room-picture canvas")


def doors(school):
    for name in NAMES:
        school.call(MakeRoom(name))
    school.call(SetClass(joining="pick"))
    host = school.host()
    go(host, "Class")
    code = settled(host, "[data-testid=join-code]").get_by_test_id("join-code").inner_text()
    yield "wrong-code", school.open(f"{school.system.url}/j/wrong", **phone())
    yield "not-the-host", school.open(f"{school.system.url}/host/", **phone())
    page = school.open(f"{school.system.url}/j/{code}", **phone())
    page.get_by_label("Your name").fill(f"{HEBREW}!")
    yield "name", page
    click(page, "Join")
    yield "joined", settled(page, ".net-number")
    page.get_by_role("link", name="My code").click()
    yield "my-code", settled(page, ".door-qr")
    page.goto(f"{school.system.url}/me/AAA-AAA-AAA")
    yield "wrong-personal-code", settled(page, ".problem")
    host.goto(f"{school.system.url}/host/cards")
    yield "cards", settled(host, ".code-card")
    school.call(NewClass())
    page.goto(f"{school.system.url}/play")
    yield "class-is-off", settled(page, ".student-bar button")


def panels(school):
    for device, screen in (("laptop", LAPTOP), ("phone", phone())):
        page = school.play(name=f"{ARABIC} {len(device)}", **screen)
        school.call(SetHints("full", "main"))
        page.get_by_role("button", name="Weight one step up").click()
        settled(page, "[data-panel=backprop]")
        for tab in page.locator("[data-panel]:visible").all():
            tab.click()
            settled(page, ".room-panel > *").locator(".room-panel").scroll_into_view_if_needed()
            yield f"{device}-{tab.get_attribute('data-panel')}", page


def building(school):
    school.call(SwitchChallenge("main", "circle"))
    school.call(SetPermits(("build", "train")))
    for device, screen in (("laptop", LAPTOP), ("phone", phone())):
        page = school.play(**screen)
        click(page, "Build")
        click(page, "Remove a neuron from layer 1")
        yield f"{device}-build", settled(page, ".build-choices", ".build-question")
        click(page, "Train")
        page.get_by_text("Freeze neurons").click()
        yield f"{device}-train", settled(page, ".build-toggles button")
        click(page, "Mistakes")
        yield f"{device}-mistakes", settled(page, ".mistakes button")


def challenges(school):
    own = school.call(AddChallenge(HEBREW, "pets.csv", ("النوع",)), TABLE.encode())["challenge"]
    pages = {"laptop": school.play(name=HEBREW, **LAPTOP), "phone": school.play(name=ARABIC, **phone())}
    pages["view"] = school.open(school.link("viewer", room="main"), **LAPTOP)
    for challenge in (
        own,
        "curve",
        "adder",
        "car-wiring-2",
        "track",
        "balance",
        "spirals",
        "digits",
        "digits-cnn",
        "transformer",
    ):
        before = pages["view"].get_by_role("heading", level=1).inner_text()
        school.call(SwitchChallenge("main", challenge))
        for device, page in pages.items():
            expect(page.get_by_role("heading", level=1)).not_to_have_text(before)
            if page.locator(".room-picture").is_visible():
                page.locator(".room-picture").scroll_into_view_if_needed()
                settled(page, ".room-picture > *")
            yield f"{device}-{challenge}", settled(page, ".net-stage > *")


def inside(school):
    school.call(SwitchChallenge("main", "digits-reader"))
    for device, options in {"laptop": LAPTOP, "phone": phone()}.items():
        page = school.play(**options)
        click(page, "Inside")
        yield device, settled(page, ".inside-sum output > *")


def lessons(school):
    pages = {"laptop": school.play(name=HEBREW, **LAPTOP), "phone": school.play(**phone())}
    for lesson in ("01-neuron", "07-forward-pass", "10-gradient", "99-long"):
        for device, page in pages.items():
            school.teach(page, lesson)
            yield f"{device}-{lesson}", page
    for device, page in pages.items():
        school.teach(page, "98-quiz")
        yield f"{device}-markdown", settled(page, ".guide-text table")
        click(page, "واحد!")
        yield f"{device}-wrong-answer", settled(page, ".is-wrong")
    host = school.host()
    go(host, "Lessons")
    yield "answers", settled(host, ".class-table td", "text=واحد!")


def host_pages(school):
    host = school.host()
    yield "first-visit", host
    go(host, "Lessons")
    yield "lessons-alone", settled(host, ".teach-path")
    school.enrol()
    school.teach(school.play(name=f"{ARABIC}!", **phone()))
    school.system.board("bench")
    for title in ("Class", "Lessons", "Workshop", "Contests", "Boards", "Links"):
        go(host, title)
        view = settled(host, f".host-{title.lower()} > *:visible").locator(f".host-{title.lower()}")
        yield title, host
        for tab in view.locator(".switcher").first.get_by_role("button").all()[1:]:
            tab.click()
            yield f"{title}-{tab.inner_text()}", host
        for number, opener in enumerate(view.locator(".menu > button:visible").all()[:5]):
            opener.click()
            yield f"{title}-menu-{number}", host
            host.keyboard.press("Escape")
    go(host, "Contests")
    host.get_by_text("More", exact=True).click()
    yield "contest-form", host
    go(host, "Workshop")
    click(host, "Files")
    yield "file-forms", settled(host, "text=Download the network")
    upload_model(host, {"half.pt": (FIXTURES / "half.pt").read_bytes()})
    yield "model-upload", settled(host, "text=Between the layers")
    click(host, "Cancel")
    upload_data(host, "pets.csv", TABLE.encode())
    yield "table-preview", settled(host, "text=Make it the challenge")
    host.goto(f"{school.system.url}/host/labels/bench?knob=w1.1.1&knob=")
    yield "labels", host


def contest(school):
    rooms = [school.call(MakeRoom(name))["room"] for name in NAMES]
    cup = school.call(CreateContest("كأس 2025!", ("xor", "nand"), NAMES, 10))["contest"]
    boards = [school.system.board(f"team-{at}", room, **ENCODERS) for at, room in enumerate(rooms[1:])]
    for board, room, name in zip(boards, rooms[1:], NAMES, strict=False):
        school.call(RenameBoard(room, board.id, name))
    pages = {"host": school.host(), "player": school.play(rooms[0], **phone())}
    pages["view"] = school.open(school.link("viewer", contest=cup), **phone())
    go(pages["host"], "Contests")

    def scene(name, selector):
        for device, page in pages.items():
            yield f"{device}-{name}", settled(page, ".room-contest, .finale" if device == "player" else selector)

    yield from scene("lobby", ".lobby-teams h2")
    school.call(RunContest(cup, "start"))
    yield "countdown", settled(pages["view"], ".countdown, .ranking")
    settled(pages["player"], "[data-phase=running]")
    dial(boards[0], XOR)
    dial(boards[1], XOR[:4])
    yield from scene("running", ".ranking .solved")
    school.call(RunContest(cup, "end"))
    yield from scene("ended", "text=Round over")
    school.call(RunContest(cup, "stop"))
    yield from scene("final", ".podium")
    pages["host"].goto(f"{school.system.url}/host/reports/{cup}")
    yield "reports", pages["host"]


LONG_TOURS = [doors, panels, building, challenges, inside, lessons, host_pages, contest]
