/** Shows a calculation one step at a time, and lights each step in the network. */

import { div, el, fill, setText } from "../dom.js";
import { clamp, counted } from "../room/format.js";
import { casePicker } from "./case-picker.js";
import { workedLines } from "./working.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Step} from "../types.js" */

/**
 * @param {Scope} scope
 * @param {HTMLElement} element
 * @param {HTMLElement | null} [picker] chooses what the calculation is about
 * @returns {(steps: Step[]) => void} gives it new numbers; it stays on the same step
 */
export function mountStepper(scope, element, picker = casePicker(scope)) {
  const { context } = scope;
  /** @type {Step[]} */ let steps = [];
  let current = 0;
  const go = (/** @type {number} */ to) => {
    current = clamp(to, 0, steps.length - 1);
    draw();
  };
  const back = el("button", { "data-repeats": true, onclick: () => go(current - 1) }, "Back");
  const next = el(
    "button",
    { class: "primary", "data-repeats": true, onclick: () => go((current + 1) % steps.length) },
    "Next",
  );
  const [title, count] = [el("h3", { "aria-live": "polite" }), el("span", { class: "muted" })];
  const body = div("teach-step");
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    go(current + by);
  };
  const buttons = el("div", { class: "teach-buttons", onkeydown }, count, back, next);
  scope.show(element, div("teach-bar", title, picker, buttons), body);
  scope.add(() => {
    context.highlight([]);
    context.annotate(null);
  });

  function draw() {
    const step = steps[current];
    if (!step || scope.closed) return;
    setText(title, step.title);
    setText(count, `${current + 1} of ${steps.length}`);
    setText(next, current === steps.length - 1 ? "Again" : "Next");
    back.ariaDisabled = String(current === 0);
    const rest = step.omitted > 0 && el("p", { class: "muted" }, `… and ${counted(step.omitted, "other")}.`);
    fill(body, el("p", null, step.text), workedLines(step.lines), rest);
    context.highlight(step.lit);
    context.annotate(step.numbers.some(Boolean) ? step.numbers : null);
  }
  return (newest) => {
    steps = newest;
    go(current);
  };
}
