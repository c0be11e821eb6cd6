/** The host's panel for racing gradient descent. The loss chart draws its curve. */

import { div, el, setText } from "../dom.js";
import { give } from "../notices.js";
import { formatLoss } from "../room/format.js";
import { shown } from "../room/scope.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const feed = /** @type {const} */ (`rooms/${context.room}/history`);
  const rival = () => context.live.newest(feed)?.rival ?? null;
  let starting = false;
  const toggle = async () => {
    if (starting) return;
    starting = true;
    repaint();
    await give(context.live, "Race", { room: context.room, on: rival() === null });
    starting = false;
    repaint();
  };
  const button = el("button", { class: "primary", onclick: toggle });
  const [people, descent, verdict] = [el("b"), el("b"), el("p", { role: "status" })];
  const scores = div(
    "teach-race",
    el("p", { class: "is-people" }, el("small", null, "People"), people),
    el("p", { class: "is-rival" }, el("small", null, "Gradient descent"), descent),
    verdict,
  );
  const about = el(
    "p",
    null,
    "Gradient descent starts from the same weights as this room did, and turns all knobs at once. Its loss joins yours on the chart.",
  );
  scope.show(element, div("teach-bar", about, button), scores);

  const repaint = scope.paint(["frame"], () => {
    const theirs = rival()?.at(-1)?.[1];
    setText(button, starting ? "One moment…" : rival() ? "End the race" : "Start the race");
    scores.hidden = theirs === undefined;
    if (theirs === undefined) return;
    const { loss } = shown(context).frame;
    setText(people, formatLoss(loss));
    setText(descent, formatLoss(theirs));
    const level = formatLoss(loss) === formatLoss(theirs);
    setText(verdict, level ? "Neck and neck." : loss < theirs ? "People are ahead." : "Gradient descent is ahead.");
  });
  scope.add(context.live.watch(feed, repaint));
}
