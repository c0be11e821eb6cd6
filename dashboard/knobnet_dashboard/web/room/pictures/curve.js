/** The fitted curve of a network with one input, over the data, with the piece that each hidden neuron adds. */

import { div, el } from "../../dom.js";
import { cardHead, legendKey } from "../card.js";
import { CLASS_COLOURS } from "../palette.js";
import { Plot } from "../plot.js";
import { tryInputs } from "../predict/trial.js";
import { shown } from "../scope.js";
import { namedAxis, targetRange, unpack, valuesOf } from "./shading.js";

/** @import {Pictures} from "../../types.js" */
/** @import {Scope} from "../scope.js" */
/** @import {Unit} from "./shading.js" */

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  const { layout } = shown(context);
  const title = "The fitted curve";
  const canvas = el("canvas", { class: "room-points", role: "img", "aria-label": title, "data-testid": "curve" });
  const pieceKey = legendKey("piece", "pieces");
  const legend = div("room-legend", legendKey("dot", "targets", "var(--text)"), pieceKey);
  scope.show(card, cardHead(title, legend), div("room-canvas", canvas));

  // The axes stay still while knobs turn: they hold the targets, with room around them for a curve that misses.
  const { low, high } = targetRange(layout, 0);
  const margin = (high - low || 1) * 0.5;
  const up = namedAxis(low - margin, high + margin, layout.output_names[0]);
  /** @type {Plot | undefined} */ let plot;
  const paint = (/** @type {Pictures} */ pictures) => {
    const { palette } = shown(context);
    const [from, to] = pictures.bounds[0];
    const chart = new Plot(canvas, palette, namedAxis(from, to, layout.input_names[0]), up);
    plot = chart;
    const along = (/** @type {Unit} */ unit) =>
      valuesOf(unit).map((y, at) => [from + ((to - from) * at) / (unit.bytes.length - 1), y]);
    const pieces = pictures.pieces ? unpack(pictures.pieces) : [];
    chart.rule();
    for (const [at, piece] of pieces.entries())
      chart.line(along(piece), CLASS_COLOURS[at % CLASS_COLOURS.length], 0.11, true);
    chart.line(along(unpack(pictures.layers[pictures.layers.length - 1])[0]), palette.accent, 0.24);
    const radius = layout.train.inputs.length > 30 ? 0.15 : 0.27;
    for (const [at, [x]] of layout.train.inputs.entries())
      chart.dot(x, layout.train.targets[at][0], radius, palette.text, palette.card);
    if (context.trial) chart.dot(context.trial.inputs[0], context.trial.outputs[0], 0.45, null, palette.accent);
    pieceKey.hidden = pieces.length === 0;
    Object.assign(canvas.dataset, { version: pictures.version, pieces: pieces.length });
  };
  scope.paintFeed("pictures", ["palette", "trial"], paint, canvas);
  canvas.onclick = ({ offsetX }) => plot && tryInputs(context, [Number(plot.valueAcross(offsetX).toPrecision(3))]);
}
