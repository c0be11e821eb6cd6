/** The panel with a worksheet on the room's present weights, ready to print. */

import { div, el, fill } from "../dom.js";
import { give } from "../notices.js";
import { paramLabel } from "../room/params.js";
import { chosenParam, shown } from "../room/scope.js";
import { casePicker } from "./case-picker.js";
import { givesGradients } from "./hints.js";
import { workedLines } from "./working.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Exercise, Worksheet} from "../types.js" */

const NAMING =
  "w1.2.1 is the weight in layer 1, of neuron 2, from input 1. A neuron has a bias b, a sum z and an activation a.";

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const preview = el("div", { class: "teach-preview", tabindex: 0, role: "document", "aria-label": "The worksheet" });
  const withKey = el("input", { type: "checkbox", onchange: make });
  const keyChoice = el("label", null, withKey, " Answer key");
  const noKey = el("span", { class: "muted" }, "The answer key needs hints at “which way” or above.");
  const buttons = div(
    "teach-buttons",
    el("button", { onclick: make }, "Take the present weights"),
    el("button", { class: "primary", onclick: () => print(preview) }, "Print"),
  );
  scope.show(element, div("teach-bar", casePicker(scope), keyChoice, noKey, buttons), preview);

  let asked = 0;
  async function make() {
    const { layout } = shown(context);
    const param = chosenParam(context);
    const mine = ++asked;
    const { live, room, caseIndex } = context;
    const made = await give(live, "MakeWorksheet", { room, case: caseIndex, param, key: withKey.checked });
    if (made && mine === asked) fill(preview, pages(layout.title, made));
  }
  const key = () =>
    `${context.layout?.run} ${context.caseIndex} ${paramLabel(chosenParam(context))} ${givesGradients(context)}`;
  scope.refresh(["frame", "caseIndex", "selected"], key, () => {
    noKey.hidden = givesGradients(context);
    keyChoice.hidden = !noKey.hidden;
    withKey.checked &&= noKey.hidden;
    return make();
  });
}

/** @param {string} title @param {Worksheet} sheet */
function pages(title, { weights, case: given, exercises, key }) {
  const heading = (/** @type {Exercise} */ exercise, /** @type {number} */ at) =>
    el("h3", null, `${at + 1}. ${exercise.title}.`);
  const blank = (/** @type {string[]} */ [name, formula]) =>
    el("p", { class: "teach-blank" }, el("b", null, name), formula && ` = ${formula}`, " =");
  const questions = exercises.map((exercise, at) =>
    el("section", null, heading(exercise, at), " ", exercise.text, exercise.questions.map(blank)),
  );
  const answers = key?.map((lines, at) => el("section", null, heading(exercises[at], at), workedLines(lines)));
  const facts = [el("p", null, NAMING), ...table("The network", weights), ...table("The case", given)];
  const name = el("span", { class: "teach-blank" }, "Name");
  return [
    sheet(`${title}: by hand`, [...facts, ...questions], name),
    answers && sheet(`${title}: answer key`, answers),
  ];
}

/** @param {string} title @param {Node[]} parts @param {Node} [beside] the title */
function sheet(title, parts, beside) {
  return el("article", { class: "teach-sheet" }, el("header", null, el("h2", null, title), beside), parts);
}

/** @param {string} title @param {[name: string, value: string][]} pairs */
function table(title, pairs) {
  const items = pairs.map(([name, value]) => el("li", null, `${name} = `, el("b", null, value)));
  return [el("h3", null, title), el("ul", { class: "teach-given" }, items)];
}

/** @param {HTMLElement} preview A copy goes straight into the body, where panels.css hides all else from the printer. */
function print(preview) {
  document.querySelector(".teach-paper")?.remove();
  const paper = div("teach-paper", ...[...preview.children].map((page) => page.cloneNode(true)));
  document.body.append(paper);
  addEventListener("afterprint", () => paper.remove(), { once: true });
  window.print();
}
