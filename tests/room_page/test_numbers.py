"""Python and the browser write numbers alike."""

import json
import random
from pathlib import Path

import numpy as np

from knobnet_shared import formatting

CASES = json.loads((Path(__file__).parent.parent / "fixtures" / "numbers.json").read_text("utf-8"))
IN_THE_BROWSER = """async (calls) => {
    const format = await import("/web/room/format.js");
    return calls.map(([kind, values]) => format[`format${kind[0].toUpperCase()}${kind.slice(1)}`](...values));
}"""


def in_python(calls):
    return [getattr(formatting, f"format_{kind}")(*values) for kind, values, *_ in calls]


def test_python_follows_the_table():
    assert in_python(CASES) == [text for _, _, text in CASES]


def test_numpys_numbers_are_written_like_any_others():
    calls = [[kind, [np.float64(values[0]), *values[1:]]] for kind, values, _ in CASES]
    assert in_python(calls) == in_python(CASES)


def test_the_browser_follows_the_table_and_agrees_with_python_beyond_it(make_room):
    page, rng = make_room().view(), random.Random(1)
    assert page.evaluate(IN_THE_BROWSER, CASES) == [text for _, _, text in CASES]
    values = [float(f"{rng.randint(-9999, 9999)}e{rng.randint(-16, 12)}") for _ in range(500)]
    calls = [[kind, [value]] for kind in ("number", "short", "value", "loss") for value in values]
    assert page.evaluate(IN_THE_BROWSER, calls) == in_python(calls)
