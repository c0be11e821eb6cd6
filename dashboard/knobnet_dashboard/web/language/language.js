/** A room on the language model. Its cards take the places of the network's and of the outputs'. */

import { el, loadStyle } from "../dom.js";
import { formStyle } from "../forms.js";
import { mountAims } from "./aims.js";
import { mountHeads } from "./heads.js";
import { Study } from "./study.js";
import { mountText } from "./text.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {{network: HTMLElement, outputs: HTMLElement}} cards */
export async function mount(scope, cards) {
  await Promise.all([loadStyle(new URL("language.css", import.meta.url)), formStyle]);
  if (scope.closed) return;
  const study = new Study(scope);
  const text = el("section", { class: "card language-text", "aria-label": "The text", hidden: true });
  cards.network.before(text);
  scope.add(() => text.remove());
  const parts = /** @type {const} */ ([
    ["picture", text, mountText],
    ["network", cards.network, mountHeads],
    ["outputs", cards.outputs, mountAims],
  ]);
  for (const [control, card, mountPart] of parts) {
    const build = (/** @type {Scope} */ inner) => {
      inner.reveal(card);
      mountPart(inner, card, study);
    };
    scope.rebuild(["controls"], () => scope.context.shows(control), build);
  }
}
