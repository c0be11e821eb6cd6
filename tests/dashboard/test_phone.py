"""The pages that a student's phone gets, on an insecure origin."""

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import RemoveBoard
from tests.dashboard.host_page import click, live_loss
from tests.support.browser import PHONE, on_classroom_network
from tests.support.waiting import wait_for

PAGE_BYTES = 150_000
_FETCHED = "performance.getEntries().filter((entry) => entry.transferSize).map((entry) => entry.transferSize)"


def test_the_play_page_is_light(school, open_page):
    phone = open_page(on_classroom_network(school.links["play"]), **PHONE)
    expect(phone.get_by_test_id("live-loss")).to_be_visible()
    phone.wait_for_load_state("networkidle")
    sizes = phone.evaluate(_FETCHED)
    print(f"{len(sizes)} files, {sum(sizes)} bytes")
    assert 5 < len(sizes) < 20
    assert sum(sizes) < PAGE_BYTES
    names = phone.evaluate("performance.getEntries().map((entry) => entry.name)")
    assert [name for name in names if "/host/" in name or "/workshop/" in name] == []


def test_a_student_joins_and_keeps_the_seat_through_a_reload_and_a_restart(
    school, wired, open_page, class_view, invitation
):
    phone = open_page(on_classroom_network(school.url), **PHONE)
    assert not phone.evaluate("isSecureContext")
    phone.get_by_label("Join code").fill(invitation()["code"])
    click(phone, "Next")
    phone.get_by_label("Your name").fill("Zoë 🎛")
    click(phone, "Join")
    expect(phone.get_by_text("Zoë 🎛 (you)")).to_be_visible()
    phone.reload()
    expect(phone.get_by_text("Zoë 🎛 (you)")).to_be_visible()
    (seat,) = (board for board in class_view()["boards"] if board.startswith("seat"))

    phone.wait_for_load_state("networkidle")
    school.kill("dashboard")
    loss = wired("pi").tune(1, "bias", [0], 2.5)["loss"]
    wait_for(lambda: live_loss(phone) == loss)
    school.call(RemoveBoard(seat))
    expect(phone.get_by_role("link", name="Join with the code")).to_be_visible()
