"""A service that hangs, and then goes on."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.dashboard.web_client import WebClient
from tests.support.browser import web_folder
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS, wait_for


@pytest.fixture(scope="module")
def hanging(tmp_path_factory):
    with System(tmp_path_factory.mktemp("silence")) as system:
        yield system


@pytest.fixture
def host(hanging):
    with closing(WebClient(hanging)) as client:
        client.open(hanging.links["host"])
        yield client


@pytest.fixture
def service(hanging):
    process = hanging.part("service")
    yield process
    process.resume()
    hanging.wait_ready()


def rooms_named(host, name):
    last = host.call("/host", "MakeRoom", name="Last")[1]["result"]["room"]
    live = host.live("/host")
    live.watch("class")
    return sum(room["name"] == name for room in live.until("class", lambda v: last in v["rooms"])["rooms"].values())


def test_pages_hear_of_the_silence_before_the_broker_gives_the_service_up(host, service):
    live = host.live("/host")
    service.suspend()
    live.until("status", lambda status: status["link"] == "no-service")
    assert host.get("/api/health").json() == {"ready": True}
    service.resume()
    live.until("status", lambda status: status["link"] == "ready")


def test_a_command_that_was_given_up_is_not_carried_out_later_and_can_be_tried_again(host, service):
    service.suspend()
    assert host.call("/host", "MakeRoom", command_id="once", name="Owls")[1]["kind"] == "unanswered"
    assert host.call("/host", "MakeRoom", name="Owls")[1]["kind"] == "unreachable"
    service.resume()
    wait_for(lambda: host.get("/api/health").ok)
    assert rooms_named(host, "Owls") == 0
    assert [host.call("/host", "MakeRoom", command_id="once", name="Owls")[0] for _ in range(2)] == [200, 200]
    assert rooms_named(host, "Owls") == 1


def test_a_page_that_lost_the_answer_says_so_and_its_next_try_is_the_same_command(hanging, host, open_page):
    page = open_page(hanging.links["host"])
    page.goto(hanging.links["view"])
    expect(page.get_by_test_id("live-loss")).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
    page.evaluate(
        "async (web) => void (window.line = new (await import(`${web}live.js`)).Live('/host'))", web_folder(page)
    )
    make = "line.call('MakeRoom', {name: 'Bats'}).then(() => 'done', (error) => error.kind)"
    page.route("**/call", lambda route: route.fetch() and route.abort())
    assert page.evaluate(make) == "unanswered"
    page.unroute("**/call")
    assert (page.evaluate(make), rooms_named(host, "Bats")) == ("done", 1)
    assert (page.evaluate(make), rooms_named(host, "Bats")) == ("done", 2)
