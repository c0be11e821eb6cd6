/** All rooms at a glance: loss, activity, and who is stuck and why. */

import { stepPath } from "../classroom/figures.js";
import { listOf } from "../direction.js";
import { div, el, fill, keyedList, stretchedChart, svg, together } from "../dom.js";
import { counted, formatClock, formatLoss } from "../room/format.js";

/** @import {Live} from "../live.js" */
/** @import {RoomSummary} from "../types.js" */

const ACTIVE_SECONDS = 15;

/** @param {HTMLElement} element @param {Live} live @param {(room: string) => void} openRoom @returns {() => void} */
export function mountOverview(element, live, openRoom) {
  const cards = element.appendChild(div("room-cards"));
  const showCards = keyedList(cards, (room) => summaryCard(live, () => openRoom(room)));
  const draw = () => showCards(live.newest("overview")?.rooms.map((room) => [room.id, room]) ?? []);
  return together(live.watch("overview", draw), live.watch("diagnoses", draw));
}

/** Only what lies under its button is redrawn, so a click survives an update. @param {Live} live @param {() => void} onclick */
function summaryCard(live, onclick) {
  const [content, button] = [el("div"), el("button", { onclick })];
  const card = el("section", { class: "card summary" }, content, button);

  /** @param {RoomSummary} room */
  function update(room) {
    const seconds = room.curve.at(-1)?.[0] ?? 0;
    const highest = Math.max(0, ...room.curve.map(([, loss]) => loss));
    const why = !room.solved && live.newest("diagnoses")?.rooms[room.id];
    const measure = room.has_verdict ? ` loss, best ${formatLoss(room.best)}` : " moved from the original";
    card.dataset.state = room.solved ? "solved" : room.stuck ? "stuck" : "";
    button.setAttribute("aria-label", `Open ${room.name}`);
    fill(
      content,
      el("header", {}, el("b", {}, room.name), el("span", { class: "pill" }, activity(room))),
      el("p", { class: "muted" }, room.title, ` · ${counted(room.moves, "move")}`),
      el("p", {}, el("span", { class: "summary-loss" }, formatLoss(room.loss)), measure),
      stretchedChart(svg("path", { d: stepPath(room.curve, { seconds, highest, now: seconds || 1 }) })),
      el("p", { class: "muted" }, listOf(room.members) || "Nobody here"),
      why && el("p", { class: "summary-why" }, why),
    );
  }
  return { element: card, update };
}

/** @param {RoomSummary} room */
function activity({ solved, stuck, idle_seconds: idle }) {
  if (solved) return "✓ solved";
  if (stuck) return "stuck";
  if (idle === null) return "not started";
  return idle < ACTIVE_SECONDS ? "tuning" : `idle ${formatClock(idle)}`;
}
