"""From a table to a room's form, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from knobnet_service.tasks import formats
from knobnet_shared.formatting import format_percent
from tests.dashboard.host_page import choose, chosen, click, go, upload_data

SAMPLES = Path(__file__).parents[1] / "tables"


def preview(page, name):
    upload_data(page, name, (SAMPLES / name).read_bytes())
    return page.get_by_role("dialog", name="Your table")


def test_a_table_is_previewed_chosen_from_and_asked_in_its_own_words(page, school, main, host):
    go(page, "Workshop")
    click(page, "Files")
    dialog = preview(page, "typo.csv")
    expect(dialog.get_by_role("alert")).to_contain_text("line 8, column 2 (load)")
    expect(dialog.get_by_role("button", name="Make it the challenge")).to_be_disabled()
    choose(page, "Role of length", "Predict")
    expect(chosen(page, "Role of sag")).to_have_text("Input")
    choose(page, "Role of load", "Leave out")
    choose(page, "Kind of length", "Classes")
    expect(dialog.get_by_role("status")).to_contain_text("classes")
    click(page, "Cancel")

    dialog = preview(page, "words-and-gaps.csv")
    expect(dialog.get_by_role("status")).to_have_text("118 rows: Kind (3 classes: gull, skua, tern) from 9 inputs.")
    expect(chosen(page, "Role of Id")).to_have_text("Leave out")
    expect(dialog).to_contain_text("Wing mm: 14 gaps")
    choose(page, "Role of Ringed", "Leave out")
    expect(dialog.get_by_role("status")).to_contain_text("from 7 inputs")
    choose(page, "Hidden layers", "No hidden layer")
    click(page, "Make it the challenge")
    assert main("layout", lambda layout: layout["challenge"] == "words-and-gaps")["size"] == 7 * 3 + 3

    go(page, "Room")
    choose(page, "Shore", "South")
    choose(page, "Sex", "not known")
    page.get_by_label("Wing mm", exact=True).fill("260")
    page.get_by_label("Mass g", exact=True).fill("")
    click(page, "Predict")
    network = formats.decode(host.get("/host/networks/main.safetensors").content, "main.safetensors")
    *_, mass, sex = network.encoding.columns
    (chances,) = network.predict([[0, 0, 1, 260, *mass.gap, *sex.gap]])
    answer = f"{network.classes[chances.argmax()]}: {format_percent(chances.max())}"
    expect(page.get_by_test_id("prediction")).to_contain_text(answer)
    expect(chosen(page, "Sex")).to_have_text("not known")
