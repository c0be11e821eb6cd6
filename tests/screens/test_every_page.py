"""Every page can be read, in both themes. `make audit` takes the long tours too."""

import pytest

from tests.screens.audit import findings
from tests.screens.tours import LONG_TOURS, main_pages

LONG = [pytest.mark.audit, pytest.mark.timeout(900)]


@pytest.mark.parametrize("tour", [main_pages, *(pytest.param(tour, marks=LONG) for tour in LONG_TOURS)])
def test_nothing_is_faint_tiny_unnamed_or_scrambled(school, tour):
    found = [f"{name}, {finding}" for name, page in tour(school) for finding in findings(page)]
    assert not found, "\n\n".join(found)


def test_the_audit_notices_each_kind_of_fault(school):
    page = school.open(f"{school.system.url}/join")
    assert findings(page) == []
    page.evaluate("""() => {
        document.querySelector("main").insertAdjacentHTML("beforeend", `<p style="color: #333">faint</p><p>נועה 2</p>
            <svg viewBox="0 0 200 40" width="100"><text y="30" font-size="16">half</text></svg><canvas></canvas>`);
        document.querySelector("canvas").getContext("2d").fillText("ten", 0, 20);
    }""")
    found = {(finding.split(": ")[1], finding.split("<")[1][:4]) for finding in findings(page) if "dark: " in finding}
    expected = {("color-contrast", "p st"), ("direction", "p>נו"), ("text-size", "text"), ("text-size", "canv")}
    assert found == expected
