"""The host's pages, in Chromium."""

from playwright.sync_api import expect

from knobnet.accounts import pinned
from knobnet_shared.commands.rooms import MakeRoom, SwitchChallenge
from knobnet_shared.commands.teaching import StartLesson
from tests.dashboard.host_page import choose, chosen, click, go, live_loss, upload_data, upload_model
from tests.dashboard.web_client import AWKWARD_NAMES
from tests.room_page.pages import overlapping_values, tag
from tests.support.pairing import Application
from tests.support.waiting import wait_for

LOW_SCREEN = {"viewport": {"width": 1280, "height": 720}}


def test_the_room_page_switches_challenge_hints_sharing_and_room(page, school, main, class_view):
    assert page.url == f"{school.url}/host/"
    weights = main("frame")["weights"]
    page.get_by_text("Keep weights").click()
    choose(page, "Challenge", "NAND")
    run = main("layout", lambda layout: layout["challenge"] == "nand")["run"]
    frame = main("frame", lambda frame: frame["run"] == run)
    assert frame["weights"] == weights
    wait_for(lambda: live_loss(page) == frame["loss"])

    choose(page, "Hints", "Hints: which way")
    main("frame", lambda frame: frame["hints"] == "direction")
    click(page, "Sharing")
    choose(page, "Who may turn what", "Each board owns layers")
    class_view(lambda view: view["rooms"]["main"]["sharing"] == "layers")
    page.keyboard.press("Escape")
    room = school.call(MakeRoom("**x**")).result["room"]
    choose(page, "Room", "**x**")
    class_view(lambda view: view["boards"]["host"]["room"] == room)


def test_the_class_page_lets_people_in_and_sorts_them(page, school, person, class_view):
    go(page, "Class")
    expect(page.get_by_role("button", name="Open to this network")).to_be_visible()
    code = page.get_by_test_id("join-code").inner_text()
    students = [person() for _ in AWKWARD_NAMES]
    seats = [
        student.join(code, name) and student.live("/play")
        for student, name in zip(students, AWKWARD_NAMES, strict=True)
    ]
    expect(page.locator(".name-chip")).to_have_text(AWKWARD_NAMES)

    click(page, "Send the class")
    choose(page, "Working", "Each alone")
    click(page, "Send")
    seats[0].until("status", lambda status: status["room"] != "main")
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_hidden()
    page.get_by_text("People", exact=True).click()
    page.get_by_label("Name of =1+1").fill("Sam")
    page.keyboard.press("Enter")
    seats[1].until("status", lambda status: status["name"] == "Sam")
    page.get_by_label("Room of Sam").select_option("main")
    seats[1].until("status", lambda status: status["room"] == "main")
    page.once("dialog", lambda dialog: dialog.accept())
    click(page, "More for a/#")
    click(page, "Remove")
    seats[3].until("status", lambda status: status["link"] == "revoked")
    page.get_by_text("Lock", exact=True).click()
    class_view(lambda view: view["locked"])

    page.get_by_text("All rooms", exact=True).click()
    click(page, f"Open {AWKWARD_NAMES[0]}")
    expect(chosen(page, "Room")).to_have_text(AWKWARD_NAMES[0])
    assert page.locator("img[src=x]").count() == 0

    go(page, "Lessons")
    expect(page.locator(".knobnet").get_by_role("button").first).to_be_visible()
    go(page, "Class")
    page.get_by_role("button", name="Classes:").click()
    click(page, "New class")
    click(page, "Start a new class")
    expect(page.get_by_role("button", name="Start a new class")).to_be_hidden()
    seats[0].until("status", lambda status: not status["student"]["class_is_on"])


def test_links_are_made_and_revoked_and_names_stay_text(page, school, person):
    for name in AWKWARD_NAMES[:3]:
        school.call(MakeRoom(name))
    go(page, "Links")
    for name in (AWKWARD_NAMES[0], "**x**"):
        choose(page, "A new link to", f"Watch {name}")
        click(page, "Make link")
        expect(page.get_by_role("heading", name=f"Watch {name}", exact=True)).to_be_visible()
    expect(page.locator(".url")).to_have_count(4)
    viewer = person()
    live = viewer.live(viewer.open(page.locator(".url").last.inner_text().strip()))
    page.get_by_role("button", name="Revoke").last.click()
    live.until("status", lambda status: status["link"] == "revoked")
    assert school.tokens["host"] not in page.content()

    click(page, "Replace it, and sign out every other browser")
    expect(page.get_by_test_id("live-loss")).to_be_visible()
    assert person().get(f"/h/{school.tokens['host']}").status_code == 404


