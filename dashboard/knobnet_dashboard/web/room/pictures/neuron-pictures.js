/** In every neuron, what it makes of the whole input plane, or with one input, its curve. */

import { el } from "../../dom.js";
import { shown } from "../scope.js";
import { outputSpan, paintSquare, shade, unpack, valuesOf } from "./shading.js";

/** @import {Pictures} from "../../types.js" */
/** @import {Palette} from "../palette.js" */
/** @import {Scope} from "../scope.js" */

const CURVE_PIXELS = 160;
const DEPTH = 0.85; // of colour

/** @param {Scope} scope @param {HTMLElement} element @param {HTMLElement[][]} faces for each column, each neuron's */
export function mountNeuronPictures(scope, element, faces) {
  const { context } = scope;
  const { layout } = shown(context);
  const canvases = faces.map((column) => column.map((face) => face.appendChild(el("canvas", { width: 1, height: 1 }))));
  const outputs = layout.output_names.map((_, output) => outputSpan(layout, output));
  /** @type {Pictures | undefined} */ let pictures;
  /** @type {string[]} Layers before a turned weight do not change, and are left alone. */ let painted = [];

  const repaint = scope.paint([], () => {
    if (!pictures) return;
    const { palette } = shown(context);
    const { layers, bounds, version } = pictures;
    layers.slice(0, canvases.length).forEach((layer, column) => {
      if (painted[column] === layer.scale + layer.data) return;
      painted[column] = layer.scale + layer.data;
      unpack(layer).forEach((picture, unit) => {
        const [canvas, full] = [canvases[column][unit], Math.max(1, layer.scale[unit])];
        if (!canvas) return;
        const span = (column === canvases.length - 1 && outputs[unit]) || { low: -full, high: full };
        if (bounds.length === 1) paintCurve(canvas, valuesOf(picture), full, palette);
        else paintSquare(canvas, shade(picture, span, DEPTH, palette));
      });
    });
    element.dataset.picturesVersion = String(version);
  });
  scope.on(["palette"], () => {
    painted = [];
    repaint();
  });
  scope.watch("pictures", (view) => {
    pictures = view;
    repaint();
    context.painter.release();
  });

  // A turn brings the LCD, then the frame, then the pictures. They are painted together.
  let loss = context.lcd?.loss;
  scope.on(["lcd", "frame"], () => {
    const turned = context.lcd?.loss !== loss && context.lcd?.loss !== context.frame?.loss;
    loss = context.lcd?.loss;
    if (pictures && (turned || shown(context).frame.version > pictures.version)) context.painter.hold();
  });
}

/** @param {HTMLCanvasElement} canvas @param {number[]} values @param {number} full @param {Palette} palette */
function paintCurve(canvas, values, full, palette) {
  canvas.width = canvas.height = CURVE_PIXELS;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const middle = CURVE_PIXELS / 2;
  const curve = new Path2D();
  for (const [at, value] of values.entries())
    curve.lineTo((at * CURVE_PIXELS) / (values.length - 1), middle * (1 - (0.85 * value) / full));
  const area = new Path2D(curve);
  area.lineTo(CURVE_PIXELS, middle);
  area.lineTo(0, middle);
  const sides = pen.createLinearGradient(0, middle - 1, 0, middle + 1);
  sides.addColorStop(0, palette.css(0.55));
  sides.addColorStop(1, palette.css(-0.55));
  pen.fillStyle = palette.neutral;
  pen.fillRect(0, 0, CURVE_PIXELS, CURVE_PIXELS);
  pen.fillStyle = sides;
  pen.fill(area);
  [pen.strokeStyle, pen.lineWidth] = [palette.text, 4];
  pen.stroke(curve);
}
