/** The loss over the selected knob's whole range, with the present position on it. */

import { el, setText } from "../dom.js";
import { clamp, formatLoss, formatLossTick, formatNumber, formatShort } from "../room/format.js";
import { positionOf, sameParam } from "../room/params.js";
import { Plot, roundTicks } from "../room/plot.js";
import { chosenParam, shown } from "../room/scope.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {KnobCurve} from "../types.js" */

const HEADROOM = 5; // the chart's top, in present losses: else a steep wall would flatten the valley

/** The same, enlarged, as a panel. @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  element.classList.add("guide-curve");
  showCurve(scope, element);
}

/** @param {Scope} scope @param {HTMLElement} card */
export function showCurve(scope, card) {
  const { context } = scope;
  const [title, note, canvas] = [el("h2"), el("small"), el("canvas", { role: "img", "aria-label": "Loss curve" })];
  scope.show(card, el("header", null, title, note), el("div", null, canvas));
  /** @type {KnobCurve | undefined} */ let curve;
  let top = 0;

  const paint = () => {
    const { layout, frame, palette } = shown(context);
    if (!curve || curve.run !== layout.run) return;
    const { param, values, losses, sample } = curve;
    const own = context.seated && context.lcd && sameParam(context.lcd.param, param) ? context.lcd.value : curve.value;
    const value = frame.weights?.[positionOf(layout, param)] ?? own;
    const { loss, slope } = pointOn(curve, value);
    const [lowest, highest] = [Math.min(...losses), Math.max(...losses)];
    if (top === 0 || loss > top) top = Math.min(highest, HEADROOM * loss + highest / 8) * 1.05 || 1;
    const floor = lowest > 0.8 * top ? Math.max(0, 2 * lowest - top) : 0;
    const [low, high] = [values[0], values[values.length - 1]];
    const plot = new Plot(
      canvas,
      palette,
      { low, high, ticks: roundTicks(low, high, 6), label: formatShort },
      { low: floor, high: top, ticks: roundTicks(floor, top, 3), label: formatLossTick },
    );
    const reach = (high - low) / 9;
    plot.rule();
    const points = values.map((x, at) => [x, losses[at]]);
    const tangent = [-reach, reach].map((by) => [value + by, loss + by * slope]);
    plot.line(points, palette.accent, 0.16);
    plot.line(tangent, palette.text, 0.08, true);
    plot.dot(clamp(value, low, high), loss, 0.36, palette.glow, palette.text);
    setText(title, `Loss as ${curve.label} turns`);
    setText(note, `${sample ? `${sample} cases · ` : ""}slope ${formatNumber(slope, 3)}`);
    const best = values[losses.indexOf(lowest)];
    canvas.ariaLabel = `At ${formatNumber(value)} the loss is ${formatLoss(loss)}. It is lowest, ${formatLoss(lowest)}, at ${formatNumber(best)}.`;
  };
  const repaint = scope.paint(["frame", "lcd", "palette"], paint, canvas);

  // Turning the knob itself only moves the dot. The curve changes with the other weights.
  const key = () => {
    const { layout, frame } = shown(context);
    const position = positionOf(layout, chosenParam(context));
    const value = frame.weights?.[position] ?? 0;
    const outside = curve && (value < curve.values[0] || value > curve.values[curve.values.length - 1]);
    const others = frame.weights && !outside ? frame.weights.filter((_, at) => at !== position) : frame.version;
    return `${layout.run} ${position} ${others}`;
  };
  scope.refresh(["frame", "selected"], key, async () => {
    curve = await context.live.call("LossCurve", { room: context.room, param: chosenParam(context) });
    top = 0;
    repaint();
  });
}

/** @param {KnobCurve} curve @param {number} value On a point, the slope is taken across both its neighbours. */
function pointOn({ values, losses }, value) {
  const near = (values[values.length - 1] - values[0]) * 1e-9;
  const last = values.length - 1;
  const before = values.findLastIndex((x) => x < value - near);
  const left = clamp(before, 0, last - 1);
  const beyond = values.findIndex((x) => x > value + near);
  const right = beyond < 0 ? last : Math.max(beyond, 1);
  const slope = (losses[right] - losses[left]) / (values[right] - values[left]);
  return { loss: right - left > 1 ? losses[left + 1] : losses[left] + slope * (value - values[left]), slope };
}
