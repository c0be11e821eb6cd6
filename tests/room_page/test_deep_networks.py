"""Networks with skip connections, on the room's page."""

from playwright.sync_api import expect

from knobnet_shared.commands.workshop import ImportModel
from tests.formats.support import FIXTURES
from tests.room_page.pages import expect_lcd


def test_a_skip_connection_brackets_its_layers_and_the_maps_follow_the_cursor(make_room):
    room, model = make_room(), FIXTURES / "blocks-opset17.onnx"
    room.system.call(ImportModel(room=room.id, filename=model.name), model.read_bytes())
    page = room.play(viewport={"width": 1280, "height": 720})
    outer, inner = (page.get_by_role("group", name="Skip connection").nth(at) for at in (0, 1))
    expect(outer.locator("figcaption b")).to_have_text([f"Layer {number}" for number in (1, 2, 3, 4)])
    expect(inner.locator("figcaption b")).to_have_text(["Layer 3"])
    last = page.get_by_role("img", name="Heat map of layer 14's weights")
    expect(last).not_to_be_in_viewport()
    page.get_by_role("button", name="Previous layer").click()
    expect_lcd(page, "w14.")
    expect(last).to_be_in_viewport()
