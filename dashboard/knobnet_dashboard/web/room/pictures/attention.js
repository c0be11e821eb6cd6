/** Where a transformer looks: a row for each position, shaded by how much it attends to each earlier one. */

import { div, el, fill } from "../../dom.js";
import { cardHead, squareTable } from "../card.js";
import { formatNumber } from "../format.js";
import { shown } from "../scope.js";
import { followTrace } from "../trace.js";

/** @import {Scope} from "../scope.js" */

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { tokens } = shown(scope.context).layout;
  const body = div("room-attention live-only");
  scope.show(card, cardHead("Attention", el("small", { class: "muted" }, "each row looks back at…")), body);
  followTrace(scope, ({ inputs, stages }) => {
    const tables = stages.map(({ attention: rows }) => {
      const heads = rows?.map((_, at) => tokens?.[inputs[at]] ?? at + 1) ?? [];
      const cells = rows?.map((row, query) => row.map((share, key) => (key > query ? el("td") : cell(share))));
      return cells && squareTable("Attention", heads, cells);
    });
    fill(body, tables);
  });
}

/** @param {number} share */
function cell(share) {
  const style = `background: color-mix(in srgb, var(--positive) ${55 * share}%, var(--neutral))`;
  return el("td", { style }, `${formatNumber(100 * share, 0)}%`);
}
