/** Trying inputs of one's own. The answer follows the knobs until another case is picked. */

import { attempt } from "../../notices.js";
import { askAbout, lightened } from "./photo.js";

/** @import {RoomContext} from "../context.js" */
/** @import {Scope} from "../scope.js" */

const THUMBNAIL_MS = 200; // for the one that comes with each answer to a photo

/** @type {WeakMap<RoomContext, object>} The newest question, so that a slow answer to an older one is dropped. */
const asking = new WeakMap();

/**
 * @param {RoomContext} context
 * @param {number[] | Blob} given a row of inputs, or an image
 */
export async function tryInputs(context, given) {
  const { room, layout } = context;
  asking.set(context, given);
  const photo = given instanceof Blob && layout?.thumbnails ? await lightened(given) : undefined;
  const answer = await attempt(() =>
    given instanceof Blob
      ? askAbout(context.live, "PredictRoom", { room }, photo ?? given)
      : context.live.call("PredictRoom", { room, inputs: [given] }),
  );
  if (answer && asking.get(context) === given && layout?.run === context.layout?.run) {
    context.set({ trial: { inputs: answer.inputs[0], outputs: answer.outputs[0], photo } });
  }
}

/** @param {Scope} scope */
export function keepTrialFresh(scope) {
  const { context } = scope;
  const version = () => String(context.frame?.version);
  scope.refresh(["frame"], version, async () => {
    const { trial, room } = context;
    if (!trial) return;
    const { inputs, photo } = trial;
    const { outputs } = await askAbout(context.live, "PredictRoom", { room, inputs: photo ? [] : [inputs] }, photo);
    if (context.trial === trial) context.set({ trial: { ...trial, outputs: outputs[0] } });
    if (photo) await new Promise((done) => setTimeout(done, THUMBNAIL_MS));
  });
}