def test_a_board_is_paired_by_its_code_and_gets_labels(page, school, wired, person, host):
    pi = person()
    assert pi.post("/api/pair", json={"name": "pi"}).status_code == 403
    wired("zoe-s-pi")
    go(page, "Boards")
    click(page, "Open pairing for 10 minutes")
    expect(page.get_by_role("button", name="Close pairing")).to_be_visible()
    asked, intruder = (
        Application(lambda path, body: pi.post(path, json=body).json(), name) for name in ("Zoë's **Pi**", "other")
    )

    def told(board):
        return board.session.open(wait_for(lambda: pi.get(board.path).json().get("tls")))

    assert pi.get(asked.path).json() == {"state": "waiting"}
    expect(page.locator(".pair-code")).to_have_text([asked.code, intruder.code])
    expect(page.get_by_text("Zoë's **Pi**")).to_be_visible()
    page.get_by_role("button", name="Approve").first.click()
    answer = told(asked)
    assert (answer["username"], answer["instance"]) == ("zoe-s-pi-2", school.tokens["instance"])
    click(page, "Close pairing")
    assert told(intruder) == {"state": "denied"}

    login = pinned(school.data, school.account(answer["username"]))
    assert (login.port, login.username, login.password, login.prefix) == tuple(
        answer[key] for key in ("port", "username", "password", "prefix")
    )
    wired(answer["username"], knobs=["pot"] * 9)
    expect(page.get_by_text("Knob 9: b2.1")).to_be_visible()
    labels = page.get_by_role("link", name="Print labels").last.get_attribute("href")
    assert host.get(labels.removeprefix(school.url)).text.count('class="label"') == 9


def test_the_workshop_builds_freezes_trains_and_restores(page, school, main):
    school.call(SwitchChallenge("main", "circle"))
    go(page, "Workshop")
    page.get_by_label("Units in each hidden layer").fill("3 2")
    choose(page, "Activation", "Sigmoid")
    click(page, "Build it")
    click(page, "Go ahead")
    layout = main("layout", lambda layout: layout["size"] == 20)
    assert [layer.get("activation") for layer in layout["architecture"]["layers"]][-3:-1] == ["sigmoid"] * 2

    page.get_by_text("Snapshots", exact=True).click()
    page.get_by_label("Name these weights").fill("**x**")
    click(page, "Keep a snapshot")
    expect(page.get_by_text("**x**")).to_be_visible()
    page.get_by_text("Freeze", exact=True).click()
    click(page, "Freeze the one under my cursor")
    start = main("frame", lambda frame: frame["frozen"])["weights"]

    click(page, "Train")
    click(page, "One step")
    trained = main("frame", lambda frame: frame["weights"] != start)["weights"]
    assert trained[0] == start[0]
    page.get_by_text("More settings").click()
    page.get_by_text("Race gradient descent").click()
    main("history", lambda history: history["rival"])
    page.get_by_text("Snapshots", exact=True).click()
    click(page, "Restore")
    main("frame", lambda frame: frame["weights"] == start)


def test_on_a_small_projector_the_workshops_values_do_not_overlap(school, open_page):
    page = open_page(school.links["host"], **LOW_SCREEN)
    go(page, "Workshop")
    expect(page.locator(".is-workshop .net-diagram")).to_be_visible()
    tag(page, "w1.2.1").click()
    expect(tag(page, "w1.2.1")).to_contain_text("w1.2.1")
    wait_for(lambda: overlapping_values(page) == [])


def test_on_a_small_laptop_the_longest_lesson_and_the_coach_fit_above_the_board(school, open_page):
    school.call(StartLesson("main", "08-wires"))
    page = open_page(school.links["host"], **LOW_SCREEN)
    expect(page.get_by_role("region", name="Lesson", exact=True)).to_contain_text("Wires and breakers")
    expect(page.get_by_test_id("lcd")).to_be_visible()
    expect(page.get_by_role("region", name="Coach", exact=True)).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".room-goal")).to_be_hidden()


def test_the_workshop_takes_data_and_a_model_and_gives_the_network(page, school, main, host):
    xor = host.get("/host/networks/main.onnx")
    assert xor.headers["content-disposition"] == 'attachment; filename="main.onnx"'
    go(page, "Workshop")
    page.get_by_text("Files", exact=True).click()
    expect(page.get_by_role("link", name="Download")).to_have_attribute("href", "/host/networks/main.safetensors")

    upload_data(page, "My table.csv", b"a;b;c;**sum**\n" + b"".join(b"%d;1;2;%d\n" % (i, i + 3) for i in range(30)))
    click(page, "Make it the challenge")
    expect(page.get_by_text("Read 30 rows: **sum** from 3 inputs.")).to_be_visible()
    assert main("layout", lambda layout: layout["challenge"] == "my-table")["input_names"] == ["a", "b", "c"]

    school.call(SwitchChallenge("main", "nand"))  # the form follows the run that the page shows
    expect(page.get_by_role("heading", name="NAND", exact=True)).to_be_visible()
    upload_model(page, {"xor.onnx": xor.content})
    choose(page, "Data to score it on", "This room’s: NAND")
    click(page, "Load it")
    expect(page.get_by_text("Loaded xor.onnx, with the data of NAND.")).to_be_visible()
    expect(page.get_by_role("button", name="Keep as a challenge")).to_be_visible()
    main("layout", lambda layout: layout["size"] == 9)

    go(page, "Room")
    expect(page.get_by_test_id("lcd")).to_be_visible()
    go(page, "Workshop")
    expect(page.get_by_role("button", name="Build it")).to_be_visible()
    expect(page.get_by_text("Upload data")).to_be_hidden()
    assert page.url == f"{school.url}/host/workshop"
