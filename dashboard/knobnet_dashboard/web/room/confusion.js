/** Which classes are mistaken for which: a row for each true class, a column for each answer. */

import { div, el, fill, setText } from "../dom.js";
import { squareTable } from "./card.js";
import { formatLoss, formatPercent } from "./format.js";
import { shown } from "./scope.js";

/** @import {SplitMetrics} from "../types.js" */
/** @import {Scope} from "./scope.js" */

const MOST_CLASSES = 30;

/** @param {Scope} scope @param {HTMLElement} body */
export function mountConfusion(scope, body) {
  const classes = shown(scope.context).layout.classes ?? [];
  const drawn = classes.length <= MOST_CLASSES ? classes : [];
  const cells = drawn.map(() => drawn.map(() => el("td")));
  const table = squareTable("Confusion matrix", drawn, cells, "true ↓ said →");
  table.classList.toggle("is-crowded", drawn.length > 5);
  table.hidden = drawn.length === 0;
  const splits = el("p", { class: "room-splits muted" });
  scope.show(body, div("room-confusion live-only", table, splits));

  scope.paintFeed("metrics", [], (metrics) => {
    metrics.train.confusion?.slice(0, drawn.length).forEach((counts, truth) => {
      const total = counts.reduce((sum, count) => sum + count, 0) || 1;
      counts.forEach((count, said) => {
        const cell = cells[truth][said];
        setText(cell, count ? String(count) : "·");
        cell.style.background = `color-mix(in srgb, var(--${truth === said ? "positive" : "negative"}) ${48 * Math.sqrt(count / total)}%, var(--neutral))`;
      });
    });
    fill(splits, summary("Training", metrics.train), metrics.test && summary("Test", metrics.test));
  });
}

/** @param {string} name @param {SplitMetrics} split */
function summary(name, { accuracy, loss }) {
  const share = el("b", null, formatPercent(accuracy ?? 0));
  return el("span", { title: `Loss ${formatLoss(loss)}` }, `${name} `, share, " right");
}
