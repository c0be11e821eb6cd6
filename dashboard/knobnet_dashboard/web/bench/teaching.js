/** Teaching by example: recording the live case with a target, and taking cases back. */

import { div, el, fill, setText, slot } from "../dom.js";
import { button, checkbox, formStyle, input, menu, row, Select } from "../forms.js";
import { attempt, give } from "../notices.js";
import { counted, formatShort, parseNumber } from "../room/format.js";
import { shown } from "../room/scope.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {LiveCase, LiveCases} from "../types.js" */

/**
 * @param {Scope} scope
 * @param {HTMLElement} parent
 * @returns {(view: LiveCases, one: LiveCase | undefined) => void} shows the newest view, and the case to record
 */
export function mountTeaching(scope, parent) {
  const { context } = scope;
  const [recorder, note] = [div(""), el("small", { class: "muted" })];
  const afresh = checkbox("Begin a new network for this board");
  const recorded = recordedCases(context);
  const forms = slot(recorder);
  const body = div("bench-teaching", recorder, afresh.element, note, recorded.element);
  const details = el("details", null, el("summary", null, "Teach by example"), body);
  scope.load(formStyle, () => scope.show(parent, details));

  /** @type {[LiveCases, LiveCase | undefined] | undefined} */ let newest;
  let run = 0;
  let wanted = false;
  afresh.control.addEventListener("change", () => newest && update(...newest));
  const update = (/** @type {LiveCases} */ view, /** @type {LiveCase | undefined} */ one) => {
    newest = [view, one];
    const { layout } = shown(context);
    if (view.run !== run) afresh.reset();
    run = view.run;
    // It opens by itself where the board has no other use for the room's network, or the teaching has begun.
    if (wanted !== Boolean(one?.problem || view.recorded.length)) details.open = wanted = !wanted;
    const fits = view.takes_more && !one?.problem;
    const begins = !fits || afresh.value;
    const readable = one !== undefined && one.inputs?.length !== 0;
    recorder.hidden = !readable;
    afresh.element.hidden = !readable || !fits;
    note.hidden = !readable || (!begins && view.recorded.length > 0);
    const names = (begins ? one?.output_names : layout.output_names) ?? [];
    const classes = begins ? null : layout.classes;
    const effect = begins ? "It begins a new network that fits this board." : `It joins the cases of ${layout.title}.`;
    setText(note, `Say what the output should be now, and record that. ${effect}`);
    forms.show(JSON.stringify([names, classes]), (element) => {
      const record = (/** @type {number[]} */ targets) => {
        const [{ takes_more }, chosen] = newest ?? [view, one];
        const anew = !takes_more || Boolean(chosen?.problem) || afresh.value;
        const { live, room, run: seen } = context;
        return give(live, "RecordCase", { room, seen, board: chosen?.board ?? "", targets, afresh: anew });
      };
      element.append(targetForm(names, classes, record));
    });
    recorded.update(view);
  };
  return update;
}

/**
 * The fields keep their targets, since several examples in a row often share one.
 * @param {string[]} names of the outputs
 * @param {string[] | null} classes
 * @param {(targets: number[]) => Promise<unknown>} record
 */
function targetForm(names, classes, record) {
  /** @type {[string, string][] | undefined} */ const options = classes?.map((name, at) => [String(at), name]);
  const fields = options
    ? [new Select("Target", options)]
    : names.map((name) => input(`Target for ${name}`, { required: true, size: 3 }));
  const read = () => {
    if (!classes) return fields.map((field, at) => parseNumber(field.value, names[at]));
    const picked = Number(fields[0].value);
    return names.length === 1 ? [picked] : names.map((_, at) => Number(at === picked));
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const targets = await attempt(async () => read());
    if (targets) record(targets);
  };
  const labelled = fields.map((field) => field.element);
  return el("form", { class: "bench-record", onsubmit }, labelled, el("button", { class: "primary" }, "Record"));
}

/** @param {RoomContext} context */
function recordedCases(context) {
  const { live, room } = context;
  const list = el("ol", { class: "bench-recorded", reversed: true });
  const count = el("small", { "data-testid": "recorded-cases" });
  const element = row(count, menu("Take back", [list]));
  let run = 0;
  const update = (/** @type {LiveCases} */ view) => {
    if (view.run === run) return;
    run = view.run;
    element.hidden = view.recorded.length === 0;
    setText(count, counted(view.recorded.length, "case"));
    const items = view.recorded.map(({ inputs, targets }, at) => {
      const text = `${inputs.map(formatShort).join(", ")} → ${targets.map(formatShort).join(", ")}`;
      const takeBack = () => give(live, "TakeBackCase", { room, seen: view.run, case: at });
      return el(
        "li",
        null,
        el("span", null, text),
        button("Take back", takeBack, { "aria-label": `Take back ${text}` }),
      );
    });
    fill(list, items.reverse());
  };
  element.hidden = true;
  return { element, update };
}
