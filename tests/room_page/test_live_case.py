from playwright.sync_api import expect

from knobnet_shared.commands.classroom import SetPermits
from tests.room_page.pages import region


def test_a_live_case_is_shown_recorded_and_taken_back(make_room):
    room = make_room()
    page = room.play()
    card = region(page, "Live from the board")
    expect(card).to_be_hidden()
    assert not page.evaluate("performance.getEntries().some(({name}) => name.includes('/bench/'))")

    board = room.system.board(f"{room.id}-lamp", room.id, inputs=["<b>light"], outputs=["lamp"])
    board.wait_lcd()
    board.event("inputs", values=[0.25], wait=False)
    expect(card).to_contain_text("<b>light 0.25")
    expect(card).to_contain_text("takes 2 inputs")
    expect(card.get_by_role("button", name="Record")).to_be_hidden()

    room.system.call(SetPermits(("build",), room.id))
    for count, (light, lamp) in enumerate([(0.25, "1"), (0.75, "0")], 1):
        board.event("inputs", values=[light], wait=False)
        expect(card.get_by_test_id("live-case")).to_contain_text(str(light))
        card.get_by_label("Target for lamp").fill(lamp)
        page.keyboard.press("Enter")
        expect(card.get_by_test_id("recorded-cases")).to_contain_text(f"{count} case")
    [[output]] = board.predict([[0.75]])["outputs"]
    expect(card.get_by_test_id("live-case")).to_contain_text(f"{abs(output):.2f}")
    expect(page.get_by_test_id("prediction")).to_contain_text(f"{abs(output):.3f}")

    card.get_by_role("button", name="Take back", exact=True).click()
    card.get_by_role("button", name="Take back 0.25 → 1").click()
    expect(card.get_by_test_id("recorded-cases")).to_have_text("1 case")
    board.close()
    expect(card).to_be_hidden()
