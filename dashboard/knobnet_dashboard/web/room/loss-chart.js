/** The loss over time. Each line of the grid is a tenth of the one above, so that the last small gains still show. */

import { div, el } from "../dom.js";
import { cardHead, legendKey } from "./card.js";
import { formatClock, formatLoss, formatLossTick } from "./format.js";
import { Plot, roundTicks } from "./plot.js";
import { shown } from "./scope.js";

/** @import {History} from "../types.js" */
/** @import {Scope} from "./scope.js" */

const LEAST_SECONDS = 20;
const SMALLEST_LOSS = 1e-5;

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  const canvas = el("canvas", { role: "img", "aria-label": "Loss over time" });
  const legend = div("room-legend", legendKey("people", "people"), legendKey("rival", "gradient descent"));
  legend.hidden = true;
  scope.show(card, cardHead("Loss over time", legend), div("room-canvas", canvas));

  const paint = (/** @type {History} */ history) => {
    const { frame, palette } = shown(context);
    const now = Math.max(history.seconds, history.curve.at(-1)?.[0] ?? 0);
    const [people, rival] = [[...history.curve, [now, frame.loss]], history.rival ?? []].map((curve) =>
      curve.map(([seconds, loss]) => [seconds, Math.log10(Math.max(loss, SMALLEST_LOSS))]),
    );
    const levels = [...people, ...rival].map(([, level]) => level);
    const high = Math.ceil(Math.max(...levels) + 0.01);
    const low = Math.min(Math.floor(Math.min(...levels)), high - 2);
    const end = Math.max(LEAST_SECONDS, now, rival.at(-1)?.[0] ?? 0);
    const plot = new Plot(
      canvas,
      palette,
      { low: 0, high: end, ticks: timeTicks(end), label: formatClock },
      {
        low,
        high,
        ticks: roundTicks(low, high, Math.min(3, high - low)),
        label: (power) => formatLossTick(10 ** power),
      },
    );
    plot.rule();
    plot.line(rival, palette.good, 0.14, true);
    plot.line(people, palette.accent, 0.18);
    plot.dot(now, people[people.length - 1][1], 0.3, palette.accent, palette.card);
    legend.hidden = history.rival === null;
    canvas.ariaLabel = `The loss went from ${formatLoss(history.curve[0]?.[1] ?? frame.loss)} to ${formatLoss(frame.loss)} in ${formatClock(now)}.`;
  };
  scope.paintFeed("history", ["palette"], paint, canvas);
}

/** @param {number} end */
function timeTicks(end) {
  return end < 150 ? roundTicks(0, end) : roundTicks(0, end / 60).map((minutes) => minutes * 60);
}
