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
  const { context } = scope;
  const browse = (/** @type {[number, number]} */ cell) =>
    context.set({ browsing: { split: "train", cell, first: 0 }, panel: "mistakes" });
  const { table, show } = confusionTable(shown(context).layout.classes ?? [], browse);
  const splits = el("p", { class: "room-splits muted" });
  scope.show(body, div("room-confusion live-only", table, splits));

  scope.paintFeed("metrics", ["controls"], (metrics) => {
    show(metrics.train.confusion, null, context.shows("mistakes"));
    fill(splits, summary("Training", metrics.train), metrics.test && summary("Test", metrics.test));
  });
}

/** @param {string[]} classes @param {(cell: [truth: number, said: number]) => void} pick */
export function confusionTable(classes, pick) {
  const drawn = classes.length <= MOST_CLASSES ? classes : [];
  const buttons = drawn.map((_, truth) => drawn.map((_, said) => el("button", { onclick: () => pick([truth, said]) })));
  const cells = buttons.map((row) => row.map((button) => el("td", null, button)));
  const table = squareTable("Confusion matrix", drawn, cells, "true\u00a0↓ said\u00a0→");
  table.classList.toggle("is-crowded", drawn.length > 5);
  table.hidden = true;

  /** @param {number[][] | null | undefined} confusion @param {number[] | null} picked */
  function show(confusion, picked, clickable = true) {
    table.hidden = drawn.length === 0;
    confusion?.slice(0, drawn.length).forEach((counts, truth) => {
      const total = counts.reduce((sum, count) => sum + count, 0) || 1;
      counts.forEach((count, said) => {
        const button = buttons[truth][said];
        setText(button, count ? String(count) : "·");
        button.disabled = count === 0 || !clickable;
        button.ariaLabel = `${count} true ${drawn[truth]}, said ${drawn[said]}`;
        button.classList.toggle("is-picked", picked?.[0] === truth && picked[1] === said);
        cells[truth][said].style.background =
          `color-mix(in srgb, var(--${truth === said ? "positive" : "negative"}) ${48 * Math.sqrt(count / total)}%, var(--neutral))`;
      });
    });
  }
  return { table, show };
}

/** @param {string} name @param {SplitMetrics} split */
function summary(name, { accuracy, loss }) {
  const share = el("b", null, formatPercent(accuracy ?? 0));
  return el("span", { title: `Loss ${formatLoss(loss)}` }, `${name} `, share, " right");
}
