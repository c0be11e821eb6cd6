/** How a case's inputs and answer are written or drawn. */

import { listOf } from "../direction.js";
import { el } from "../dom.js";
import { formatShort, largest } from "./format.js";

/** @import {RoomLayout} from "../types.js" */

const INPUTS_WRITTEN = 5;

/** @param {RoomLayout} layout Whether a lone output is a logit, for which 0 and not ½ divides the classes. */
export function givesLogits(layout) {
  return layout.loss_name === "cross-entropy" && !layout.gives_chances;
}

/** @param {RoomLayout} layout @param {number[]} outputs @returns {number} the class that the network picks */
export function pickedClass(layout, outputs) {
  return outputs.length > 1 ? largest(outputs) : Number(outputs[0] > (givesLogits(layout) ? 0 : 0.5));
}

/** @param {number[]} targets */
export function trueClass(targets) {
  return targets.length > 1 ? largest(targets) : Number(targets[0] > 0.5);
}

/** @param {RoomLayout} layout @param {number[]} inputs */
export function inputsText({ tokens }, inputs) {
  if (tokens) return inputs.map((token) => tokens[token]).join(" ");
  const written = inputs.slice(0, INPUTS_WRITTEN).map(formatShort).join(", ");
  return inputs.length > INPUTS_WRITTEN ? `${written}, …` : written;
}

/** @param {RoomLayout} layout @param {number} index A case goes by its inputs, if they are few. */
export function caseName(layout, index) {
  const inputs = layout.train.inputs[index];
  return layout.tokens || inputs.length <= INPUTS_WRITTEN ? inputsText(layout, inputs) : `case ${index + 1}`;
}

/** @param {RoomLayout} layout What stands above the cases' names. */
export function caseHeading({ tokens, input_names: names }) {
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
