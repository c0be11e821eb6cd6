"""Checking a page in both themes: axe-core's rules, the size of all text, and the direction of right-to-left text."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FINDINGS = Path(__file__).with_name("findings.js")
RECORD_CANVAS_LABELS = """() => {
    window.canvasLabels = [];
    const {fillText} = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        canvasLabels.push({canvas: this.canvas, text, font: this.font});
        fillText.call(this, text, ...place);
    };
}"""


def findings(page):
    """A change of theme repaints every canvas, so the labels of each are seen."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
        page.evaluate(RECORD_CANVAS_LABELS)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    found = []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator(".knobnet").first).to_have_css("color-scheme", theme)
        for finding in page.evaluate(FINDINGS.read_text("utf-8")):
            found.append(f"{theme}: {finding['rule']}: {finding['where']}\n{finding['detail']}")
    return list(dict.fromkeys(found))
