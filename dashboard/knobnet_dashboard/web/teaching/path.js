/** The panel with the path of lessons. */

import { el, fill } from "../dom.js";
import { give } from "../notices.js";
import { part } from "./part.js";

/** @import {RoomLesson} from "../types.js" */

export const mount = part("panels.css", (scope, element) => {
  const { context } = scope;
  const start = (/** @type {string | null} */ lesson) => () =>
    give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson });
  const list = el("ol", { class: "teach-path" });
  const leave = el("button", { onclick: start(null) }, "Leave the lessons");
  const about = el("p", { class: "muted" }, "Each lesson gives this room a new network.");
  scope.show(element, el("div", { class: "teach-bar" }, about, leave), list);

  let drawn = "";
  const arrived = (/** @type {RoomLesson | null} */ view) => {
    if (!view) return;
    const finished = view.finished[context.status?.board ?? ""] ?? [];
    const key = JSON.stringify([view.path, view.lesson?.id, finished]);
    if (key === drawn) return;
    drawn = key;
    leave.hidden = view.lesson === null;
    const items = view.path.map(({ id, title }, at) => {
      const done = finished.includes(id);
      const mark = el("span", { class: done && "is-done", "aria-hidden": "true" }, done ? "✓" : at + 1);
      const state = { "aria-current": id === view.lesson?.id && "step", "aria-label": done && `${title}, finished` };
      return el("li", null, el("button", { onclick: start(id), ...state }, mark, title));
    });
    fill(list, items);
  };
  scope.add(context.live.watch(`rooms/${context.room}/lesson`, arrived));
});
