/** The pieces of which the room's cards are made. */

import { div, el } from "../dom.js";

/** @import {Child} from "../dom.js" */

/** @param {Child} title @param {Child[]} rest beside it */
export function cardHead(title, ...rest) {
  return div("room-card-head", el("h2", null, title), rest);
}

/** A legend's entry. @param {string} sign its class, without "is-" @param {string} name @param {string} [colour] */
export function legendKey(sign, name, colour) {
  return el("span", { class: `is-${sign}`, style: colour ? `--key: ${colour}` : "" }, name);
}

/** @param {string} label @param {Child[]} heads of the rows, and the same of the columns @param {Node[][]} cells */
export function squareTable(label, heads, cells, corner = "") {
  const heading = (/** @type {Child} */ name, scope = "col") => el("th", { scope, title: name }, name);
  const top = el("tr", null, el("td", { class: "muted" }, corner), ...heads.map((name) => heading(name)));
  const rows = cells.map((row, at) => el("tr", null, heading(heads[at], "row"), row));
  return el("table", { "aria-label": label }, top, rows);
}
