/** What a screen can do that a wired board cannot: type a value, unless a lesson leaves that out, and redo. */

import { el } from "../../dom.js";
import { attempt, giveEachTime } from "../../notices.js";
import { parseNumber } from "../format.js";
import { paramLabel } from "../params.js";

/** @import {Scope} from "../scope.js" */

/** @param {Scope} scope @param {HTMLElement} parent */
export function mountEditor(scope, parent) {
  const { context } = scope;
  const field = el("input", { "aria-label": "Type a value", autocomplete: "off", enterkeyhint: "done", size: 6 });
  const set = el("button", null, "Set");
  const tune = async () => {
    const param = context.selected;
    if (!param) return;
    const reply = await context.live.ask("tune", { ...param, value: parseNumber(field.value, paramLabel(param)) });
    if (reply.ok === false) throw new Error(reply.error);
    field.value = "";
  };
  const back = (/** @type {string} */ name, /** @type {string} */ sign, /** @type {boolean} */ redo) => {
    const onclick = () => giveEachTime(context.live, "Undo", { room: context.room, redo });
    const title = `${name} your last move`;
    return el("button", { type: "button", "aria-label": name, title, "data-repeats": true, onclick }, sign);
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    attempt(tune);
  };
  const steps = [back("Undo", "↶ Undo", false), back("Redo", "↷", true)];
  scope.show(parent, el("form", { class: "room-row board-editor", onsubmit: submit }, field, set, steps));

  scope.paint(["frame", "selected", "controls"], () => {
    field.hidden = set.hidden = !context.shows("edit");
    const clock = context.frame?.clock;
    field.disabled = set.disabled = Boolean(clock) && clock?.phase !== "final";
    field.placeholder = field.disabled
      ? "No typing"
      : `${context.selected ? paramLabel(context.selected) : "value"} = …`;
  });
}
