/** The card that shows a first visit the way into the first lesson. */

import { div, el, fill } from "../dom.js";
import { give } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */

const DECLINED = "knobnet lessons declined";

/** @param {Scope} scope @param {HTMLElement} card */
export function showInvitation(scope, card) {
  const { context } = scope;
  const feed = /** @type {const} */ (`rooms/${context.room}/lesson`);
  let declined = false;
  try {
    declined = localStorage.getItem(DECLINED) !== null;
  } catch {} // the browser keeps nothing, so the card comes back with the page
  const decline = () => {
    declined = true;
    check();
    try {
      localStorage.setItem(DECLINED, "yes");
    } catch {}
  };
  const first = () => context.live.newest(feed)?.path.find(({ warning }) => !warning)?.id;
  const invited = () => !declined && context.live.newest(feed)?.boards[context.status?.board ?? ""]?.invited && first();
  const check = scope.rebuild(["status"], invited, (inner) => {
    const start = () =>
      give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson: first() ?? null });
    const buttons = [
      el("button", { class: "primary", onclick: start }, "Start lesson 1"),
      el("button", { onclick: decline }, "Not now"),
    ];
    const words = el("p", null, el("b", null, "New here? "), "XOR is a hard one.");
    fill(card, words, div("room-row", buttons));
    inner.reveal(card);
  });
  scope.add(context.live.watch(feed, check));
}
