"""Python and the browser write numbers alike."""

import itertools
import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from knobnet_service.features.teaching import steps
from knobnet_shared import formatting
from knobnet_shared.commands.workshop import AddChallenge
from tests.support.browser import web_folder

CASES = json.loads((Path(__file__).parent.parent / "fixtures" / "numbers.json").read_text("utf-8"))
IN_THE_BROWSER = """async ([web, calls]) => {
    const format = await import(`${web}room/format.js`);
    return calls.map(([kind, values]) => format[`format${kind[0].toUpperCase()}${kind.slice(1)}`](...values));
}"""


def in_python(calls):
    return [getattr(formatting, f"format_{kind}")(*values) for kind, values, *_ in calls]


def test_python_follows_the_table():
    assert in_python(CASES) == [text for _, _, text in CASES]


def test_numpys_numbers_are_written_like_any_others():
    calls = [[kind, [np.float64(values[0]), *values[1:]]] for kind, values, _ in CASES]
    assert in_python(calls) == in_python(CASES)


def test_a_worked_calculation_writes_its_numbers_in_the_same_way():
    written = [steps.number(value) for value in (-0.0, 100, -1.905, 330_000.5, 33_000_000, -1.25e-5)]
    assert written == ["0", "100", "−1.905", "330000.5", "3.3e7", "−1.25e−5"]


def test_the_browser_follows_the_table_and_agrees_with_python_beyond_it(make_room):
    page, rng = make_room().view(), random.Random(1)
    assert page.evaluate(IN_THE_BROWSER, [web_folder(page), CASES]) == [text for _, _, text in CASES]
    values = [float(f"{rng.randint(-9999, 9999)}e{rng.randint(-16, 12)}") for _ in range(500)]
    calls = [[kind, [value]] for kind in ("number", "short", "value", "loss") for value in values]
    assert page.evaluate(IN_THE_BROWSER, [web_folder(page), calls]) == in_python(calls)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_cars_outputs_stand_apart_in_one_row(make_room, width):
    room = make_room("car-wiring")
    page, board = room.view(viewport={"width": width, "height": 720}), room.board()
    outputs = page.locator(".room-case").first.locator(".room-answer > b")
    for bias in (-0.3, -1234):
        for unit in range(4):
            board.tune(0, "bias", (unit,), bias)
        expect(outputs).to_have_text([formatting.format_number(bias)] * 4)
        for left, right in itertools.pairwise(output.bounding_box() for output in outputs.all()):
            assert left["y"] == right["y"]
            assert left["x"] + left["width"] + 2 < right["x"]


def test_prices_are_written_out_and_their_loss_reads_like_its_limit(make_room, shared_system):
    table = "built,price\n" + "".join(f"{1987 + row},{330_000 + 20_000 * row}\n" for row in range(20))
    added = shared_system.call(AddChallenge("Houses", "houses.csv", ("price",)), table.encode())
    page = make_room(added.result["challenge"]).view()
    case = page.locator(".room-case").first
    expect(case.locator(".room-answer")).to_have_text(re.compile(r"^−?\d{1,3}(,\d{3})+target \d{3},000$"))
    built = case.locator(".room-inputs").inner_text().replace(",", "")
    expect(page.get_by_label("built", exact=True)).to_have_value(built)
    expect(page.get_by_test_id("live-loss")).to_have_text(re.compile(r"^\d\.\d\de\d+$"))
    expect(page.get_by_text(re.compile(r"the loss is \d\.\d\de\d+ or less"))).to_be_visible()
