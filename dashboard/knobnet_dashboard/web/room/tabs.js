/** Depth on demand: the teaching panels, closed until someone opens one. */

import { div, el, loadStyle } from "../dom.js";
import { attempt } from "../notices.js";
import { teachingPanels } from "../teaching/index.js";

/** @import {Field} from "./context.js" */
/** @import {Scope} from "./scope.js" */

/** @type {Field[]} */
const FIELDS = ["layout", "frame", "status", "controls", "panel"];

/** @param {Scope} scope @param {HTMLElement} element */
export function mountTabs(scope, element) {
  const { context } = scope;
  const offered = () => teachingPanels.filter((panel) => context.shows(panel.id) && panel.available(context));
  const opened = () => offered().find((panel) => panel.id === context.panel) ?? false;
  /** @type {string | null} A lesson may open a panel too, and is then read first. */ let pressed = null;
  const press = (/** @type {string} */ id) => {
    pressed = context.panel === id ? null : id;
    context.openPanel(pressed);
  };
  const tabs = teachingPanels.map(({ id, title }) =>
    el("button", { "data-panel": id, onclick: () => press(id) }, title),
  );
  element.append(div("room-tab-bar", tabs));

  scope.paint(FIELDS, () => {
    const panels = offered();
    element.hidden = panels.length === 0;
    teachingPanels.forEach((panel, at) => {
      tabs[at].hidden = !panels.includes(panel);
      tabs[at].setAttribute("aria-expanded", String(panel.id === context.panel));
    });
  });
  scope.rebuild(FIELDS, opened, async (inner) => {
    const panel = opened();
    if (!panel) return;
    const body = el("div", { class: "card room-panel", role: "region", "aria-label": panel.title });
    inner.show(element, body);
    const style = loadStyle(new URL("../teaching/panels.css", import.meta.url));
    const [module] = await Promise.all([attempt(panel.load), style]);
    if (inner.closed) return;
    module?.mount(inner, body);
    // A click elsewhere on the page has led here.
    const led = context.mistake ?? (panel.id === "mistakes" && context.browsing);
    const fillsPhone = context.compact && pressed === "train";
    // The buttons that build are in the network's card.
    if (context.compact && pressed === "build") element.parentElement?.querySelector(".room-network")?.scrollIntoView();
    pressed = null;
    if (led || fillsPhone) element.scrollIntoView({ block: context.compact ? "start" : "nearest" });
  });
}
