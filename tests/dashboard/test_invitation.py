"""The address that phones are given, and the advice when none arrives."""

from playwright.sync_api import expect

from knobnet_dashboard.site import Site
from tests.support.browser import web_folder

_SHOW_JOIN_SCREEN = """async (web) => {
    const [{Live}, {mountWelcome}] = await Promise.all([import(`${web}live.js`), import(`${web}host/welcome.js`)]);
    const live = new Live("/host", {watching: true});
    const newest = live.newest.bind(live);
    live.newest = (feed) => newest(feed) && {...newest(feed), local_only: false};  // as with --lan
    mountWelcome(document.body, live);
}"""


def test_the_host_picks_among_the_addresses_for_as_long_as_the_pick_exists(school, monkeypatch):
    networks = {"192.0.2.1": "wlan0", "198.51.100.1": "hotspot"}
    monkeypatch.setattr("knobnet_dashboard.site.lan_addresses", lambda: networks)
    site = Site(school.settings, "0.0.0.0", 8501, None)  # never started, so it listens nowhere
    assert (site.address(), site.local_only) == ("http://192.0.2.1:8501", False)
    site.pick_address("http://198.51.100.1:8501")
    assert site.address() == "http://198.51.100.1:8501"
    del networks["198.51.100.1"]
    assert site.address() == "http://192.0.2.1:8501"
    site.uplink.control.close()


def test_advice_comes_after_a_minute_with_no_phone_and_goes_with_the_first(school, open_page, person):
    page = open_page(f"{school.url}/join")
    page.request.get(school.links["host"])
    page.clock.install()
    page.evaluate(_SHOW_JOIN_SCREEN, web_folder(page))
    advice = page.get_by_text("client isolation")
    expect(page.get_by_text("Waiting for players")).to_be_visible()
    expect(advice).to_be_hidden()
    page.clock.fast_forward("01:00")
    expect(advice).to_be_visible()
    student = person()
    student.live(student.open(school.links["play"]))
    expect(advice).to_be_hidden()
