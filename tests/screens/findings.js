/** What is wrong with the page as it now is. This is one expression, which the tests evaluate after axe-core. */

async () => {
  const LEAST_PIXELS = 12;
  const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}]/u;
  const found = [];
  const note = (rule, element, detail) => found.push({ rule, where: element.outerHTML.slice(0, 140), detail });
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  for (const animation of document.getAnimations()) animation.cancel();

  // axe cannot judge text on a gradient, so each gives way to its first colour, which is its lightest.
  const flattened = [...document.querySelectorAll(".stage, .board-lcd")];
  for (const element of flattened)
    element.style.background = getComputedStyle(element).backgroundImage.match(/rgb\(.*?\)/)[0];
  const { violations } = await axe.run({ resultTypes: ["violations"], elementRef: true, preload: false });
  for (const element of flattened) element.style.background = "";
  for (const { id, nodes } of violations) {
    for (const { element, failureSummary } of nodes) {
      // Streamlit gives its upload box a role that does not fit, and no setting changes that.
      if (id === "presentation-role-conflict" && element.dataset.testid === "stFileUploaderDropzone") continue;
      note(id, element, failureSummary);
    }
  }

  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility({ visibilityProperty: true }) || element.matches("title, style, script")) continue;
    const own = [...element.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
    const scale = element instanceof SVGTextElement ? element.getScreenCTM().a : 1;
    for (const part of [null, "::before", "::after"]) {
      const style = getComputedStyle(element, part);
      const written = part ? /^"\s*[^\s"]/.test(style.content) : own.trim() || element.matches("input, select");
      const pixels = parseFloat(style.fontSize) * scale;
      if (written && pixels > 0 && pixels < LEAST_PIXELS - 0.05) note("text-size", element, `${pixels} px`);
    }
    const typedIn = element.matches("select, textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])");
    if (typedIn && matchMedia("(pointer: coarse)").matches && parseFloat(getComputedStyle(element).fontSize) < 16)
      note("ios-zoom", element, "iOS zooms in on a field with text under 16 px");
    const { direction, unicodeBidi } = getComputedStyle(element);
    const cared = direction === "rtl" || unicodeBidi === "plaintext" || own.includes("\u2067");
    if (RIGHT_TO_LEFT.test(own) && !cared) note("direction", element, own);
  }

  for (const { canvas, text, font } of window.canvasLabels.splice(0)) {
    if (!canvas.isConnected) continue; // axe measures letters on one of its own
    if (parseFloat(font.match(/[\d.]+px/)) < LEAST_PIXELS) note("text-size", canvas, `${text} in ${font}`);
    if (RIGHT_TO_LEFT.test(text) && !text.includes("\u2067")) note("direction", canvas, text);
  }
  return found;
};
