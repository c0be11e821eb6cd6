/** A card with more than one view of the same thing. */

import { el } from "../dom.js";

/** @import {Scope} from "./scope.js" */

/** Buttons of which one is pressed. @param {string[]} names @param {(name: string) => void} pick gets the first at once */
export function choiceButtons(names, pick) {
  const choose = (/** @type {string} */ chosen) => {
    for (const [at, button] of buttons.entries()) button.ariaPressed = String(names[at] === chosen);
    pick(chosen);
  };
  const buttons = names.map((name) => el("button", { onclick: () => choose(name) }, name));
  choose(names[0]);
  return el("div", { class: "switcher", hidden: names.length < 2 }, buttons);
}

/**
 * Show the first view, with buttons for the others if there are any.
 * @param {Scope} scope
 * @param {Record<string, ((scope: Scope) => unknown) | false>} views by name; false for one that does not apply
 * @returns {HTMLElement} the buttons
 */
export function switcher(scope, views) {
  /** @type {((scope: Scope) => unknown) | false} */ let view = false;
  const build = (/** @type {Scope} */ inner) => view !== false && view(inner);
  const check = scope.rebuild([], () => view, build);
  const names = Object.keys(views).filter((name) => views[name]);
  return choiceButtons(names, (name) => {
    view = views[name];
    check();
  });
}
