/** Buttons above the diagram's columns, which add and remove neurons and layers. */

import { div, el, keyedList, setText } from "../dom.js";
import { button } from "../forms.js";
import { buildRequests, buildStyle } from "./build-requests.js";

/** @import {Scope} from "../room/scope.js" */

const FIRST_LAYER = 2; // neurons; a later layer is as wide as the one before it

/** They outlast the diagram, which each change draws anew. @param {Scope} scope @param {HTMLElement} card */
export async function mount(scope, card) {
  await buildStyle;
  if (scope.closed) return;
  /** @type {number[]} */ let present = [];
  const hidden = () => requests.wanted.hidden ?? present;
  const press = (/** @type {string} */ text, /** @type {string} */ label, /** @type {() => number[]} */ next) =>
    button(text, () => requests.change({ hidden: next() }), {
      "aria-label": label,
      title: label,
      "data-repeats": true,
    });
  const remove = press("− Layer", "Remove the last hidden layer", () => hidden().slice(0, -1));
  const add = press("+ Layer", "Add a hidden layer", () => [...hidden(), hidden().at(-1) ?? FIRST_LAYER]);
  const columns = div("build-columns");
  const showColumns = keyedList(columns, (key) => {
    const layer = Number(key);
    const by = (/** @type {number} */ step) => () =>
      hidden().map((units, at) => (at === layer ? Math.max(1, units + step) : units));
    const fewer = press("−", `Remove a neuron from layer ${layer + 1}`, by(-1));
    const count = el("output", { "aria-label": `Neurons in layer ${layer + 1}` });
    const more = press("+", `Add a neuron to layer ${layer + 1}`, by(1));
    const update = (/** @type {number} */ units) => {
      setText(count, String(units));
      fewer.ariaDisabled = String(units === 1);
    };
    return { element: div("build-column", fewer, count, more), update };
  });
  const strip = el("div", { class: "build-strip", role: "group", "aria-label": "Shape the network", hidden: true });
  strip.append(div("build-end", remove), columns, div("build-end", add));

  const draw = () => {
    showColumns(hidden().map((units, layer) => [String(layer), units]));
    strip.style.setProperty("--layers", String(hidden().length));
    strip.classList.toggle("is-crowded", hidden().length > 2);
    remove.ariaDisabled = String(hidden().length === 0);
  };
  const requests = buildRequests(scope, card, () => settled() && draw());
  // The shape of a new run may arrive after its layout. Until then, the buttons keep what they show.
  let run = 0;
  const settled = () => run === scope.context.run || requests.wanted.hidden;
  scope.watch("building", (view) => {
    [present, run, strip.hidden] = [view.hidden, view.run, false];
    draw();
  });
  scope.show(card, strip);
}
