/** The path of lessons, and the panel that shows it. */

import { div, el, fill } from "../dom.js";
import { give } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {PathStop} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const { context } = scope;
  const start = (/** @type {string | null} */ lesson, afresh = false) =>
    give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson, afresh });
  const list = el("div");
  let [current, drawn] = ["", ""];
  const again = el("button", { onclick: () => start(current, true) }, "Restart this lesson");
  const leave = el("button", { onclick: () => start(null) }, "Leave the lessons");
  const about = el("p", { class: "muted" }, "Each lesson keeps its weights as you left them.");
  scope.show(element, div("teach-bar", about, again, leave), list);

  const stop = context.live.watch(`rooms/${context.room}/lesson`, (view) => {
    const finished = view?.boards[context.status?.board ?? ""]?.finished;
    const key = JSON.stringify([view?.path, view?.lesson?.id, finished]);
    if (!view || key === drawn) return;
    [current, drawn] = [view.lesson?.id ?? "", key];
    again.hidden = leave.hidden = !current;
    fill(list, pathList(view.path, start, finished, current, context.status?.role === "host"));
  });
  scope.add(stop);
}

/**
 * A host may press a lesson that needs the language model, and is then offered to fetch it.
 * @param {PathStop[]} path
 * @param {(lesson: string) => void} start
 * @param {string[]} finished
 */
export function pathList(path, start, finished = [], current = "", isHost = true) {
  const items = path.map(({ id, title, warning, needs_model }, at) => {
    const done = finished.includes(id);
    const mark = el("span", { class: done && "is-done", "aria-hidden": "true" }, done ? "✓" : at + 1);
    const state = { "aria-current": id === current && "step", "aria-label": done && `${title}, finished` };
    const words = el("div", null, title, warning && el("small", null, needs_model ? "" : "⚠ ", warning));
    return el(
      "li",
      null,
      el(
        "button",
        { onclick: () => start(id), disabled: warning !== null && !(needs_model && isHost), ...state },
        mark,
        words,
      ),
    );
  });
  return el("ol", { class: "teach-path" }, items);
}
