/** The coach's hint for this browser's board, and why the room is stuck. */

import { div, el, fill, setText } from "../dom.js";
import { give } from "../notices.js";
import { sameParam } from "../room/params.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {DiagnosisView} from "../types.js" */

const SIGNS = { warmer: "✓", colder: "✕", up: "↻", down: "↺", go: "→", wait: "·" };

/** @param {Scope} scope @param {HTMLElement} card */
export function showCoach(scope, card) {
  const { context } = scope;
  const feed = /** @type {const} */ (`rooms/${context.room}/coach`);
  const view = () => context.live.newest(feed);
  const own = () => (context.seated && context.shows("board") && view()?.hints[context.status?.board ?? ""]) || null;
  const takeMe = () => {
    const param = own()?.param;
    if (param) context.select(param);
  };
  const sign = el("span", { class: "guide-sign", "aria-hidden": "true" });
  const [headline, detail] = [el("b", { role: "status" }), el("small")];
  const jump = el("button", { onclick: takeMe, "aria-label": "Go to that knob" }, "Go");
  const ask = () => give(context.live, "ShowWayOut", { room: context.room });
  const wayOut = el("button", { class: "primary guide-way-out", onclick: ask }, "Show the way out");
  // A diagnosis takes the detail's place, and opens only when asked: the knob below must not move under a finger.
  let opened = false;
  const toggle = () => {
    opened = !opened;
    repaint();
  };
  const warning = el("button", { class: "guide-warning", onclick: toggle });
  const hintRow = div("guide-hint", sign, el("p", null, headline, detail, warning), jump, wayOut);
  const troubles = div("guide-troubles");
  scope.show(card, hintRow, troubles);
  scope.add(() => (card.hidden = true));

  let listed = "";
  const repaint = scope.paint(["status", "selected", "controls"], () => {
    const [hint, diagnoses] = [own(), view()?.diagnoses ?? []];
    card.hidden = !hint && diagnoses.length === 0;
    hintRow.hidden = !hint;
    wayOut.hidden = !view()?.way_out;
    detail.hidden = diagnoses.length > 0;
    warning.hidden = !detail.hidden;
    warning.ariaExpanded = String(opened);
    troubles.hidden = hint !== null && !opened;
    setText(warning, `${diagnoses[0]?.name ?? ""}${diagnoses.length > 1 ? ` +${diagnoses.length - 1}` : ""}`);
    if (hint) {
      hintRow.dataset.sign = hint.sign;
      setText(sign, SIGNS[hint.sign]);
      setText(headline, hint.headline);
      setText(detail, hint.detail);
      jump.hidden = !hint.param || sameParam(hint.param, context.selected);
    }
    const names = diagnoses.map(({ name }) => name).join();
    if (names !== listed) fill(troubles, diagnoses.map(explain));
    listed = names;
  });
  scope.add(context.live.watch(feed, repaint));
}

/** @param {DiagnosisView} diagnosis */
function explain({ name, cause, cure }) {
  return el("p", null, el("strong", null, name), `${cause} `, el("b", null, cure));
}
