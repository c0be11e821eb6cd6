"""The Workshop on a small projector."""

from playwright.sync_api import expect

from knobnet_shared.commands.rooms import FreezeParams
from tests.dashboard.host_page import click, go
from tests.screens.school import LAPTOP

OVERLAPS = """labels => labels.flatMap((one, at) => labels.slice(0, at).filter((other) => {
    const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}).map((other) => [one.dataset.param, other.dataset.param]))"""


def test_long_forms_scroll_beside_a_room_that_holds_still(school):
    host = school.host()
    go(host, "Workshop")
    click(host, "Files")
    last = host.get_by_role("link", name="Download")
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport(ratio=0.99)
    expect(host.locator(".room")).to_be_in_viewport(ratio=0.99)
    assert host.get_by_test_id("stMain").evaluate("page => page.scrollHeight - page.clientHeight") == 0


def test_frozen_values_cover_no_other(school):
    host = school.host()
    go(host, "Workshop")
    click(host, "Freeze")
    school.call(FreezeParams("main", layers=(0, 1)))
    for page in (host, school.play(**LAPTOP)):
        expect(page.locator(".net-value.is-frozen")).to_have_count(9)
        assert page.locator(".net-value").evaluate_all(OVERLAPS) == []
