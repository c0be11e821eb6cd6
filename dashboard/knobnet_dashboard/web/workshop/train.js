/** The controls of the room's trainer, for host and phone alike: buttons, budget, chart and settings. */

import { div, el, loadStyle, setText } from "../dom.js";
import { button, checkbox } from "../forms.js";
import { give, giveEachTime } from "../notices.js";
import { formatClock, formatLoss, formatNumber, formatPercent } from "../room/format.js";
import { epochChart } from "./train-chart.js";
import { TrainingLog } from "./train-log.js";
import { runsTable } from "./train-runs.js";
import { recipeFields } from "./train-settings.js";
import { termsOf } from "./train-terms.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {BudgetLeft, Catalog, TrainingRun} from "../types.js" */
/** @import {Train} from "./train-settings.js" */
/** @import {Terms} from "./train-terms.js" */

loadStyle(new URL("train.css", import.meta.url));

/** @param {Scope} scope @param {HTMLElement} parent @param {Catalog} catalog */
export function mountTrain(scope, parent, catalog) {
  const terms = () => termsOf(scope.context.layout);
  scope.rebuild(["layout"], terms, (inner) => mountControls(inner, parent, catalog, terms()));
}

/** @param {Scope} scope @param {HTMLElement} parent @param {Catalog} catalog @param {Terms} terms */
function mountControls(scope, parent, catalog, terms) {
  const { context } = scope;
  const { live, room } = context;
  const log = new TrainingLog(scope);
  let playing = false;
  /** @type {Train} */ const train = (action, recipe = {}) => give(live, "Train", { room, action, recipe });
  const play = button("Play", () => train(playing ? "pause" : "play"), { class: "primary" });
  const step = button("One step", () => giveEachTime(live, "Train", { room, action: "step" }), {
    "data-repeats": true,
  });
  const undo = button("Undo training", () => train("undo"), {
    title: "Take back the last Play, with its pauses, or the last step",
  });
  const notice = el("p", { class: "train-notice", role: "status" });
  const budget = budgetMeters(terms);
  const fields = recipeFields(catalog, train, terms);
  const race = checkbox("Race gradient descent", (on) => give(live, "Race", { room, on }));
  race.element.title = "It starts where the room did, on a copy of the network, and is drawn on the same loss chart.";
  const more = el("details", null, el("summary", null, "More settings"), div("stack", fields.rest, race.element));
  const controls = div("stack train-controls", div("train-buttons", play, step, undo), notice, budget.element);
  const results = div("stack train-results", epochChart(scope, log, terms), bestEpoch(scope, log, train));
  const settings = div("stack train-settings", fields.main, more);
  const element = el("div", { class: "train", hidden: true }, div("train-parts", controls, results, settings));
  element.append(runsTable(scope, catalog, log, terms));
  const byHand = el("p", { class: "muted", hidden: true }, "This challenge is tuned by hand only.");

  scope.watch("training", (training) => {
    playing = training.playing;
    element.hidden = training.methods.length === 0;
    byHand.hidden = !element.hidden;
    setText(play, playing ? "Pause" : "Play");
    undo.disabled = !training.can_undo;
    notice.hidden = training.notice === null;
    setText(notice, training.notice?.text ?? "");
    budget.show(training.budget, context.status?.role === "host" && !context.frame?.clock);
    fields.show(training);
    race.element.hidden = context.status?.role !== "host" || context.layout?.display === "world";
    race.show(training.racing);
  });
  scope.show(parent, element, byHand);
}

/** What is left of the time and the work. @param {Terms} terms */
function budgetMeters(terms) {
  const meter = (/** @type {string} */ name) => {
    const [bar, text] = [el("meter", { "aria-label": `${name} left` }), el("span")];
    const element = div("train-meter", bar, text);
    /** @param {[number, number] | null | undefined} amounts @param {(left: number, all: number) => string} words */
    const show = (amounts, words) => {
      element.hidden = !amounts;
      if (!amounts) return;
      bar.value = amounts[0] / amounts[1];
      setText(text, words(...amounts));
    };
    return { element, show };
  };
  const [time, work] = [meter("Time"), meter("Work")];
  work.element.title = terms.work;
  const element = div("train-budget", time.element, work.element);
  /** @param {BudgetLeft | null} budget @param {boolean} exempt the host's own training is not counted */
  const show = (budget, exempt) => {
    const whose = exempt ? " for the players" : "";
    element.hidden = !budget?.seconds && !budget?.work;
    time.show(budget?.seconds, (left) => `${formatClock(left)} of training left${whose}`);
    work.show(budget?.work, (left, all) => `${formatPercent(left / all)} of the work left${whose}`);
  };
  return { element, show };
}

/**
 * What the curves say, and the way back to the best epoch.
 * @param {Scope} scope
 * @param {TrainingLog} log
 * @param {Train} train
 */
function bestEpoch({ context }, log, train) {
  const words = el("p", { "data-testid": "train-verdict" });
  const back = button("Return to the best epoch", () => train("best"));
  const element = el("div", { class: "train-best", hidden: true }, words, back);
  log.on(() => {
    const { newest, canReturn } = log;
    element.hidden = !newest?.best || newest.run !== context.layout?.run || newest.ending === "undone";
    if (!newest?.best) return;
    back.disabled = !canReturn;
    back.classList.toggle("primary", newest.overfits && canReturn);
    setText(words, verdict(newest, newest.best));
  });
  return element;
}

/** @param {TrainingRun} run @param {NonNullable<TrainingRun["best"]>} best */
function verdict({ overfits, ending }, best) {
  const [epoch, loss] = [formatNumber(best.epoch, 0), formatLoss(best.test ?? best.train)];
  if (ending === "best") return `Back at epoch ${epoch}, with a test loss of ${loss}.`;
  if (overfits) return `Overfitting: the test loss has risen since epoch ${epoch}.`;
  return `Best test loss: ${loss}, at epoch ${epoch}.`;
}
