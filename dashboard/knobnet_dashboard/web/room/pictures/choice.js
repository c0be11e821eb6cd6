/** Which picture explains a challenge. Its code is fetched only when it is shown. */

import { sizeOf } from "../params.js";

/** @import {RoomLayout} from "../../types.js" */

/** @param {RoomLayout} layout Whether the service draws this network's neurons. */
export function hasPictures(layout) {
  return sizeOf(layout.architecture.input_shape) <= 2 && layout.tokens === null;
}

/** @param {RoomLayout} layout Whether its network steers something that moves. */
export function drives({ display }) {
  return display === "world" || display === "car";
}

/** @param {RoomLayout} layout */
export function pictureOf(layout) {
  if (drives(layout)) return () => import("../../world/world.js");
  if (layout.train.inputs.length === 0) return null;
  if (layout.tensors.some((tensor) => tensor.type === "Attention")) return () => import("./attention.js");
  if (!hasPictures(layout)) return null;
  return sizeOf(layout.architecture.input_shape) === 1 ? () => import("./curve.js") : () => import("./surface.js");
}
