/** The panel that follows one case through the network. */

import { div, el } from "../dom.js";
import { mountStepper } from "./stepper.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  scope.rebuild(
    ["mistake"],
    () => context.mistake ?? false,
    (inner) => showMistake(inner, element),
  );
  const show = mountStepper(scope, element);
  const picked = context.caseIndex;
  scope.on(["caseIndex"], () => context.caseIndex === picked || context.set({ mistake: null }));
  scope.add(() => context.set({ mistake: null }));
  const key = () => `${context.layout?.run} ${context.frame?.version} ${context.caseIndex} ${context.mistake?.name}`;
  scope.refresh(["frame", "caseIndex", "mistake"], key, async () => {
    const { split = "train", case: index = context.caseIndex } = context.mistake ?? {};
    const { steps } = await context.live.call("ExplainCase", { room: context.room, case: index, split });
    // The neurons of a layer all follow one formula, so once is enough.
    for (const { lines } of steps) for (const line of lines.slice(1)) line.formula = "";
    show(steps);
  });
}

/** Names the case in the picker's place, with the way back. @param {Scope} scope @param {HTMLElement} element */
function showMistake(scope, element) {
  const { context } = scope;
  const back = el("button", { onclick: () => context.openPanel("mistakes") }, "Back to the mistakes");
  scope.show(element, div("teach-bar teach-mistake", el("p", null, el("b", null, context.mistake?.name)), back));
}
