/** Trying inputs of one's own. The answer follows the knobs until another case is picked. */

import { attempt } from "../../notices.js";

/** @import {RoomContext} from "../context.js" */
/** @import {Scope} from "../scope.js" */

/** @type {WeakMap<RoomContext, object>} The newest question, so that a slow answer to an older one is dropped. */
const asking = new WeakMap();

/**
 * @param {RoomContext} context
 * @param {number[] | Blob} given a row of inputs, or an image
 */
export async function tryInputs(context, given) {
  const { room, layout } = context;
  asking.set(context, given);
  const answer = await attempt(() =>
    given instanceof Blob
      ? context.live.call("PredictRoom", { room }, given)
      : context.live.call("PredictRoom", { room, inputs: [given] }),
  );
  if (answer && asking.get(context) === given && layout?.run === context.layout?.run) {
    context.set({ trial: { inputs: answer.inputs[0], outputs: answer.outputs[0] } });
  }
}

/** @param {Scope} scope */
export function keepTrialFresh(scope) {
  const { context } = scope;
  const version = () => String(context.frame?.version);
  scope.refresh(["frame"], version, async () => {
    const { trial, room } = context;
    if (!trial) return;
    const { outputs } = await context.live.call("PredictRoom", { room, inputs: [trial.inputs] });
    if (context.trial === trial) context.set({ trial: { inputs: trial.inputs, outputs: outputs[0] } });
  });
}
