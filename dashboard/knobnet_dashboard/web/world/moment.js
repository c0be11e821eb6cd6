/** The forward pass of the moment at which a world's picture is paused, one step at a time. */

import { el, loadStyle } from "../dom.js";
import { mountStepper } from "../teaching/stepper.js";

/** @import {Scope} from "../room/scope.js" */

/**
 * @param {Scope} scope
 * @param {HTMLElement} card the picture's; the steps go under it
 * @param {() => number} step of the episode
 * @returns {() => void} to be called when the step may have changed
 */
export function mountMoment(scope, card, step) {
  const { context } = scope;
  loadStyle(new URL("../teaching/panels.css", import.meta.url));
  const panel = el("div", { class: "card room-panel world-moment", role: "region", "aria-label": "This moment" });
  card.after(panel);
  scope.add(() => panel.remove());
  const show = mountStepper(scope, panel, null);
  let first = true;
  const key = () => `${context.layout?.run} ${context.frame?.version} ${step()}`;
  return scope.refresh(["frame"], key, async () => {
    const { live, room, frame, previewing } = context;
    const past = previewing && frame ? { run: frame.run, number: frame.moves } : {};
    show((await live.call("ExplainMoment", { room, step: step(), ...past })).steps);
    if (first) panel.scrollIntoView({ block: "nearest" });
    first = false;
  });
}
