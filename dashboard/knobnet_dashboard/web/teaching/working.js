/** Lines of a worked calculation. The service does the maths. */

import { el } from "../dom.js";
import { paramLabel } from "../room/params.js";

/** @import {Line, Weight} from "../types.js" */

/** @param {Line[]} lines */
export function workedLines(lines) {
  const bare = lines.every(({ formula, working }) => !formula && working.length === 0);
  return el("dl", { class: bare ? "teach-lines is-bare" : "teach-lines" }, lines.map(workedLine));
}

/** @param {Line} line */
function workedLine({ name, formula, working, result }) {
  const numbers = working.map((piece) => (typeof piece === "string" ? piece : weightInColour(piece)));
  const outcome = el("span", { class: "teach-result" }, "= ", el("b", null, result));
  const worked = el("span", null, numbers.length > 0 ? ["= ", ...numbers, " "] : null, outcome);
  const general = formula && el("span", { class: "teach-formula" }, `= ${formula} `);
  return el("div", null, el("dt", null, name), el("dd", null, general, worked));
}

/** @param {Weight} weight */
function weightInColour({ text, param, value }) {
  return el("span", { class: value < 0 ? "is-negative" : "is-positive", title: paramLabel(param) }, text);
}
