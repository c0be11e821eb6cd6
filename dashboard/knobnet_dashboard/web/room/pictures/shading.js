/** From the service's pictures to pixels. */

import { givesLogits } from "../cases.js";
import { formatShort } from "../format.js";
import { signedBytes } from "../network/weights.js";
import { roundTicks } from "../plot.js";

/** @import {PictureLayer, RoomLayout} from "../../types.js" */
/** @import {Palette} from "../palette.js" */
/** @import {Axis} from "../plot.js" */
/** @typedef {{low: number, high: number}} Span The values that are fully orange and fully blue. */
/** @typedef {{bytes: Int8Array, worth: number}} Unit One neuron's picture: a value is its byte times `worth`. */

const PULLS = 30;

/** @param {PictureLayer} layer @returns {Unit[]} */
export function unpack({ units, scale, data }) {
  const bytes = signedBytes(data);
  const area = bytes.length / units;
  return scale.map((most, unit) => ({ bytes: bytes.subarray(unit * area, (unit + 1) * area), worth: most / 127 }));
}

/**
 * Along a line. Rounding to bytes makes a straight line wavy, so it is pulled taut as far as each byte allows.
 * @param {Unit} unit
 */
export function valuesOf({ bytes, worth }) {
  const line = Array.from(bytes);
  for (let pull = 0; pull < PULLS; pull++)
    for (let at = 1; at < line.length - 1; at++)
      line[at] = Math.max(bytes[at] - 0.5, Math.min(bytes[at] + 0.5, (line[at - 1] + line[at + 1]) / 2));
  return line.map((value) => value * worth);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Uint32Array} pixels row by row from the bottom
 */
export function paintSquare(canvas, pixels) {
  const side = Math.sqrt(pixels.length);
  if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
  const image = new ImageData(side, side);
  const rows = new Uint32Array(image.data.buffer);
  for (let y = 0; y < side; y++) rows.set(pixels.subarray(y * side, (y + 1) * side), (side - 1 - y) * side);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * Colour each value. This runs for every point of every neuron at each turn of a knob, so it is one plain loop.
 * @param {Unit} unit
 * @param {Span} span
 * @param {number} depth the share of full colour at the span's ends
 * @param {Palette} palette
 */
export function shade({ bytes, worth }, { low, high }, depth, { ramp }) {
  const pixels = new Uint32Array(bytes.length);
  const [middle, reach] = [(low + high) / 2, 127 * depth];
  const gain = (2 * reach) / (high - low || 1);
  for (let at = 0; at < bytes.length; at++) {
    const step = (bytes[at] * worth - middle) * gain;
    pixels[at] = ramp[(127.5 + Math.max(-reach, Math.min(reach, step))) | 0];
  }
  return pixels;
}

/** @param {RoomLayout} layout @param {number} output */
export function targetRange(layout, output) {
  const targets = layout.train.targets.map((row) => row[output]);
  return { low: Math.min(...targets), high: Math.max(...targets) };
}

/**
 * An output is orange at its lowest target and blue at its highest, so the pale line between them is the decision.
 * @param {RoomLayout} layout
 * @param {number} output
 * @returns {Span}
 */
export function outputSpan(layout, output) {
  return givesLogits(layout) ? { low: -3, high: 3 } : targetRange(layout, output);
}

/** @param {number} low @param {number} high @param {string} name @returns {Axis} */
export function namedAxis(low, high, name) {
  return { low, high, name, ticks: roundTicks(low, high), label: formatShort };
}
