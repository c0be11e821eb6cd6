/** The room page's Train panel: the trainer, and what hands do beside it. */

import { div, el, setText } from "../dom.js";
import { button } from "../forms.js";
import { historyButtons } from "./build.js";
import { mountNeuronFreezes } from "./freeze-neurons.js";
import { mountTrain } from "./train.js";
import { withCatalog } from "./with-catalog.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const tools = el("div");
  scope.show(element, tools, knobsSwitch());
  withCatalog(scope, (inner, catalog) => {
    const trainer = el("div");
    const freezes = el("details", null, el("summary", null, "Freeze neurons"));
    inner.show(tools, trainer, div("build-beside", freezes, historyButtons(inner, element)));
    mountTrain(inner, trainer, catalog);
    mountNeuronFreezes(inner, freezes);
  });
}

/** On a phone the trainer takes the board's place, until this brings the board back. */
function knobsSwitch() {
  const toggle = () => setText(element, element.classList.toggle("is-on") ? "Hide the knobs" : "Show the knobs");
  const element = button("Show the knobs", toggle, { class: "train-knobs" });
  return element;
}
