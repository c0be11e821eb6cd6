/** @import {RoomContext} from "../room/context.js" */

/** @param {RoomContext} context Whether the service will answer for gradients, loss curves and answer keys. */
export function givesGradients({ frame, hasCases }) {
  return hasCases && (frame?.hints === "direction" || frame?.hints === "full");
}
