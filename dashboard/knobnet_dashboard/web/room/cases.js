/** How a case's inputs and answer are written or drawn. */

import { listOf } from "../direction.js";
import { el } from "../dom.js";
import { formatShort, largest } from "./format.js";

/** @import {InputColumn, RoomLayout} from "../types.js" */

const INPUTS_WRITTEN = 5;

/** @param {RoomLayout} layout Whether a lone output is a logit, for which 0 and not ½ divides the classes. */
export function givesLogits(layout) {
  return layout.loss_name === "cross-entropy" && !layout.gives_chances;
}

/** @param {RoomLayout} layout @param {number[]} outputs @returns {number} the class that the network picks */
export function pickedClass(layout, outputs) {
  return outputs.length > 1 ? largest(outputs) : Number(outputs[0] > (givesLogits(layout) ? 0 : 0.5));
}

/** @param {RoomLayout} layout What the network picks among, if anything. An imported model's cases may have no classes. */
export function answerNames({ classes, picks_largest, output_names }) {
  return classes ?? (picks_largest ? output_names : null);
}

/** @param {number[]} targets */
export function trueClass(targets) {
  return targets.length > 1 ? largest(targets) : Number(targets[0] > 0.5);
}

/**
 * What each column of a table says in a row of inputs: a number, the number of a word, or -1 for a gap among words.
 * @param {InputColumn[]} columns
 * @param {number[]} inputs
 */
export function columnValues(columns, inputs) {
  let at = 0;
  return columns.map(({ words }) => {
    const own = inputs.slice(at, at + (words.length || 1));
    at += own.length;
    return words.length ? own.indexOf(1) : own[0];
  });
}

/** @param {RoomLayout} layout @param {number[]} inputs @returns {[name: string, text: string][]} as in its table */
export function cellsOf({ columns, input_names: names, tokens }, inputs) {
  if (!columns) return inputs.map((value, at) => [names[at], tokens?.[value] ?? formatShort(value)]);
  return columnValues(columns, inputs).map((value, at) => {
    const { name, words } = columns[at];
    return [name, words.length ? (words[value] ?? "?") : formatShort(value)];
  });
}

/** @param {RoomLayout} layout @param {number[]} inputs */
export function inputsText(layout, inputs) {
  const cells = cellsOf(layout, inputs).map(([, text]) => text);
  if (layout.tokens) return cells.join(" ");
  const written = cells.slice(0, INPUTS_WRITTEN).join(", ");
  return cells.length > INPUTS_WRITTEN ? `${written}, …` : written;
}

/** @param {RoomLayout} layout @param {number} index A case goes by its inputs, if they are few. */
export function caseName(layout, index) {
  const inputs = layout.train.inputs[index];
  const few = (layout.columns ?? inputs).length <= INPUTS_WRITTEN;
  return layout.tokens || few ? inputsText(layout, inputs) : `case ${index + 1}`;
}

/** @param {RoomLayout} layout What stands above the cases' names. */
export function caseHeading({ tokens, columns, input_names }) {
  const names = columns?.map(({ name }) => name) ?? input_names;
  return tokens || names.length > INPUTS_WRITTEN ? "inputs" : listOf(names);
}

/**
 * Where the pixels of an image are in a flat row of inputs.
 * @param {number[]} shape height and width, with any channels first or last
 */
export function imageAxes(shape) {
  if (shape.length === 2) return { height: shape[0], width: shape[1], channels: 1, channelsLast: false };
  const channelsLast = shape[2] <= 3 && shape[0] > 3;
  const [channels, height, width] = channelsLast ? [shape[2], shape[0], shape[1]] : shape;
  return { height, width, channels, channelsLast };
}

/** @param {number[]} shape @param {number[]} inputs Stretched so that the darkest is black and the lightest white. */
export function thumbnail(shape, inputs) {
  const { height, width, channels, channelsLast } = imageAxes(shape);
  const low = inputs.reduce((least, value) => Math.min(least, value), 0);
  const span = inputs.reduce((most, value) => Math.max(most, value), low) - low || 1;
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++) {
      const channel = colour % channels;
      const value = inputs[channelsLast ? pixel * channels + channel : channel * width * height + pixel];
      image.data[pixel * 4 + colour] = (255 * (value - low)) / span;
    }
  }
  const canvas = el("canvas", { class: "room-thumbnail", width, height, "aria-hidden": "true" });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
