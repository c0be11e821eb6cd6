"""The phone's and the projector's pages in Safari's engine and in Firefox. Screenshots go to PLATFORMS/screenshots."""

import pytest

from knobnet_service.tasks.language import fetching
from knobnet_shared.commands.classroom import MakeLink, SetPermits
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.teaching import SendLesson
from knobnet_shared.settings import DataFolder
from tests.dashboard.test_contest import ENCODERS, dial
from tests.language.tiny import write_hub_files
from tests.platforms.tools import FOLDER
from tests.platforms.webdriver import ENGINES, window
from tests.support.system import System
from tests.support.waiting import wait_for

LOSS = "return document.querySelector('[data-testid=live-loss]')?.dataset.value"
OVERFLOW = "return document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def system(engine, tmp_path_factory):
    data = DataFolder(tmp_path_factory.mktemp(engine))
    fetching.fetch(data.models, write_hub_files(tmp_path_factory.mktemp("hub")))
    with System(data.root) as running:
        yield running


@pytest.fixture(scope="module")
def windows(engine):
    with window(engine, 390, 800) as phone, window(engine, 1280, 800) as projector:
        yield phone, projector


@pytest.fixture
def show(system, windows, engine, request):
    """Opens room main on a challenge. Afterwards, no page may have had a script error or be wider than its window."""

    def show(challenge):
        system.call(SwitchChallenge("main", challenge))
        for each, role in zip(windows, ("play", "view"), strict=True):
            each.go(system.links[role])
            each.find("[data-testid=live-loss][data-value]")
        return windows

    yield show
    (FOLDER / "screenshots").mkdir(exist_ok=True)
    for each, device in zip(windows, ("phone", "projector"), strict=True):
        each.screenshot(FOLDER / "screenshots" / f"{engine}-{request.node.originalname[5:25]}-{device}.png")
        assert each.errors() == ""
        assert each.run(OVERFLOW) <= 0


def changes(look, action=lambda: None):
    before = look()
    action()
    wait_for(lambda: look() != before, what=f"a change from {str(before)[:80]}")


def test_a_script_error_is_noticed(system, windows):
    phone, _ = windows
    phone.go(system.links["play"])
    phone.find("[data-testid=lcd]")
    phone.run("document.body.append(Object.assign(document.createElement('script'), {text: 'missing()'}))")
    wait_for(phone.errors)


def test_a_knob_turns_and_the_projector_follows(show):
    phone, projector = show("xor")
    phone.find(".room[data-size=phone]")
    changes(lambda: phone.text("[data-testid=lcd]"), lambda: phone.press("Weight one step up"))
    weight = '[data-param="w1.1.1"] .net-number'
    changes(lambda: projector.text(weight), lambda: phone.drag("[data-testid=knob-weight]", 20, 40))
    wait_for(lambda: (projector.text(weight), projector.run(LOSS)) == (phone.text(weight), phone.run(LOSS)))
    changes(lambda: projector.text(weight), lambda: phone.press("Undo"))


def test_building_and_training(system, show):
    system.call(SetPermits(("build", "train")))
    phone, projector = show("circle")
    phone.press("Build")
    neurons = "return document.querySelectorAll('[data-param]').length"
    phone.press("Remove a neuron from layer 1")
    changes(lambda: projector.run(neurons), lambda: phone.press("Go ahead"))
    phone.press("Train")
    changes(lambda: projector.run(LOSS), lambda: phone.press("Play"))
    changes(lambda: phone.text("[data-testid=epoch]"))
    phone.find("[data-testid=epoch-chart]")


def test_a_track(show):
    phone, projector = show("track")
    phone.find("[data-testid=outcome]", "Stands still")
    phone.press("", '[data-param="b1.2"] .net-number')
    phone.find("[data-testid=lcd]", "pedal")
    changes(lambda: projector.text("[data-testid=outcome]"), lambda: phone.press("Bias one step up"))
    for each in (phone, projector):
        changes(lambda each=each: each.picture("[data-testid=world]"))


def test_inside_a_cnn(show):
    phone, projector = show("digits-reader")
    for each in (phone, projector):
        each.press("Inside")
        each.find(".inside-sum output > *")


def test_the_language_room(show):
    phone, projector = show("language")
    projector.find("[data-testid=next-words]", "%")
    phone.press("", '[data-param="w4.3"]')
    changes(lambda: projector.run(LOSS), lambda: phone.press("Mute w4.3"))
    phone.press("Attention")
    phone.find("[data-testid=attention]", "looks most at")


def test_a_race(system, show):
    _, projector = show("xor")
    teams = ("hares", "moles")
    system.call(CreateContest("race", ("track",), teams, minutes=5))
    board = system.board("pi", teams[0], **ENCODERS)
    projector.go(f"{system.url}/v/{system.call(MakeLink('viewer', contest='race')).result['token']}")
    system.call(RunContest("race", "start"))
    projector.find("[data-testid=race][data-cars='2']")
    changes(lambda: projector.picture("[data-testid=race]"), lambda: dial(board, [(0, "bias", (1,), 3)]))
    system.call(RunContest("race", "stop"))
    projector.find("[data-testid=position]", teams[0])


def test_joining_by_the_hosts_code_and_a_lesson(system, show):
    phone, projector = show("xor")
    projector.go(system.links["host"])
    projector.find("[data-testid=live-loss]")
    projector.press("Class", "a")
    code = wait_for(lambda: projector.text("[data-testid=join-code]"))
    phone.go(f"{system.url}/j/{code}")
    phone.type("input[name=name]", "Zoe")
    phone.press("Join")
    phone.find("[data-testid=lcd]", "w1.")
    projector.find(".host-class", "Zoe")
    system.call(SendLesson("01-neuron"))
    phone.find(".guide-goal")
