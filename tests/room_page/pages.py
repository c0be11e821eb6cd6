"""What a person does on the room page."""

import re
import secrets
from contextlib import closing

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.rooms import MakeRoom
from tests.dashboard.web_client import Live, WebClient


class Room:
    def __init__(self, system, open_page, challenge):
        self.system = system
        self._open_page = open_page
        self.id = system.call(MakeRoom(f"room-{secrets.token_hex(3)}", challenge)).result["room"]

    def link(self, role):
        """The dashboard hears of it a moment after the command line has its answer."""
        token = self.system.call(MakeLink(role, self.id)).result["token"]
        with closing(WebClient(self.system)) as host:
            host.get(f"/h/{self.system.tokens['host']}", allow_redirects=False)
            live = Live(host.dial("/host/live?watching", max_queue=None))
            live.watch("invitation")
            live.until("invitation", lambda view: any(link["token"] == token for link in view["links"].values()))
        return f"{self.system.url}/{role[0]}/{token}"

    def play(self, address=str, **options):
        page = self._open_page(address(self.link("player")), **options)
        expect(page.get_by_test_id("lcd")).to_contain_text(re.compile(r"w1\.|>"))  # a world's wires go by their ends
        return page

    def view(self, **options):
        page = self._open_page(self.link("viewer"), **options)
        expect(page.get_by_test_id("live-loss")).to_be_visible()
        return page

    def board(self):
        return self.system.board(f"pi-{secrets.token_hex(3)}", self.id)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def loss(page):
    return float(page.get_by_test_id("live-loss").get_attribute("data-value"))


def wait_for_loss(page, value):
    page.wait_for_function(
        "value => Math.abs(document.querySelector('[data-testid=live-loss]').dataset.value - value) < 1e-9", arg=value
    )


def tag(page, label):
    """A parameter's value in the diagram."""
    return page.locator(f'[data-param="{label}"]')


def overlapping_values(page):
    """The pairs of values in the diagram of which one covers part of the other, or its flag does."""
    return page.evaluate("""() => {
        const boxes = [...document.querySelectorAll(".net-number, .net-flag")]
            .map((one) => [one.parentElement.dataset.param, one.getBoundingClientRect()]);
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return boxes.flatMap(([name, box]) =>
            boxes.filter(([other, its]) => name < other && meet(box, its)).map(([other]) => [name, other]));
    }""")


def expect_value(page, label, value):
    expect(tag(page, label).locator(".net-number")).to_have_text(f"{value:.2f}".replace("-", "−"))


def expect_lcd(page, text):
    expect(page.get_by_test_id("lcd")).to_contain_text(text)


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, right=0, up=0):
    x, y = middle(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y - up, steps=3)
    page.mouse.up()


def pixels(canvas):
    return canvas.evaluate("canvas => canvas.toDataURL()")


def colour_at(canvas, across, down):
    """Red, green and blue at shares of the canvas's width and height."""
    script = """(canvas, [x, y]) =>
        [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data.slice(0, 3)]"""
    return canvas.evaluate(script, [across, down])
