/** The table of the room's training runs: how each was set, and what came of it. */

import { el, fill, setText } from "../dom.js";
import { formatLoss, formatNumber } from "../room/format.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Catalog, TrainingRun} from "../types.js" */
/** @import {TrainingLog} from "./train-log.js" */
/** @import {Terms} from "./train-terms.js" */
/** @typedef {[heading: string, cell: (run: TrainingRun) => string]} Column */

const SHORT_TITLES = new Map([
  ["rate", "Rate"],
  ["batch", "Batch"],
  ["l1", "L1"],
  ["l2", "L2"],
]);
const ALWAYS_SHOWN = ["rate"]; // other settings get a column only where the runs differ in them

/** @param {Scope} scope @param {Catalog} catalog @param {TrainingLog} log @param {Terms} terms */
export function runsTable(scope, catalog, log, terms) {
  const summary = el("summary");
  const table = el("table", { "aria-label": "Training runs" });
  const scroller = el("div", { tabindex: 0, role: "group", "aria-label": "Table of training runs" }, table);
  const element = el("details", { class: "train-runs", hidden: true }, summary, scroller);
  const repaint = scope.paint([], () => {
    const runs = log.runs.reverse();
    element.hidden = runs.length === 0;
    setText(summary, `Compare runs (${runs.length})`);
    if (!element.open) return;
    const columns = columnsFor(runs, catalog, terms);
    const head = el("tr", null, ...columns.map(([heading]) => el("th", { scope: "col" }, heading)));
    const rows = runs.map((run) => el("tr", null, ...columns.map(([, cell]) => el("td", null, cell(run)))));
    fill(table, head, rows);
  });
  element.ontoggle = repaint;
  log.on(repaint);
  return element;
}

/** @param {TrainingRun[]} runs @param {Catalog} catalog @param {Terms} terms @returns {Column[]} */
function columnsFor(runs, { methods, settings }, terms) {
  const differs = (/** @type {Column} */ [, cell]) => new Set(runs.map(cell)).size > 1;
  const titleOf = (/** @type {unknown} */ method) => methods.find(({ name }) => name === method)?.title ?? "";
  /** @type {Column[]} */ const optional = [
    ["Data", (run) => run.data],
    ["Trainer", (run) => setting(run, "method", titleOf)],
  ];
  const ofRecipe = settings.flatMap(({ name, title, methods: users }) => {
    /** @type {Column} */ const column = [
      SHORT_TITLES.get(name) ?? title,
      (run) => (users.includes(run.recipe.method) ? setting(run, name) : ""),
    ];
    const changed = runs.some((run) => run.first_recipe[name] !== run.recipe[name]);
    const used = runs.some((run) => users.includes(run.recipe.method));
    return name !== "epochs" && used && (ALWAYS_SHOWN.includes(name) || changed || differs(column)) ? [column] : [];
  });
  /** @type {Column[]} */ const tested = [
    ["Test loss", ({ last }) => (last.test === null ? "" : formatLoss(last.test))],
    ["Best, at epoch", ({ best }) => (best ? `${formatLoss(best.test ?? 0)} at ${formatNumber(best.epoch, 0)}` : "")],
  ];
  return [
    ["Run", (run) => `${run.number}`],
    ["Network", (run) => run.network],
    ...optional.filter(differs),
    ...ofRecipe,
    [terms.rounds, ({ last }) => formatNumber(last.epoch, 0)],
    [terms.loss, ({ last }) => formatLoss(last.train)],
    ...(runs.some(({ best }) => best) ? tested : []),
  ];
}

/** How it began and how it ended, if it was changed on the way. @param {TrainingRun} run @param {string} name */
function setting(run, name, words = (/** @type {unknown} */ value) => `${value ?? "off"}`) {
  return [...new Set([run.first_recipe[name], run.recipe[name]].map(words))].join(" → ");
}
