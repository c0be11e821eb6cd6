/** The path of lessons, and the panel that shows it. */

import { div, el, fill } from "../dom.js";
import { give } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {PathStop} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const start = (/** @type {string | null} */ lesson) =>
    give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson });
  const list = el("div");
  const leave = el("button", { onclick: () => start(null) }, "Leave the lessons");
  const about = el("p", { class: "muted" }, "Each lesson gives this room a new network.");
  scope.show(element, div("teach-bar", about, leave), list);

  let drawn = "";
  const stop = context.live.watch(`rooms/${context.room}/lesson`, (view) => {
    const finished = view?.finished[context.status?.board ?? ""];
    const key = JSON.stringify([view?.path, view?.lesson?.id, finished]);
    if (!view || key === drawn) return;
    drawn = key;
    leave.hidden = view.lesson === null;
    fill(list, pathList(view.path, start, finished, view.lesson?.id));
  });
  scope.add(stop);
}

/** @param {PathStop[]} path @param {(lesson: string) => void} start @param {string[]} finished */
export function pathList(path, start, finished = [], current = "") {
  const items = path.map(({ id, title }, at) => {
    const done = finished.includes(id);
    const mark = el("span", { class: done && "is-done", "aria-hidden": "true" }, done ? "✓" : at + 1);
    const state = { "aria-current": id === current && "step", "aria-label": done && `${title}, finished` };
    return el("li", null, el("button", { onclick: () => start(id), ...state }, mark, title));
  });
  return el("ol", { class: "teach-path" }, items);
}
