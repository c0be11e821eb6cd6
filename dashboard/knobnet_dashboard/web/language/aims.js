/** The puzzle's prompts: each word's chance, and where it should be. Pressing one makes it the text. */

import { div, el, keyedList, setText } from "../dom.js";
import { cardHead } from "../room/card.js";
import { percent } from "./tokens.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Aim} from "../types.js" */
/** @import {Study} from "./study.js" */

/** @param {Scope} scope @param {HTMLElement} card @param {Study} study */
export function mountAims(scope, card, study) {
  const list = div("room-card-body language-aims");
  scope.show(card, cardHead("To reach"), list);
  const showAims = keyedList(list, (key) => {
    const prompt = Number(key);
    const [text, word, chance, wanted] = [el("span"), el("mark"), el("b"), el("small")];
    const [zone, bar] = [el("u"), el("i")];
    const onclick = () => study.set({ prompt, typed: "" });
    const parts = [div("language-prompt", text, word), chance, div("language-bar", zone, bar), wanted];
    const element = el("button", { onclick }, parts);
    const update = (/** @type {Aim} */ aim) => {
      setText(text, aim.text);
      setText(word, aim.word[0]);
      setText(chance, `${aim.met ? "✓ " : ""}${percent(aim.word[1])}`);
      setText(wanted, bounds(aim));
      bar.style.width = `${100 * aim.word[1]}%`;
      zone.style.insetInline = `${100 * aim.at_least}% ${100 - 100 * aim.at_most}%`;
      element.classList.toggle("is-met", aim.met);
      element.ariaPressed = String(study.aim === aim);
    };
    return { element, update };
  });
  study.paint(scope, [], () => showAims((study.words?.aims ?? []).map((aim, at) => [String(at), aim])));
}

/** @param {Aim} aim */
function bounds({ at_least, at_most }) {
  const [low, high] = [at_least, at_most].map((share) => `${Number((100 * share).toFixed(1))}%`);
  return at_most === 1 ? `${low} or more` : at_least === 0 ? `${high} or less` : `${low} to ${high}`;
}
