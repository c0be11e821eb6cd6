"""A room whose own copy of its challenge cannot be read any more."""

import shutil

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from tests.dashboard.host_page import choose, click, go
from tests.room_page.pages import expect_value
from tests.support.browser import PHONE


@pytest.mark.parametrize("challenge", ["xor", "digits"])
def test_the_page_shows_the_network_and_why_nothing_moves(system, open_page, challenge):
    system.call(SwitchChallenge("main", challenge))
    system.call(SetHints("full", "main"))
    system.board("pi").tune(0, "bias", [0], 1.25)
    system.stop()
    shutil.rmtree(system.data.tasks)
    system.start()

    host, phone = open_page(system.links["host"]), open_page(system.links["play"], **PHONE)
    for page in (host, phone):
        expect(page.get_by_text("cannot be scored")).to_be_visible()
        expect(page.get_by_test_id("diagram").or_(page.get_by_test_id("heat-maps"))).to_be_visible()
        expect(page.get_by_role("button", name="Forward pass")).to_be_hidden()
        if challenge == "xor":
            expect_value(page, "b1.1", 1.25)
    click(host, "Replay")
    expect(host.get_by_text("1 move so far")).to_be_visible()
    go(host, "Workshop")
    expect(host.get_by_role("button", name="Build it")).to_be_visible()
    go(host, "Room")
    choose(host, "Challenge", "NAND")
    expect(phone.get_by_role("heading", name="NAND", exact=True)).to_be_visible()
    expect(phone.get_by_text("cannot be scored")).to_be_hidden()
