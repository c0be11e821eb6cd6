/** The forward pass of the picked case, or of the person's own inputs, kept fresh as the weights change. */

/** @import {Scope} from "./scope.js" */
/** @import {Trace} from "../types.js" */

/** @param {Scope} scope @param {(trace: Trace) => void} arrived */
export function followTrace(scope, arrived) {
  const { context } = scope;
  const key = () => `${context.frame?.version} ${context.caseIndex} ${context.trial?.inputs}`;
  scope.refresh(["frame", "caseIndex", "trial"], key, async () => {
    const { live, room, caseIndex, trial } = context;
    const trace = await live.call("TraceCase", { room, case: caseIndex, inputs: trial?.inputs ?? null });
    if (!scope.closed) arrived(trace);
  });
}

/** @param {Trace} trace @returns {number[][]} What the first tunable layer receives, then what each one passes on. */
export function neuronValues({ inputs, stages }) {
  const entering = [inputs, ...stages.map((stage) => stage.activations)];
  return [...entering.filter((_, at) => at < stages.length && stages[at].layer !== null), entering[stages.length]];
}
