"""A phone and a viewer at home, through ssh and Caddy."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.host_page import click, go, live_loss
from tests.sharing.own_server import OwnServer
from tests.support.browser import CLASSROOM, PHONE, chromium
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS, wait_for

ADDRESS = f"https://{CLASSROOM}"
ANY_NUMBER = re.compile(r"\d")
LOST = "Reconnecting"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with OwnServer(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser(server):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium(f"127.0.0.1:{server.https_port}") as running:
        yield running


def turn(phone):
    before = live_loss(phone)
    phone.get_by_test_id("knob-weight").press("PageUp")
    return wait_for(lambda: live_loss(phone) != before and [live_loss(phone)])[0]


def test_a_class_goes_on_from_home_through_a_cut(tmp_path, server, open_page):
    with System(tmp_path / "data", challenge="neuron", args=server.arguments, env=server.environment) as system:
        links = system.cli_json("status")["links"]
        assert links["host"].startswith("http://127.0.0.1:")
        wait_for(lambda: links["play"] in system.output and links["play"].startswith(ADDRESS))
        host = open_page(links["host"])
        go(host, "Class")
        expect(host.get_by_test_id("join-address")).to_have_text(ADDRESS)

        code = host.get_by_test_id("join-code").inner_text()
        phone = open_page(f"{ADDRESS}/j/{code}", ignore_https_errors=True, **PHONE)
        phone.get_by_label("Your name").fill("Samira Okoro")
        click(phone, "Join")
        expect(phone.get_by_text("The host has to let you in")).to_be_visible()
        with phone.expect_response(lambda response: response.status == 502):
            server.cut()
        server.mend()
        click(host, "Let all in")
        expect(phone.get_by_test_id("live-loss")).to_have_attribute("data-value", value=ANY_NUMBER)
        assert all(cookie["secure"] for cookie in phone.context.cookies())

        viewer = open_page(links["view"], ignore_https_errors=True)
        expect(viewer.get_by_text("S.O.").first).to_be_visible()
        loss = turn(phone)
        wait_for(lambda: live_loss(viewer) == loss)
        assert "Samira" not in viewer.content()

        server.cut()
        expect(host.get_by_text("The tunnel is down")).to_be_visible()
        expect(phone.get_by_text(LOST)).to_be_visible()
        server.mend()
        for page, text in ((host, "The tunnel is down"), (phone, LOST)):
            expect(page.get_by_text(text)).to_be_hidden()
        loss = turn(phone)
        wait_for(lambda: live_loss(viewer) == loss)

        (cookie,) = host.context.cookies()
        viewer.context.add_cookies([{"name": cookie["name"], "value": cookie["value"], "url": ADDRESS}])
        for path in (f"/h/{system.tokens['host']}", "/host/", "/host/cards", "/api/pair/x"):
            assert viewer.goto(ADDRESS + path).status == 404

        go(host, "Links")
        click(host, "Stop sharing")
        expect(phone.get_by_text(LOST)).to_be_visible()
        expect(host.get_by_text(system.links["play"])).to_be_visible()
        host.get_by_role("button", name="Share", exact=True).click()
        expect(host.get_by_text(links["play"])).to_be_visible()
        expect(phone.get_by_text(LOST)).to_be_hidden()
