/** Choosing the case that a calculation is about. */

import { el, fill } from "../dom.js";
import { answerNames, inputsText, trueClass } from "../room/cases.js";
import { formatShort } from "../room/format.js";
import { shown } from "../room/scope.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope */
export function casePicker(scope) {
  const { context } = scope;
  const select = el("select", { "aria-label": "Case", onchange: () => context.selectCase(select.selectedIndex) });
  scope.on(["layout"], () => {
    const { layout } = shown(context);
    const options = layout.train.inputs.map((inputs, at) => {
      const targets = layout.train.targets[at];
      const wanted = answerNames(layout)?.[trueClass(targets)] ?? targets.slice(0, 4).map(formatShort).join(", ");
      const given = layout.image_shape ? "picture" : inputsText(layout, inputs);
      const isMap = layout.image_shape && !answerNames(layout) && targets.length > 4;
      return el("option", null, `Case ${at + 1}${isMap ? "" : `: ${given} → ${wanted}`}`);
    });
    fill(select, options);
    // With all inputs 0, every product is 0 and shows nothing.
    if (!layout.train.inputs[context.caseIndex]?.some(Boolean)) context.selectCase(options.length - 1);
  });
  scope.on(["layout", "caseIndex"], () => {
    select.selectedIndex = context.caseIndex;
  });
  return select;
}
