/** The table of students by lessons. It shows ticks, and one other measure at a time on demand. */

import { el } from "../dom.js";
import { byName, formatClock } from "../room/format.js";

/** @import {ClassProgress, Learner, WorkView} from "../types.js" */

/** @type {Record<string, {caption: string, cell?: (work: WorkView) => string}>} By the title of its button. */
export const MEASURES = {
  Ticks: { caption: "✓ finished    ◌ working on it    • begun" },
  Moves: { caption: "Each student's own moves, until they finished", cell: ({ moves }) => String(moves) },
  Time: { caption: "Minutes and seconds at work, until they finished", cell: ({ seconds }) => formatClock(seconds) },
  Hints: {
    caption: "How often the way out was shown    * the coach named each knob",
    cell: ({ hints, coach }) => `${hints}${coach === "full" ? "*" : ""}`,
  },
  Answers: {
    caption: "Right at the first try, of the questions answered",
    cell: ({ answers }) => (answers.length ? `${answers.filter(({ right }) => right).length}/${answers.length}` : "–"),
  },
};

/** @param {ClassProgress} view @param {string} measure */
export function progressTable({ path, learners, contests }, measure) {
  const { caption, cell } = MEASURES[measure];
  const tally = (/** @type {string} */ id) =>
    `${learners.filter(({ finished }) => finished.includes(id)).length} of ${learners.length}`;
  const heads = [
    ...path.map(({ title, warning }, at) => el("th", { scope: "col" }, el("b", null, at + 1, warning && " ⚠"), title)),
    ...contests.map((name) => el("th", { scope: "col" }, el("b", null, "Points"), name)),
  ];
  const totals = [...path.map(({ id }) => el("td", null, tally(id))), ...contests.map(() => el("td"))];
  const rows = learners.toSorted(byName).map((learner) => {
    const where = el("small", null, learner.online ? learner.room !== learner.name && learner.room : "away");
    const marks = path.map(({ id }) => {
      if (!cell || !Object.hasOwn(learner.work, id)) return el("td", null, mark(learner, id));
      return el("td", { class: learner.finished.includes(id) && "is-finished" }, cell(learner.work[id]));
    });
    const points = learner.points.map((earned) => el("td", null, earned ?? "–"));
    const name = el("th", { scope: "row" }, learner.name, where);
    return el("tr", { class: !learner.online && "is-away" }, name, marks, points);
  });
  const head = [el("tr", null, el("td"), heads), el("tr", null, el("th", { scope: "row" }, "Finished"), totals)];
  return el("table", null, el("caption", null, caption), el("thead", null, head), el("tbody", null, rows));
}

/** @param {Learner} learner @param {string} id */
function mark({ finished, lesson, work }, id) {
  if (finished.includes(id)) return el("span", { class: "is-done", role: "img", "aria-label": "finished" }, "✓");
  if (lesson === id) return el("span", { class: "is-busy", role: "img", "aria-label": "working on it" });
  return Object.hasOwn(work, id) && el("span", { role: "img", "aria-label": "begun" }, "•");
}
