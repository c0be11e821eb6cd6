/** Tells the host where the loss curve and backpropagation are while the hints keep them back. */

import { div, el } from "../dom.js";
import { give } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const unlock = async () => {
    await give(context.live, "SetHints", { room: context.room, hints: "direction" });
    context.openPanel("backprop");
  };
  const about = el(
    "p",
    null,
    "The loss curve and backpropagation give away which way to turn, so they come with the hints “Which way”.",
  );
  const button = el("button", { class: "primary", onclick: unlock }, "Show them in this room");
  scope.show(element, div("teach-bar", about, button));
}
