/** How tokens and their chances are written. */

import { div, el, setText } from "../dom.js";

/** @typedef {[token: string, chance: number]} Word */

/** Spaces and line breaks are part of a token, so they are made visible. @param {string} token */
export function spelt(token) {
  return token.replaceAll(" ", "·").replaceAll("\n", "↵").replace(/\p{C}/gu, "\ufffd");
}

/** @param {number} chance */
export function percent(chance) {
  return `${(100 * chance).toFixed(chance < 0.0995 ? 1 : 0)}%`;
}

/** A row with a token, a bar and a percentage. */
export function chanceBar() {
  const [name, bar, figure] = [el("code"), el("i"), el("b")];
  const element = el("li", { class: "language-chance" }, name, div("language-bar", bar), figure);
  const update = (/** @type {Word} */ [token, chance], aimed = false) => {
    setText(name, spelt(token));
    setText(figure, percent(chance));
    bar.style.width = `${100 * chance}%`;
    element.classList.toggle("is-aimed", aimed);
  };
  return { element, update };
}
