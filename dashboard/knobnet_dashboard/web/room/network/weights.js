/** All of a network's weights: exact from the frame, or for a large network to 8 bits from the tensors feed. */

import { sizeOf } from "../params.js";
import { shown } from "../scope.js";

/** @import {RoomLayout, Tensors} from "../../types.js" */
/** @import {Scope} from "../scope.js" */
/** @typedef {{values: ArrayLike<number>, exact: boolean, version: number}} Weights */

/** @param {string} base64 */
export function signedBytes(base64) {
  const text = atob(base64);
  const bytes = new Int8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * @param {Scope} scope
 * @param {() => void} changed called when there are new weights that no frame announces
 * @returns {() => Weights | null} the newest; the same object until they change
 */
export function followWeights(scope, changed) {
  const { context } = scope;
  /** @type {Tensors | undefined} */ let tensors;
  /** @type {Weights | null} */ let weights = null;
  /** @type {unknown} */ let source;
  if (!shown(context).frame.weights)
    scope.watch("tensors", (view) => {
      tensors = view;
      changed();
    });
  return () => {
    const { layout, frame } = shown(context);

    if (source === (frame.weights ?? tensors)) return weights;
    source = frame.weights ?? tensors;
    if (frame.weights) weights = { values: frame.weights, exact: true, version: frame.version };
    else weights = tensors ? expand(layout, tensors) : null;
    return weights;
  };
}

/** @param {RoomLayout} layout @param {Tensors} tensors @returns {Weights} */
function expand(layout, { data, scales, version }) {
  const values = Float32Array.from(signedBytes(data.join("")));
  layout.tensors.forEach(({ offset, shape }, at) => {
    for (let position = offset, end = offset + sizeOf(shape); position < end; position++)
      values[position] *= scales[at] / 127;
  });
  return { values, exact: false, version };
}
