/** Lines of a worked calculation. The service does the maths. */

import { el } from "../dom.js";
import { paramLabel } from "../room/params.js";

/** @import {Line} from "../types.js" */

/** @param {Line[]} lines */
export function workedLines(lines) {
  const bare = lines.every(({ formula, working }) => !formula && working.length === 0);
  return el("dl", { class: bare ? "teach-lines is-bare" : "teach-lines" }, lines.map(workedLine));
}

/** @param {Line} line */
function workedLine({ name, formula, working, result }) {
  const numbers = working.map((piece) =>
    typeof piece === "string"
      ? piece
      : el(
          "span",
          { class: piece.value < 0 ? "is-negative" : "is-positive", title: paramLabel(piece.param) },
          piece.text,
        ),
  );
  return el(
    "div",
    null,
    el("dt", null, name),
    el(
      "dd",
      null,
      formula && el("span", { class: "teach-formula" }, `= ${formula} `),
      el(
        "span",
        null,
        numbers.length > 0 ? ["= ", ...numbers, " "] : null,
        el("span", { class: "teach-result" }, "= ", el("b", null, result)),
      ),
    ),
  );
}
