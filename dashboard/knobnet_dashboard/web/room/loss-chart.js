/** The loss over time, or in a world what has been achieved. */

import { div, el } from "../dom.js";
import { cardHead, legendKey } from "./card.js";
import { formatAchieved, formatClock, formatLoss, formatLossTick } from "./format.js";
import { Plot, roundTicks } from "./plot.js";
import { shown } from "./scope.js";

/** @import {History} from "../types.js" */
/** @import {Scope} from "./scope.js" */

const LEAST_SECONDS = 20;
const SMALLEST_LOSS = 1e-5;
const LEAST_SHARE = 0.05; // of a world's goal, on the axis

/** Each line of the grid is a tenth of the one above, so that the last small gains still show. */
const LOSS_SCALE = {
  title: "Loss over time",
  subject: "The loss",
  format: formatLoss,
  level: (/** @type {number} */ loss) => Math.log10(Math.max(loss, SMALLEST_LOSS)),
  /** @param {number[]} levels */
  axis(levels) {
    const high = Math.ceil(Math.max(...levels) + 0.01);
    const low = Math.min(Math.floor(Math.min(...levels)), high - 2);
    const label = (/** @type {number} */ power) => formatLossTick(10 ** power);
    return { low, high, ticks: roundTicks(low, high, Math.min(3, high - low)), label };
  },
};

/** @param {[number, string]} fullMarks @returns {typeof LOSS_SCALE} */
function worldScale(fullMarks) {
  const [goal, unit] = fullMarks;
  return {
    title: `Result over time (${unit})`,
    subject: "The result",
    format: (loss) => formatAchieved(loss, fullMarks),
    level: (loss) => (1 - loss) * goal,
    axis(levels) {
      const high = 1.1 * Math.max(LEAST_SHARE * goal, ...levels);
      return { low: 0, high, ticks: roundTicks(0, high, 3), label: String };
    },
  };
}

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  const fullMarks = shown(context).layout.full_marks;
  const { title, subject, format, level, axis } = fullMarks ? worldScale(fullMarks) : LOSS_SCALE;
  const canvas = el("canvas", { role: "img", "aria-label": title });
  const legend = div("room-legend", legendKey("people", "people"), legendKey("rival", "gradient descent"));
  legend.hidden = true;
  scope.show(card, cardHead(title, legend), div("room-canvas", canvas));

  const paint = (/** @type {History} */ history) => {
    const { frame, palette } = shown(context);
    const now = Math.max(history.seconds, history.curve.at(-1)?.[0] ?? 0);
    const [people, rival] = [[...history.curve, [now, frame.loss]], history.rival ?? []].map((curve) =>
      curve.map(([seconds, loss]) => [seconds, level(loss)]),
    );
    const end = Math.max(LEAST_SECONDS, now, rival.at(-1)?.[0] ?? 0);
    const plot = new Plot(
      canvas,
      palette,
      { low: 0, high: end, ticks: timeTicks(end), label: formatClock },
      axis([...people, ...rival].map(([, height]) => height)),
    );
    plot.rule();
    plot.line(rival, palette.good, 0.14, true);
    plot.line(people, palette.accent, 0.18);
    plot.dot(now, people[people.length - 1][1], 0.3, palette.accent, palette.card);
    legend.hidden = history.rival === null;
    canvas.ariaLabel = `${subject} went from ${format(history.curve[0]?.[1] ?? frame.loss)} to ${format(frame.loss)} in ${formatClock(now)}.`;
  };
  scope.paintFeed("history", ["palette"], paint, canvas);
}

/** @param {number} end */
function timeTicks(end) {
  return end < 150 ? roundTicks(0, end) : roundTicks(0, end / 60).map((minutes) => minutes * 60);
}
