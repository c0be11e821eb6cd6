/** The decision surface of a network with two inputs, with the data on it. A click tries that point. */

import { div, el } from "../../dom.js";
import { cardHead, legendKey } from "../card.js";
import { trueClass } from "../cases.js";
import { formatShort, largest } from "../format.js";
import { blend, CLASS_COLOURS } from "../palette.js";
import { Plot } from "../plot.js";
import { tryInputs } from "../predict/trial.js";
import { shown } from "../scope.js";
import { namedAxis, outputSpan, paintSquare, shade, targetRange, unpack } from "./shading.js";

/** @import {Pictures, RoomLayout} from "../../types.js" */
/** @import {Palette} from "../palette.js" */
/** @import {Scope} from "../scope.js" */
/** @import {Unit} from "./shading.js" */

const PALENESS = 0.55; // of the surface, so that the data stand out on it
const SHADES = 16;
const FEW_CASES = 12;

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  const { layout } = shown(context);
  const title = layout.classes ? "Decision surface" : `${layout.output_names[0]}, for every input`;
  const canvas = el("canvas", { role: "img", "aria-label": title, "data-testid": "surface" });
  const points = el("canvas", { class: "room-points" });
  const colours = colouring(layout);
  const keys = colours.legend.map(([name, colour]) => legendKey("dot", name, colour));
  const legend = div("room-legend", keys, layout.test && legendKey("test", "test case"));
  scope.show(card, cardHead(title), div("room-canvas", canvas, points), legend);

  /** @type {Pictures | undefined} */ let pictures;
  /** @type {Plot | undefined} */ let plot;

  // The surface's outermost points lie on the axes, so half a pixel of it is cut off all round.
  const fitSurface = () => {
    if (!plot) return;
    const [spareX, spareY] = [plot.width, plot.height].map((length) => length / (2 * (canvas.width - 1)));
    Object.assign(canvas.style, {
      left: `${plot.left - spareX}px`,
      top: `${plot.top - spareY}px`,
      width: `${plot.width + 2 * spareX}px`,
      height: `${plot.height + 2 * spareY}px`,
      clipPath: `inset(${spareY}px ${spareX}px)`,
    });
  };
  // The data lie on a canvas of their own, since they stay put while the surface moves.
  const paintPoints = () => {
    if (!pictures) return;
    const { palette } = shown(context);
    const [across, up] = pictures.bounds.map(([low, high], at) => namedAxis(low, high, layout.input_names[at]));
    plot = new Plot(points, palette, across, up, true);
    fitSurface();
    const few = layout.train.inputs.length <= FEW_CASES;
    const radius = few ? 0.55 : Math.min(0.2, plot.height / plot.em / 55); // so a small surface still shows
    const test = layout.test ?? { inputs: [], targets: [] };
    for (const [at, [x, y]] of test.inputs.entries())
      plot.dot(x, y, radius, colours.point(test.targets[at], palette), palette.text);
    for (const [at, [x, y]] of layout.train.inputs.entries())
      plot.dot(x, y, radius, colours.point(layout.train.targets[at], palette), palette.card);
    const [x, y] = context.trial?.inputs ?? layout.train.inputs[context.caseIndex] ?? [];
    plot.dot(x, y, context.trial ? 0.45 : radius + 0.22, null, context.trial ? palette.accent : palette.text);
  };
  const repaintPoints = scope.paint(["palette", "caseIndex", "trial"], paintPoints, points);
  scope.paintFeed("pictures", ["palette"], (view) => {
    if (!pictures) repaintPoints();
    pictures = view;
    const outputs = unpack(view.layers[view.layers.length - 1]);
    const side = canvas.width;
    paintSquare(canvas, colours.surface(outputs, shown(context).palette));
    if (canvas.width !== side) fitSurface();
    canvas.dataset.version = String(view.version);
  });
  points.onclick = ({ offsetX, offsetY }) => {
    const point = plot && [plot.valueAcross(offsetX), plot.valueUp(offsetY)].map((at) => Number(at.toPrecision(3)));
    if (point) tryInputs(context, point);
  };
}

/**
 * @param {RoomLayout} layout
 * @returns {{legend: string[][], point(targets: number[], palette: Palette): string,
 *   surface(outputs: Unit[], palette: Palette): Uint32Array}}
 */
function colouring(layout) {
  const { classes } = layout;
  const classColour = (/** @type {number} */ at) => CLASS_COLOURS[at % CLASS_COLOURS.length];
  if (classes && layout.output_names.length > 1) {
    return {
      legend: classes.map((name, at) => [name, classColour(at)]),
      point: (targets) => classColour(trueClass(targets)),
      surface(outputs, palette) {
        const shades = outputs.map((_, at) =>
          Array.from({ length: SHADES + 1 }, (_, shade) =>
            blend(palette.neutral, classColour(at), (PALENESS * shade) / SHADES),
          ),
        );
        return new Uint32Array(outputs[0].bytes.length).map((_, at) => {
          const scores = outputs.map(({ bytes, worth }) => bytes[at] * worth);
          const best = largest(scores);
          const lead = scores[best] - Math.max(...scores.filter((_, other) => other !== best));
          return shades[best][Math.round(SHADES * Math.min(1, lead))];
        });
      },
    };
  }
  const { low, high } = targetRange(layout, 0);
  const span = outputSpan(layout, 0);
  const names = classes ?? [low, high].map(formatShort);
  return {
    legend: [
      [names[0], "var(--negative)"],
      [names[1], "var(--positive)"],
    ],
    point: ([target], palette) => palette.css((2 * target - low - high) / (high - low || 1)),
    surface: ([output], palette) => shade(output, span, PALENESS, palette),
  };
}
