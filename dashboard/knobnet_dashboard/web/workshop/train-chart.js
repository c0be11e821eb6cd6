/** Training and test loss by epoch. Earlier training runs lie faintly behind the newest. */

import { div, el, setText } from "../dom.js";
import { button } from "../forms.js";
import { legendKey } from "../room/card.js";
import { formatLoss, formatLossTick, formatNumber } from "../room/format.js";
import { Palette } from "../room/palette.js";
import { Plot, roundTicks } from "../room/plot.js";

/** @import {Axis} from "../room/plot.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {TrainingRun} from "../types.js" */
/** @import {TrainingLog} from "./train-log.js" */
/** @import {Terms} from "./train-terms.js" */
/** @typedef {{train: number[][], test: number[][]}} Curves Each point is an epoch and a height on the chart. */

const LEAST_EPOCHS = 10;
const SMALLEST_LOSS = 1e-5;
const HEADROOM = 3; // times the highest starting loss, so that a run that explodes does not flatten the others
const FAINT = 0.28;

/** @param {Scope} scope @param {TrainingLog} log @param {Terms} terms */
export function epochChart(scope, log, terms) {
  let logarithmic = false;
  const canvas = el("canvas", { role: "img", "data-testid": "epoch-chart" });
  const epoch = el("b", { "data-testid": "epoch" });
  const [train, test] = [legendKey("training", ""), legendKey("testing", "")];
  const repaint = scope.paint(
    ["palette"],
    () => {
      const last = log.newest?.last;
      setText(epoch, `${terms.round} ${formatNumber(last?.epoch ?? 0, 0)}`);
      setText(train, last ? `${terms.lossKey} ${formatLoss(last.train)}` : terms.loss.toLowerCase());
      setText(test, typeof last?.test === "number" ? `test ${formatLoss(last.test)}` : "test loss");
      test.hidden = last ? last.test === null : !scope.context.layout?.test;
      canvas.ariaLabel = description(log.newest, log.earlier.length, terms);
      if (canvas.clientWidth) draw(canvas, scope.context.palette ?? new Palette(canvas), log, logarithmic);
    },
    canvas,
  );
  const toggle = () => {
    logarithmic = !logarithmic;
    scales.ariaPressed = String(logarithmic);
    repaint();
  };
  const scales = button("Log", toggle, { "aria-pressed": "false", title: "A logarithmic scale, to see small losses" });
  log.on(repaint);
  return div("train-chart", div("train-legend", epoch, train, test, scales), canvas);
}

/** @param {TrainingRun | null} run @param {number} others @param {Terms} terms */
function description(run, others, terms) {
  const [round, rounds, loss] = [terms.round, terms.rounds, terms.loss].map((term) => term.toLowerCase());
  if (!run) return `Loss by ${round}. Nothing has been trained yet.`;
  const { curve, last, best } = run;
  const trained = `In ${last.epoch} ${rounds} the ${loss} went from ${formatLoss(curve[0][1])} to ${formatLoss(last.train)}.`;
  const tested =
    best &&
    `The test loss was lowest at epoch ${best.epoch}, ${formatLoss(best.test ?? 0)}, and ended at ${formatLoss(last.test ?? 0)}.`;
  return [`Loss by ${round}.`, trained, tested, others && `Earlier runs: ${others}.`].filter(Boolean).join(" ");
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Palette} palette
 * @param {TrainingLog} log
 * @param {boolean} logarithmic
 */
function draw(canvas, palette, { runs, newest }, logarithmic) {
  const height = (/** @type {number} */ loss) => (logarithmic ? Math.log10(Math.max(loss, SMALLEST_LOSS)) : loss);
  const curves = runs.map((run) => curvesOf(run, height));
  const end = Math.max(LEAST_EPOCHS, ...runs.map(({ last }) => last.epoch));
  const across = {
    low: 0,
    high: end,
    ticks: roundTicks(0, end),
    label: (/** @type {number} */ at) => formatNumber(at, 0),
  };
  const plot = new Plot(canvas, palette, across, lossAxis(curves, logarithmic));
  plot.rule();
  for (const [at, { train, test }] of curves.entries()) {
    const faint = runs[at] !== newest;
    plot.pen.globalAlpha = faint ? FAINT : 1;
    plot.line(train, palette.accent, faint ? 0.1 : 0.16);
    plot.line(test, palette.negative, faint ? 0.1 : 0.16, true);
    const [epoch, level] = (test.length ? test : train).slice(-1)[0];
    plot.pen.globalAlpha = 1;
    if (faint) label(plot, `${runs[at].number}`, epoch, Math.min(level, plot.up.high), palette.muted);
  }
  if (typeof newest?.best?.test !== "number") return;
  const [epoch, level] = [newest.best.epoch, height(newest.best.test)];
  const upright = [plot.up.low, plot.up.high].map((y) => [epoch, y]);
  plot.line(upright, palette.good, 0.06);
  plot.dot(epoch, level, 0.32, palette.good, palette.card);
  label(plot, "best", epoch, plot.up.high, palette.good);
}

/** @param {TrainingRun} run @param {(loss: number) => number} height @returns {Curves} */
function curvesOf({ curve, last, best }, height) {
  const exact = [best, last].flatMap((each) => (each ? [[each.epoch, each.train, each.test]] : []));
  const points = /** @type {TrainingRun["curve"]} */ ([...curve, ...exact]).sort((one, other) => one[0] - other[0]);
  return {
    train: points.map(([epoch, loss]) => [epoch, height(loss)]),
    test: points.flatMap(([epoch, , loss]) => (loss === null ? [] : [[epoch, height(loss)]])),
  };
}

/** @param {Curves[]} curves @param {boolean} logarithmic @returns {Axis} */
function lossAxis(curves, logarithmic) {
  const lines = curves.flatMap(({ train, test }) => [train, test]).filter((line) => line.length);
  const levels = lines.flat().map(([, level]) => level);
  if (logarithmic) {
    const high = Math.ceil(Math.max(-4, ...(levels.length ? levels : [0])));
    const low = Math.floor(Math.min(high - 1, ...levels));
    const ticks = roundTicks(low, high, Math.min(3, high - low));
    return { low, high, ticks, label: (power) => formatLossTick(10 ** power) };
  }
  const start = Math.max(0, ...lines.map((line) => line[0][1]));
  const high = 1.05 * (Math.min(Math.max(0, ...levels), HEADROOM * start) || 1);
  return { low: 0, high, ticks: roundTicks(0, high), label: formatLossTick };
}

/** Beside a point, and within the chart. @param {Plot} plot @param {string} text @param {number} epoch @param {number} level @param {string} colour */
function label(plot, text, epoch, level, colour) {
  const { pen, em } = plot;
  const toLeft = plot.x(epoch) + pen.measureText(text).width + em > plot.left + plot.width;
  [pen.fillStyle, pen.textAlign] = [colour, toLeft ? "right" : "left"];
  pen.fillText(text, plot.x(epoch) + (toLeft ? -0.3 : 0.3) * em, Math.max(plot.y(level) - 0.5 * em, 0.5 * em));
}
