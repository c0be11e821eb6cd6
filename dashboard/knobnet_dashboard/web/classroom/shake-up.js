/** How far the hidden test has moved a team. */

import { el } from "../dom.js";
import { ordinal } from "../room/format.js";

/** @import {Standing} from "../types.js" */

/** @param {Standing} standing @returns {string} such as "up from 3rd"; empty for a team that stayed */
export function shakeUpText({ rank, public_rank: was }) {
  return was === null || was === rank ? "" : `${was > rank ? "up" : "down"} from ${ordinal(was)}`;
}

/** @param {Standing} standing */
export function shakeUp(standing) {
  const [text, way] = [shakeUpText(standing), (standing.public_rank ?? 0) > standing.rank ? "up" : "down"];
  return text !== "" && el("small", { class: `shake-up ${way}`, "data-testid": "shake-up" }, text);
}
