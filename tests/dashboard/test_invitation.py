"""The address that phones are given, and the advice when none arrives."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from knobnet_dashboard import addresses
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
    site = Site(school.data, "0.0.0.0", 8501, None)  # never started, so it listens nowhere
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


WIFI = "Wi-Fi", "A4-C3-F0-11-22-33", "192.168.77.5"


@pytest.mark.parametrize(
    ("other", "gateway"),
    [
        (("Ethernet 2", "0A-00-27-00-00-0B", "192.168.56.1"), None),  # VirtualBox's
        (("Ethernet 3", "00-15-5D-01-02-03", "172.20.0.1"), WIFI[2]),  # Hyper-V's
        (("School VPN", None, "10.8.0.2"), "10.8.0.2"),
        (("Ethernet", "3C-52-82-11-22-33", "10.0.0.9"), WIFI[2]),  # a cable to nowhere
    ],
)
def test_a_real_adapter_with_a_gateway_comes_first(monkeypatch, other, gateway):
    def entries(hardware, address):
        given = {psutil.AF_LINK: hardware, socket.AF_INET: address}
        return [SimpleNamespace(family=family, address=each) for family, each in given.items() if each]

    adapters = {name: entries(*rest) for name, *rest in (other, WIFI)}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))
    monkeypatch.setattr(addresses, "_address_with_gateway", lambda: gateway)
    assert list(addresses.lan_addresses()) == [WIFI[2], other[2]]
