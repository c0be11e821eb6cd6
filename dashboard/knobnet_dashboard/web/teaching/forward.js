/** The panel that follows one case through the network. */

import { mountStepper } from "./stepper.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const show = mountStepper(scope, element);
  const key = () => `${context.layout?.run} ${context.frame?.version} ${context.caseIndex}`;
  scope.refresh(["frame", "caseIndex"], key, async () => {
    const { steps } = await context.live.call("ExplainCase", { room: context.room, case: context.caseIndex });
    // The neurons of a layer all follow one formula, so once is enough.
    for (const { lines } of steps) for (const line of lines.slice(1)) line.formula = "";
    show(steps);
  });
}
