"""Seeing what a network does: surfaces, curves, the car, heat maps, attention, and one's own images."""

import io
import re

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from knobnet_service.network import Network
from knobnet_service.tasks.formats import encode
from knobnet_shared.commands.workshop import ImportModel
from tests.room_page.pages import colour_at, drag, expect_lcd, middle, pixels, tag
from tests.support.browser import web_folder
from tests.support.waiting import wait_for

ANY = re.compile(r"\d")


def is_blue(colour):
    return colour[2] > colour[0] + 40


def is_orange(colour):
    return colour[0] > colour[2] + 40


def test_the_surface_and_each_neuron_show_the_plane_the_right_way_up(make_room):
    room = make_room("circle")
    page, board = room.view(), room.board()
    surface, neuron = page.get_by_test_id("surface"), page.locator('[data-neuron="1.1"]')
    expect(page.locator(".net-neuron canvas")).to_have_count(2 + 4 + 1)

    # The output is made to say "blue" where y is above 0, and nowhere else.
    for index, value in [((0, 0), 0), ((0, 1), 3)]:
        board.tune(0, "weight", index, value)
    board.tune(0, "bias", (0,), 0)
    for unit in range(4):
        board.tune(1, "weight", (0, unit), 3 if unit == 0 else 0)
    board.tune(1, "bias", (0,), -3)

    wait_for(lambda: is_blue(colour_at(surface, 0.5, 0.2)) and is_orange(colour_at(surface, 0.5, 0.7)))
    picture = neuron.locator("canvas")
    wait_for(lambda: is_blue(colour_at(picture, 0.1, 0.05)) and not is_blue(colour_at(picture, 0.9, 0.9)))
    small = picture.bounding_box()["width"]
    neuron.hover()
    wait_for(lambda: picture.bounding_box()["width"] > 2 * small)

    x, y = middle(surface)
    page.mouse.click(x, y - surface.bounding_box()["height"] / 3)
    expect(page.get_by_test_id("prediction").locator("strong")).to_have_text("blue")

    def accuracy_is_the_diagonal():
        cells = page.get_by_role("table", name="Confusion matrix").locator("td:not(.muted)").all_inner_texts()
        counts = np.array([int(cell.strip("·") or 0) for cell in cells]).reshape(2, 2)
        said = float(page.get_by_test_id("accuracy").inner_text().rstrip("%"))
        return counts.all() and abs(100 * counts.trace() / counts.sum() - said) < 0.11

    wait_for(accuracy_is_the_diagonal)


def test_a_fitted_curve_shows_a_piece_for_each_relu(make_room):
    room = make_room("curve")
    curve = room.view().get_by_test_id("curve")
    expect(curve).to_have_attribute("data-pieces", "3")
    before = pixels(curve)
    room.board().tune(1, "bias", (0,), 0.77)
    wait_for(lambda: pixels(curve) != before)


def test_a_straight_line_is_drawn_straight_and_a_corner_stays_sharp(make_room):
    page, true = make_room("curve").view(), [max(0, 0.83 * (at - 40)) for at in range(160)]
    script = """async ([web, bytes]) =>
        (await import(`${web}room/pictures/shading.js`)).valuesOf({ bytes: Int8Array.from(bytes), worth: 1 })"""
    drawn = np.array(page.evaluate(script, [web_folder(page), [round(value) for value in true]]))
    assert np.abs(drawn - true).max() <= 0.6
    assert np.abs(np.diff(drawn[55:]) - 0.83).max() < 0.05


def test_attention_follows_the_weights(make_room):
    room = make_room("transformer")
    page, board = room.view(), room.board()
    table = page.get_by_role("table", name="Attention")
    expect(table.get_by_role("cell", name="%")).to_have_count(6)
    for unit in range(3):
        board.tune(1, "bias", (0, unit), 0)
        for source in range(3):
            board.tune(1, "weight", (0, unit, source), 0)
    expect(table.get_by_role("cell", name="%")).to_have_text(["100%", "50%", "50%", "33%", "33%", "33%"])


def test_image_weights_are_an_image_to_click_and_draw_for(make_room):
    room = make_room("digits-0-1")
    page, board = room.play(), room.board()
    weights = page.get_by_role("img", name="Heat map of layer 1's weights")
    expect(weights).to_have_attribute("data-zoom", "1")
    x, y = middle(weights)
    page.mouse.click(x + 10, y - 10)
    expect_lcd(page, f"w1.1.{3 * 8 + 4 + 1} ")

    # A 1 has ink in the middle, where a 0 has its hole.
    for pixel in (27, 28, 35, 36):
        board.tune(0, "weight", (0, pixel), 3)
    board.tune(0, "bias", (0,), -2)
    wait_for(lambda: is_blue(colour_at(weights, 0.49, 0.48)))

    answer = page.get_by_test_id("prediction").locator("strong")
    pad = page.get_by_role("img", name="Drawing pad")
    drag(page, pad, up=45)
    expect(answer).to_have_text("1")

    photo, saved = Image.new("RGB", (300, 400), "ivory"), io.BytesIO()
    ImageDraw.Draw(photo).ellipse((70, 90, 230, 310), outline="navy", width=16)
    photo.save(saved, "JPEG")
    camera = page.get_by_test_id("camera")
    expect(camera).to_have_attribute("capture", "environment")
    camera.set_input_files({"name": "zero.jpg", "mimeType": "image/jpeg", "buffer": saved.getvalue()})
    expect(answer).to_have_text("0")

    page.get_by_test_id("upload").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"words"})
    expect(page.get_by_test_id("toast")).to_contain_text("picture")


def test_a_network_of_mnists_size_is_zoomed_picked_from_and_turned(make_room):
    room, network = make_room(), Network.dense([784, 128, 10])
    network.randomize(np.random.default_rng(0))
    room.system.call(ImportModel(room.id, "large.safetensors"), encode(network, ".safetensors"))
    page = room.play()
    maps, weights = page.get_by_test_id("heat-maps"), page.get_by_role("img", name="Heat map of layer 1's weights")
    expect(page.get_by_role("heading", name="101,770 parameters")).to_be_visible()
    expect(maps).to_have_attribute("data-version", ANY)
    expect(tag(page, "w1.1.1")).to_have_count(0)

    weights.hover()
    page.mouse.wheel(0, -100)
    expect(weights).to_have_attribute("data-zoom", "1.25")
    for _ in range(5):
        page.get_by_role("button", name="Zoom into layer 1").click()
    expect(weights).to_have_attribute("data-zoom", "40")
    drag(page, weights, right=-150, up=90)
    weights.click()
    label = weights.get_attribute("title").split()[0]
    assert label != "w1.1.1"
    expect_lcd(page, label)

    version = maps.get_attribute("data-version")
    expect(page.get_by_test_id("knob-weight")).to_have_attribute("aria-valuetext", re.compile(f"^{label} "))
    drag(page, weights, up=40)
    expect(maps).not_to_have_attribute("data-version", version)
    expect_lcd(page, label)
