"""Looking inside a network, on a laptop and from a phone."""

from playwright.sync_api import expect

from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import ImportModel
from tests.room_page.pages import expect_lcd, loss, pixels, region, wait_for_loss
from tests.support.browser import PHONE, on_classroom_network
from tests.support.pictures import colour_reader, photo
from tests.teaching.learning import fooling


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_filter_is_turned_pointed_at_and_muted(make_room):
    page = make_room("digits-reader").play()
    button(page, "Inside").click()
    button(page, "Open filter 1.2").click()
    page.get_by_role("button", name="w1.2.1.2.2:").click()
    expect_lcd(page, "w1.2.1.2.2")
    feature_map, total = page.get_by_role("application", name="The feature map"), page.get_by_test_id("pixel-sum")
    for act in (lambda: feature_map.press("ArrowRight"), lambda: feature_map.hover(position={"x": 25, "y": 25})):
        before = total.text_content()
        act()
        expect(total).not_to_have_text(before)

    canvas, start = button(page, "Open filter 1.2").locator("canvas"), loss(page)
    drawn, mute = pixels(canvas), button(page, "Mute filter 1.2")
    mute.click()
    expect(mute).to_have_attribute("aria-pressed", "true")
    page.wait_for_function("([canvas, old]) => canvas.toDataURL() !== old", arg=[canvas.element_handle(), drawn])
    expect(total).to_contain_text("After ReLU 0.00")
    mute.press("Enter")
    page.wait_for_function("([canvas, old]) => canvas.toDataURL() === old", arg=[canvas.element_handle(), drawn])
    wait_for_loss(page, start)
    page.get_by_test_id("knob-weight").press("PageUp")
    page.wait_for_function("([canvas, old]) => canvas.toDataURL() !== old", arg=[canvas.element_handle(), drawn])


def test_the_reader_is_fooled_by_following_what_mattered(make_room):
    room = make_room()
    page = room.play()
    room.system.call(StartLesson(room.id, "21-fool-the-reader"))
    mattered = page.get_by_role("application", name="What mattered")
    expect(mattered).to_be_visible()
    side = mattered.bounding_box()["width"] / 8
    for count, pixel in enumerate(fooling(lambda command: room.system.call(command).result, room.id).flipped, 1):
        mattered.click(position={"x": side * (pixel % 8 + 0.5), "y": side * (pixel // 8 + 0.5)})
        expect(region(page, "Inside")).to_contain_text(f"{count} pixel")
    expect(page.get_by_text("Goal reached")).to_be_visible()


COUNT_PHOTOS = """() => {
  const send = window.fetch;
  window.photosSent = 0;
  window.fetch = async (address, options) => {
    photosSent += (await new Response(options?.body).text()).includes("JFIF");
    return send(address, options);
  };
}"""


def test_a_phones_photo_gets_its_class_by_name_and_nobody_else_sees_it(make_room):
    room = make_room()
    room.system.call(ImportModel(room.id, "colours.safetensors"), colour_reader())
    page, other = room.play(on_classroom_network, **PHONE), room.view()
    file = {"name": "wall.jpg", "mimeType": "image/jpeg", "buffer": photo("blue", (2000, 1500))}
    page.evaluate(COUNT_PHOTOS)
    page.get_by_test_id("camera").set_input_files(file)
    expect(page.get_by_test_id("prediction").locator("strong")).to_have_text("Blue")
    button(page, "Inside").tap()
    expect(page.locator(".inside-answers b").first).to_have_text("Blue")
    region(page, "Inside").get_by_label("Layer", exact=True).select_option(index=4)
    button(page, "Mute neuron 3.3").tap()
    expect(page.get_by_test_id("prediction").locator("strong")).not_to_have_text("Blue")
    assert page.evaluate("photosSent") == 1
    expect(other.get_by_test_id("prediction")).to_be_empty()
    cases = other.locator(".room-case")
    assert cases.evaluate_all("cases => cases.map((one) => one.scrollWidth <= one.clientWidth)") == [True] * 8
