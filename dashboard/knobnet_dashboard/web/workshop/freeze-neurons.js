/** A button for each neuron, which freezes its weights and its bias against knobs and trainer alike. */

import { div, el } from "../dom.js";
import { button } from "../forms.js";
import { give } from "../notices.js";
import { chosenParam } from "../room/scope.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Frame} from "../types.js" */

const MOST_LISTED = 64; // neurons; in a larger network they are picked with the cursor

/** @param {Scope} scope @param {HTMLElement} parent */
export function mountNeuronFreezes(scope, parent) {
  const { context } = scope;
  const toggle = (/** @type {number} */ layer, /** @type {number} */ neuron) =>
    give(context.live, "FreezeNeuron", {
      room: context.room,
      layer,
      neuron,
      frozen: !isFrozen(context.frame, layer, neuron),
    });
  const group = el("div", { class: "build-toggles", role: "group", "aria-label": "Frozen neurons" });
  scope.show(parent, div("field", el("span", null, "No knob and no trainer moves a frozen neuron."), group));
  const run = () => context.layout?.run;
  scope.rebuild(["layout"], run, (inner) => {
    const layers = context.layout?.tensors.filter(({ kind }) => kind === "weight") ?? [];
    if (layers.reduce((sum, { shape }) => sum + shape[0], 0) > MOST_LISTED) {
      const underCursor = () => toggle(chosenParam(context).layer, chosenParam(context).index[0]);
      return inner.show(group, button("Freeze or thaw the neuron under my cursor", underCursor));
    }
    const neurons = layers.flatMap(({ layer, shape }) =>
      Array.from({ length: shape[0] }, (_, neuron) => {
        const name = `${layer + 1}.${neuron + 1}`;
        const element = button(name, () => toggle(layer, neuron), { "aria-label": `Freeze neuron ${name}` });
        return { layer, neuron, element };
      }),
    );
    inner.show(group, ...neurons.map(({ element }) => element));
    inner.paint(["frame"], () => {
      for (const { layer, neuron, element } of neurons)
        element.ariaPressed = String(isFrozen(context.frame, layer, neuron));
    });
  });
}

/** Also if only some of it is, as after it got another input. @param {Frame | null} frame @param {number} layer @param {number} neuron */
function isFrozen(frame, layer, neuron) {
  const some = frame?.frozen.some((param) => param.layer === layer && param.index[0] === neuron);
  return Boolean(some || frame?.frozen_layers.includes(layer));
}
