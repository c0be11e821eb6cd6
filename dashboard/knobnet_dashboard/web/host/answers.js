/** The class's first answers as bar charts. The page may be projected, so it marks the right one only when asked. */

import { div, el, fill } from "../dom.js";
import { button, checkbox, row, Select } from "../forms.js";
import { counted } from "../room/format.js";

/** @import {ClassProgress, QuestionTally} from "../types.js" */

export function answerCharts() {
  /** @type {ClassProgress} */ let view;
  let [picked, revealed, drawn] = ["", "", ""];
  const lesson = new Select("Answers to", [], (id) => {
    picked = id;
    update(view);
  });
  const reveal = checkbox("Show what is right", (on) => {
    revealed = on ? lesson.value : "";
    update(view);
  });
  const charts = div("class-charts");
  const bar = row(lesson.element, reveal.element);
  const element = el("section", { class: "card stack", "aria-label": "Answers", hidden: true }, bar, charts);
  const shortcut = button("Chart of answers ↓", () => element.scrollIntoView(), { hidden: true });

  /** Until the host picks a lesson, it is the one that most students are on. @param {ClassProgress} newest */
  function update(newest) {
    view = newest;
    const answered = view.path.filter(({ id }) => view.questions.some((question) => question.lesson === id));
    const crowd = (/** @type {string} */ id) =>
      view.learners.filter((each) => each.online && each.lesson === id).length;
    const busiest = answered.toSorted((one, other) => crowd(one.id) - crowd(other.id)).pop();
    const shown = (answered.find(({ id }) => id === picked) ?? busiest)?.id ?? "";
    element.hidden = shortcut.hidden = !shown;
    lesson.offer(
      answered.map((stop) => [stop.id, `${view.path.indexOf(stop) + 1}. ${stop.title}`]),
      shown,
    );
    reveal.show(revealed === shown);
    const questions = view.questions.filter((question) => question.lesson === shown);
    const key = JSON.stringify([questions, revealed]);
    if (key !== drawn) fill(charts, ...questions.map((question) => chart(question, revealed === shown)));
    drawn = key;
  }
  return { element, shortcut, update };
}

/** @param {QuestionTally} question @param {boolean} revealed */
function chart({ text, bars }, revealed) {
  const total = bars.reduce((sum, { count }) => sum + count, 0);
  const rows = bars.map((bar) => {
    const right = revealed && bar.right;
    const length = el("i", { style: `width: ${(100 * bar.count) / total}%` });
    const parts = [el("span", null, right && "✓ ", bar.text), div("class-bar", length), el("b", null, bar.count)];
    return el("li", { class: right && "is-right" }, parts);
  });
  const caption = el("figcaption", null, el("b", null, text), el("small", null, counted(total, "first answer")));
  return el("figure", null, caption, el("ul", null, rows));
}
