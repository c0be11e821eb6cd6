/**
 * A double click is one press, on every page that loads this. The first click may change what lies under the pointer,
 * so the second must reach nothing. A control that is meant to be pressed again and again has `data-repeats`.
 */

import { el } from "./dom.js";

export const SECOND_CLICK_MS = 500;
const COVER_PIXELS = 40; // a second tap lands beside the first
const CONTROLS = "button, a[href], summary, [role=option], [type=checkbox], label:has([type=checkbox])";
const REPEATING = "[data-repeats], [data-testid^=stNumberInputStep]";

// It lies over the spot for a moment. Counting clicks is not enough, since some phones count every tap as the first.
const cover = el("button", { type: "button", popover: "manual", tabindex: -1, "aria-hidden": "true" });
let uncovering = 0;

/** @param {Event} event @param {string} controls @returns {HTMLElement | null} */
function guardedControl({ target }, controls) {
  return target instanceof Element && !target.closest(REPEATING) ? target.closest(controls) : null;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} click @param {HTMLElement} control */
function coverSpot({ clientX, clientY }, control) {
  const place = `left: ${clientX}px; top: ${clientY}px; width: ${COVER_PIXELS}px; height: ${COVER_PIXELS}px`;
  cover.style.cssText = `all: unset; position: fixed; translate: -50% -50%; cursor: pointer; touch-action: manipulation; ${place}`;
  // As its button, it does not count as a click outside an open menu.
  cover.popoverTargetElement = Reflect.get(control, "popoverTargetElement") ?? control.closest("[popover]");
  (document.fullscreenElement ?? document.body).append(cover);
  cover.showPopover();
  clearTimeout(uncovering);
  uncovering = setTimeout(() => cover.remove(), SECOND_CLICK_MS);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = guardedControl(event, CONTROLS);
  if (!control) return;
  if (control === cover || event.detail > 1) swallow(event);
  else if (event.detail === 1) coverSpot(event, control); // a key or a screen reader clicks with 0
}

/** An Enter key that stays down clicks again and again. @param {KeyboardEvent} event */
function onKey(event) {
  if (event.repeat && event.key === "Enter" && guardedControl(event, `${CONTROLS}, input`)) swallow(event);
}

/** A menu that the first click opens would lie above the cover. @param {Event} event */
function onToggle({ target }) {
  if (target === cover || !cover.isConnected) return;
  cover.hidePopover();
  cover.showPopover();
}

addEventListener("click", onClick, true);
addEventListener("toggle", onToggle, true);
addEventListener("keydown", onKey, true);
for (const type of ["pointerdown", "mousedown"]) {
  addEventListener(type, (event) => event.target === cover && swallow(event), true);
}
