/** The panel that passes the blame back from the loss to the selected weight. */

import { el, setText } from "../dom.js";
import { describeParam, paramLabel } from "../room/params.js";
import { chosenParam, shown } from "../room/scope.js";
import { mountStepper } from "./stepper.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const show = mountStepper(scope, element);
  const subject = el("p", { class: "muted teach-footnote" });
  scope.show(element, subject);
  const key = () =>
    `${context.layout?.run} ${context.frame?.version} ${context.caseIndex} ${paramLabel(chosenParam(context))}`;
  scope.refresh(["frame", "caseIndex", "selected"], key, async () => {
    const param = chosenParam(context);
    const { live, room, caseIndex } = context;
    const { label, steps } = await live.call("ExplainGradient", { room, param, case: caseIndex });
    show(steps);
    const where = describeParam(shown(context).layout, param);
    setText(subject, `Tracing ${label} (${where}). The neurons show their blame δ.`);
  });
}
